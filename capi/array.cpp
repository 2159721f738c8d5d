// <af/array.h> and <af/internal.h>: making, reading and describing arrays.
#include <af/internal.h>

#include "capi/handles.hpp"
#include "capi/memory.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/index.hpp"
#include "sparse/matrix.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

bool manual_eval = false;

/// Where the elements lie, or will once they are evaluated.
Layout final_layout(const Array& a) {
  return a->is_load() && !a->rearranged ? a->layout : Layout::contiguous(a->shape);
}

void answer_four(dim_t* const (&outputs)[kRank], const Shape& values) {
  for (dim_t* out : outputs) non_null(out, "an output");
  for (int a = 0; a < kRank; ++a) *outputs[a] = values[a];
}

}  // namespace

af_err af_create_array(af_array* arr, const void* data, unsigned ndims, const dim_t* dims, af_dtype type) {
  return produce(arr, [&] {
    const Shape shape = shape_from(ndims, dims);
    return upload(shape.elements() > 0 ? NON_NULL(data) : data, checked_type(type), shape);
  });
}

af_err af_create_handle(af_array* arr, unsigned ndims, const dim_t* dims, af_dtype type) {
  // Zeros, since a pooled buffer still holds another array's values.
  return produce(arr, [&] { return copy(constant(0, checked_type(type), shape_from(ndims, dims))); });
}

af_err af_create_strided_array(af_array* arr, const void* data, dim_t offset, unsigned ndims, const dim_t* dims,
                               const dim_t* strides, af_dtype ty, af_source location) {
  return produce_view(arr, [&] {
    const Type type = checked_type(ty);
    const Shape shape = shape_from(ndims, dims);
    check_source(location);
    require(ndims > 0, AF_ERR_ARG, "ndims is 0");
    require(offset >= 0, AF_ERR_ARG, "offset is negative: ", offset);
    Layout layout = Layout::contiguous(shape, offset);
    Index count = checked(column(offset))[0] + 1;
    for (int a = 0; a < kRank; ++a) {
      Index& stride = layout.axes[a].stride;
      stride =
          a < static_cast<int>(ndims) ? NON_NULL(strides)[a] : checked_product(layout.axes[a - 1].stride, shape[a - 1]);
      if (shape.elements() == 0) return make_empty(type, shape);
      require(stride > 0, AF_ERR_ARG, "stride ", a, " is ", stride, ", not positive");
      count += checked(column(checked_product(shape[a] - 1, stride)))[0];
    }
    const Array all = location == afHost ? upload(NON_NULL(data), type, column(count))
                                         : adopt(const_cast<void*>(NON_NULL(data)), type, column(count));
    layout.offset += all->layout.offset;
    return make_load(all->buffer, type, shape, layout);
  });
}

af_err af_copy_array(af_array* arr, af_array in) {
  return produce(arr, [&] {
    const Array a = OPERAND(in);
    return a->is_sparse() ? sparse::as_array(sparse::copy(sparse::matrix_of(a))) : copy(a);
  });
}

af_err af_write_array(af_array arr, const void* data, size_t bytes, af_source src) {
  return guard([&] {
    Array target = ARRAY(arr);
    check_source(src);
    if (bytes == 0) return;
    const int width = width_of(target->type);
    require(bytes <= static_cast<size_t>(target->bytes()) && bytes % width == 0, AF_ERR_SIZE, bytes,
            " bytes are not whole elements of a ", name_of(target->type), " array of shape ", target->shape);
    const Shape extents = column(static_cast<Index>(bytes) / width);
    const Array values = borrow_from(src, NON_NULL(data), target->type, extents);
    const Array write = target->is_exposed() ? assign_flat(target, everything(extents)[0], values)
                                             : make_write(target, Layout::contiguous(extents), extents, values);
    target = {};
    write_now(arr, write);
  });
}

af_err af_get_data_ptr(void* data, af_array arr) {
  return guard([&] {
    const Array a = ARRAY(arr);
    if (a->elements() > 0) download(a, NON_NULL(data));
  });
}

af_err af_get_scalar(void* output_value, af_array arr) {
  return guard([&] {
    const Array a = ARRAY(arr);
    require(a->elements() > 0, AF_ERR_SIZE, "arr is empty");
    const Scalar value = first_element(a);
    memcpy(NON_NULL(output_value), &value, width_of(a->type));
  });
}

af_err af_release_array(af_array arr) {
  return arr ? guard([&] { release_handle(arr); }) : AF_SUCCESS;
}

af_err af_retain_array(af_array* out, af_array in) {
  return produce_view(out, [&] { return PEEK_ANY(in); });
}

af_err af_get_data_ref_count(int* use_count, af_array in) {
  return answer(use_count, [&] {
    const Node& node = *PEEK_ANY(in);
    settle(PEEK_ANY(in));
    if (!node.is_load()) return node.buffer || node.is_sparse() ? node.refs : 0;
    int count = 0;
    for (const Node* reader = node.buffer->readers; reader; reader = reader->next_reader) count += reader->refs;
    return count;
  });
}

af_err af_eval(af_array in) {
  return guard([&] {
    if (!PEEK_ANY(in)->is_sparse()) evaluate(ARRAY(in));
  });
}

af_err af_eval_multiple(int num, af_array* arrays) {
  return guard([&] {
    require(num >= 0, AF_ERR_ARG, "num is negative: ", num);
    std::vector<Array> all;
    for (int i = 0; i < num; ++i) {
      const Array& a = peek_any(NON_NULL(arrays)[i], "an element of arrays");
      if (!a->is_sparse()) all.push_back(settled(a));
    }
    evaluate(all.data(), static_cast<int>(all.size()));
  });
}

// Nothing is evaluated early unless it would outgrow its bounds, so the flag only has to be remembered.
af_err af_set_manual_eval_flag(bool flag) {
  return guard([&] { manual_eval = flag; });
}

af_err af_get_manual_eval_flag(bool* flag) {
  return answer(flag, [] { return manual_eval; });
}

af_err af_get_dims(dim_t* d0, dim_t* d1, dim_t* d2, dim_t* d3, af_array arr) {
  return guard([&] { answer_four({d0, d1, d2, d3}, PEEK_ANY(arr)->shape); });
}

af_err af_get_strides(dim_t* s0, dim_t* s1, dim_t* s2, dim_t* s3, af_array arr) {
  return guard([&] {
    const Layout layout = final_layout(ARRAY(arr));
    const Axis* axes = layout.axes;
    answer_four({s0, s1, s2, s3}, {{axes[0].stride, axes[1].stride, axes[2].stride, axes[3].stride}});
  });
}

// Each defines a function from its value for the array a.
// NOLINTBEGIN(bugprone-macro-parentheses): Result is a type.
#define QUERY(name, Result, unwrap, value)           \
  af_err name(Result* result, af_array arr) {        \
    return answer(result, [&] {                      \
      [[maybe_unused]] const Array& a = unwrap(arr); \
      return value;                                  \
    });                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)

QUERY(af_get_elements, dim_t, PEEK_ANY, a->elements())
QUERY(af_get_type, af_dtype, PEEK_ANY, a->type)
QUERY(af_get_numdims, unsigned, PEEK_ANY, a->shape.rank())
QUERY(af_is_empty, bool, PEEK_ANY, a->elements() == 0)
QUERY(af_is_scalar, bool, PEEK_ANY, a->elements() == 1)
QUERY(af_is_row, bool, PEEK_ANY, a->shape[1] > 1 && a->elements() == a->shape[1])
QUERY(af_is_column, bool, PEEK_ANY, a->shape[0] > 1 && a->elements() == a->shape[0])
QUERY(af_is_vector, bool, PEEK_ANY, a->elements() > 1 && a->shape.is_vector())
QUERY(af_is_complex, bool, PEEK_ANY, is_complex(a->type))
QUERY(af_is_real, bool, PEEK_ANY, !is_complex(a->type))
QUERY(af_is_double, bool, PEEK_ANY, is_double(a->type))
QUERY(af_is_single, bool, PEEK_ANY, real_of(a->type) == f32)
QUERY(af_is_half, bool, PEEK_ANY, a->type == f16)
QUERY(af_is_realfloating, bool, PEEK_ANY, is_real_floating(a->type))
QUERY(af_is_floating, bool, PEEK_ANY, is_floating(a->type))
QUERY(af_is_integer, bool, PEEK_ANY, is_integer(a->type))
QUERY(af_is_bool, bool, PEEK_ANY, a->type == b8)
QUERY(af_is_sparse, bool, PEEK_ANY, a->is_sparse())
QUERY(af_get_offset, dim_t, ARRAY, final_layout(a).offset)
QUERY(af_is_linear, bool, ARRAY, final_layout(a).is_contiguous(a->shape))
QUERY(af_is_owner, bool, ARRAY, !a->is_load() || !a->sliced)
QUERY(af_get_allocated_bytes, size_t, ARRAY, a->buffer ? a->buffer->bytes : 0)
