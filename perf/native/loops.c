/* Loops over calls so short that ctypes would cost more than they do. After an error they leave their temporaries
 * unreleased, which is harmless in a failed benchmark. */
#include <arrayfire.h>

/* The library under test. perf/native/__init__.py fills this in, in the same order. */
typedef struct {
    __typeof__(af_add)* add;
    __typeof__(af_mul)* mul;
    __typeof__(af_constant)* constant;
    __typeof__(af_index_gen)* index_gen;
    __typeof__(af_assign_gen)* assign_gen;
    __typeof__(af_eval)* eval;
    __typeof__(af_release_array)* release_array;
} Api;

#define TRY(call)                     \
    do {                              \
        const af_err status = (call); \
        if (status != AF_SUCCESS) {   \
            return status;            \
        }                             \
    } while (0)

/* Computes a + a `calls` times, and leaves the last sum in `*sum`. */
af_err perf_add(const Api* api, af_array* sum, af_array a, dim_t calls) {
    for (dim_t i = 1; i <= calls; ++i) {
        TRY(api->add(sum, a, a, false));
        TRY(api->eval(*sum));
        if (i < calls) {
            TRY(api->release_array(*sum));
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
