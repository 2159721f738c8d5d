/* Loops over calls so short that ctypes would cost more than they do. After an error they leave their temporaries
 * unreleased, which is harmless in a failed benchmark. */
#include <af/internal.h>
#include <arrayfire.h>
#include <stdint.h>

/* The library under test. perf/native/__init__.py fills this in, in the same order. */
typedef struct {
  __typeof__(af_mul)* mul;
  __typeof__(af_constant)* constant;
  __typeof__(af_index_gen)* index_gen;
  __typeof__(af_assign_gen)* assign_gen;
  __typeof__(af_eval)* eval;
  __typeof__(af_release_array)* release_array;
  __typeof__(af_is_linear)* is_linear;
  __typeof__(af_get_device_ptr)* get_device_ptr;
  __typeof__(af_unlock_array)* unlock_array;
} Api;

/* Linux on x86-64 and aarch64 passes integers and pointers in one set of registers and doubles in another, so this
 * prototype reaches any function with at most six of the first kind and two of the second, in whatever order. */
typedef af_err (*AnyFunction)(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, double, double);

#define TRY(call)                 \
  do {                            \
    const af_err status = (call); \
    if (status != AF_SUCCESS) {   \
      return status;              \
    }                             \
  } while (0)

/* Computes `array` into contiguous memory. Without the second step, a transpose that is a view would cost nothing. */
af_err perf_finish(const Api* api, af_array array) {
  bool linear = false;
  TRY(api->eval(array));
  TRY(api->is_linear(&linear, array));
  if (!linear) {
    void* data = NULL;
    TRY(api->get_device_ptr(&data, array));
    TRY(api->unlock_array(array));
  }
  return AF_SUCCESS;
}

/* Makes one call `calls` times. Each leaves `count` handles in `results`, which are finished and, if `release` is set,
 * released before the next call. */
af_err perf_repeat(const Api* api, AnyFunction function, const intptr_t* words, const double* reals, af_array* results,
                   int count, bool release, int calls) {
  for (int call = 1; call <= calls; ++call) {
    TRY(function(words[0], words[1], words[2], words[3], words[4], words[5], reals[0], reals[1]));
    for (int i = 0; i < count; ++i) {
      TRY(perf_finish(api, results[i]));
      if (release && call < calls) {
        TRY(api->release_array(results[i]));
        results[i] = NULL;
      }
    }
  }
  return AF_SUCCESS;
}

/* A.col(i) = A.col(i - 1) * 2 for i = 1..calls on an f64 matrix, with the calls and lifetimes of the C++ client: the
 * assignment returns a new handle, the old one goes just after, and the temporaries last to the end of the
 * statement. */
af_err perf_double_columns(const Api* api, af_array* matrix, dim_t rows, dim_t calls) {
  af_index_t index[2] = {{.idx.seq = af_span, .isSeq = true}, {.isSeq = true}};
  for (dim_t i = 1; i <= calls; ++i) {
    af_array column = NULL;
    af_array two = NULL;
    af_array product = NULL;
    af_array updated = NULL;
    index[1].idx.seq = (af_seq){(double)(i - 1), (double)(i - 1), 1};
    TRY(api->index_gen(&column, *matrix, 2, index));
    TRY(api->constant(&two, 2, 1, &rows, f64));
    TRY(api->mul(&product, column, two, false));
    TRY(api->release_array(two));
    index[1].idx.seq = (af_seq){(double)i, (double)i, 1};
    TRY(api->assign_gen(&updated, *matrix, 2, index, product));
    TRY(api->release_array(*matrix));
    *matrix = updated;
    TRY(api->release_array(product));
    TRY(api->release_array(column));
  }
  return AF_SUCCESS;
}
