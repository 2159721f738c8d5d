// <af/data.h>, and the transposes.
#include "capi/handles.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/index.hpp"
#include "core/ops/rearrange.hpp"
#include "sparse/matrix.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

/// A number from the caller. Whole numbers wrap into integer types, so that -1 sets all bits. As in ArrayFire,
/// a b8 keeps a byte's value.
template <class T>
Array literal(T value, Type type, const Shape& shape = column(1)) {
  if (type == b8 && value > 1 && value < 256)
    return make_constant(b8, shape, Scalar::of(static_cast<std::uint8_t>(value)));
  if constexpr (std::is_integral_v<T>) {
    return constant(static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(value), type,
                    shape);
  } else {
    return is_integer(type) && value < 0x1p63 ? constant(convert<Index>(value), type, shape)
                                              : constant(value, type, shape);
  }
}

/// The same for an element of any type.
Array literal(const void* element, Type from, Type type, const Shape& shape) {
  return visit_type(from == b8 ? u8 : from, [&](auto tag) {
    using T = typename decltype(tag)::type;
    T value;
    memcpy(&value, element, sizeof value);
    if constexpr (is_complex(type_of<T>)) {
      require(is_complex(type) || value.im == 0, AF_ERR_TYPE, name_of(type), " cannot hold an imaginary part");
      return is_complex(type) ? constant(value, type, shape) : literal<double>(value.re, type, shape);
    } else if constexpr (is_integer(type_of<T>)) {
      return literal(value, type, shape);
    } else {
      return literal(convert<double>(value), type, shape);
    }
  });
}

/// Whether an integer type has the value of a real element.
bool holds(Type integer, Type from, const void* element) {
  return visit_type(from, [&](auto tag) {
    typename decltype(tag)::type value;
    memcpy(&value, element, sizeof value);
    const Scalar there = scalar_of(integer, value);
    const auto real = convert<double>(value);
    // A double cannot tell neighbouring 64-bit integers apart, but it does see one wrap. 2^63 and 2^64 saturate.
    return value_of<double>(integer, there) == real &&
           (!is_floating(from) || real < (integer == u64 ? 0x1p64 : 0x1p63));
  });
}

Type operand_type(const void* element, Type from, Type other, int rule) {
  if (rule == JF_OPERAND_CAST) return other;
  if (is_complex(from)) return complex_of(other);
  if (is_floating(other)) return real_of(other);
  if (rule == JF_OPERAND_EXACT) return holds(other, from, element) ? other : from;
  return from == f64 ? f32 : from;
}

template <class T>
Array keep_where(af_array cond, af_array a, T otherwise) {
  return select(ARRAY(cond), ARRAY(a), literal(otherwise, PEEK(a)->type));
}

template <class T>
Array keep_unless(af_array cond, T chosen, af_array b) {
  return select(ARRAY(cond), literal(chosen, PEEK(b)->type), ARRAY(b));
}

void replace(af_array a, const Array& values) {
  const Array& old = PEEK(a);
  require(values->shape == old->shape, AF_ERR_SIZE, "an array of shape ", old->shape, " cannot take values of shape ",
          values->shape);
  overwrite(a, values);
}

Array transposed(af_array in, bool conjugate) {
  const Array a = OPERAND(in);
  if (a->is_sparse()) return sparse::as_array(sparse::transpose(sparse::matrix_of(a), conjugate));
  const Array result = transpose(a);
  return conjugate ? conj(result) : result;
}

Shape margins(unsigned ndims, const dim_t* dims) {
  require(ndims >= 1 && ndims <= kRank, AF_ERR_SIZE, "padding is given for ", ndims, " axes, not 1 to 4");
  Shape sizes{};
  for (unsigned a = 0; a < ndims; ++a) sizes.extents[a] = NON_NULL(dims)[a];
  for (const Index size : sizes.extents) require(size >= 0, AF_ERR_SIZE, "the padding ", sizes, " is negative");
  return sizes;
}

}  // namespace

af_err af_constant(af_array* arr, double val, unsigned ndims, const dim_t* dims, af_dtype type) {
  return produce(arr, [&] { return literal(val, checked_type(type), shape_from(ndims, dims)); });
}

af_err af_constant_complex(af_array* arr, double real, double imag, unsigned ndims, const dim_t* dims, af_dtype type) {
  return produce(arr, [&] {
    require(is_complex(checked_type(type)), AF_ERR_TYPE, "type is ", name_of(type), ", not complex");
    return constant(Complex<double>{real, imag}, type, shape_from(ndims, dims));
  });
}

af_err af_constant_long(af_array* arr, long long val, unsigned ndims, const dim_t* dims) {
  return produce(arr, [&] { return literal(val, s64, shape_from(ndims, dims)); });
}

af_err af_constant_ulong(af_array* arr, unsigned long long val, unsigned ndims, const dim_t* dims) {
  return produce(arr, [&] { return literal(val, u64, shape_from(ndims, dims)); });
}

af_err jf_constant(af_array* out, const void* value, af_dtype from, unsigned ndims, const dim_t* dims, af_dtype type) {
  return produce(
      out, [&] { return literal(NON_NULL(value), checked_type(from), checked_type(type), shape_from(ndims, dims)); });
}

af_err jf_operand(af_array* out, const void* value, af_dtype from, af_array other, jf_operand_rule rule) {
  return produce(out, [&] {
    const int number = number_of(rule);
    require(number >= JF_OPERAND_WEAK && number <= JF_OPERAND_CAST, AF_ERR_ARG, number, " is not a jf_operand_rule");
    const Type type = operand_type(NON_NULL(value), checked_type(from), PEEK_ANY(other)->type, number);
    return literal(value, from, type, column(1));
  });
}

af_err af_identity(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type) {
  return produce(out, [&] { return identity(shape_from(ndims, dims), checked_type(type)); });
}

af_err af_range(af_array* out, unsigned ndims, const dim_t* dims, int seq_dim, af_dtype type) {
  return produce(out, [&] {
    return cast(indices(shape_from(ndims, dims), checked_axis(greater(seq_dim, 0))), checked_type(type));
  });
}

af_err af_iota(af_array* out, unsigned ndims, const dim_t* dims, unsigned t_ndims, const dim_t* tdims, af_dtype type) {
  return produce(out, [&] {
    const Shape repeats = t_ndims == 0 ? column(1) : shape_from(t_ndims, tdims);
    return cast(tile(positions(shape_from(ndims, dims)), repeats), checked_type(type));
  });
}

af_err af_diag_create(af_array* out, af_array in, int num) {
  return produce(out, [&] { return diagonal_matrix(ARRAY(in), num); });
}

af_err af_diag_extract(af_array* out, af_array in, int num) {
  return produce(out, [&] { return diagonal(ARRAY(in), num); });
}

af_err af_lower(af_array* out, af_array in, bool is_unit_diag) {
  return produce(out, [&] { return triangle(ARRAY(in), false, is_unit_diag); });
}

af_err af_upper(af_array* out, af_array in, bool is_unit_diag) {
  return produce(out, [&] { return triangle(ARRAY(in), true, is_unit_diag); });
}

af_err af_join(af_array* out, int dim, af_array first, af_array second) {
  return produce(out, [&] { return join({ARRAY(first), ARRAY(second)}, checked_axis(dim)); });
}

af_err af_join_many(af_array* out, int dim, unsigned n_arrays, const af_array* inputs) {
  return produce(out, [&] {
    require(n_arrays > 0, AF_ERR_ARG, "n_arrays is 0");
    std::vector<Array> parts;
    for (unsigned i = 0; i < n_arrays; ++i) parts.push_back(settled(peek(NON_NULL(inputs)[i], "an element of inputs")));
    return join(parts, checked_axis(dim));
  });
}

af_err af_tile(af_array* out, af_array in, unsigned x, unsigned y, unsigned z, unsigned w) {
  return produce(out, [&] { return tile(ARRAY(in), {{x, y, z, w}}); });
}

af_err af_reorder(af_array* out, af_array in, unsigned x, unsigned y, unsigned z, unsigned w) {
  return produce(out, [&] {
    const Array a = ARRAY(in);
    const Shape given{{x, y, z, w}};
    unsigned seen = 0;
    for (const Index axis : given.extents) seen |= axis < kRank ? 1U << axis : 0;
    require(seen == 15, AF_ERR_SIZE, "the order ", given, " does not name each axis once");
    return reorder(a, {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z), static_cast<int>(w)});
  });
}

af_err af_shift(af_array* out, af_array in, int x, int y, int z, int w) {
  return produce(out, [&] { return shift(ARRAY(in), {{x, y, z, w}}); });
}

af_err af_moddims(af_array* out, af_array in, unsigned ndims, const dim_t* dims) {
  return produce_view(out, [&] {
    const Array& a = PEEK(in);
    if (ndims == 0) return a;
    const Shape shape = shape_from(ndims, dims);
    require(shape.elements() == a->elements(), AF_ERR_SIZE, "the shapes ", a->shape, " and ", shape,
            " have different numbers of elements");
    return reshape(a, shape);
  });
}

af_err af_flat(af_array* out, af_array in) {
  return produce_view(out, [&] { return flat(PEEK(in)); });
}

af_err af_flip(af_array* out, af_array in, unsigned dim) {
  return produce(out, [&] { return flip(ARRAY(in), checked_axis(dim)); });
}

af_err af_pad(af_array* out, af_array in, unsigned begin_ndims, const dim_t* begin_dims, unsigned end_ndims,
              const dim_t* end_dims, af_border_type pad_fill_type) {
  return produce(out, [&] {
    const Shape before = margins(begin_ndims, begin_dims);
    const Shape after = margins(end_ndims, end_dims);
    const int border = number_of(pad_fill_type);
    require(border >= AF_PAD_ZERO && border <= AF_PAD_PERIODIC, AF_ERR_ARG, border, " is not a border type");
    return pad(ARRAY(in), before, after, pad_fill_type);
  });
}

af_err af_select(af_array* out, af_array cond, af_array a, af_array b) {
  return produce(out, [&] { return select(ARRAY(cond), ARRAY(a), ARRAY(b)); });
}

af_err af_replace(af_array a, af_array cond, af_array b) {
  return guard([&] {
    require(is_complex(PEEK(a)->type) || !is_complex(PEEK(b)->type), AF_ERR_TYPE, "b is complex, and a is not");
    replace(a, select(ARRAY(cond), ARRAY(a), cast(ARRAY(b), PEEK(a)->type)));
  });
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define WITH_SCALAR(suffix, T)                                                       \
  af_err af_select_scalar_r##suffix(af_array* out, af_array cond, af_array a, T b) { \
    return produce(out, [&] { return keep_where(cond, a, b); });                     \
  }                                                                                  \
  af_err af_select_scalar_l##suffix(af_array* out, af_array cond, T a, af_array b) { \
    return produce(out, [&] { return keep_unless(cond, a, b); });                    \
  }                                                                                  \
  af_err af_replace_scalar##suffix(af_array a, af_array cond, T b) {                 \
    return guard([&] { replace(a, keep_where(cond, a, b)); });                       \
  }
// NOLINTEND(bugprone-macro-parentheses)
WITH_SCALAR(, double)
WITH_SCALAR(_long, long long)
WITH_SCALAR(_ulong, unsigned long long)

af_err af_transpose(af_array* out, af_array in, bool conjugate) {
  return produce(out, [&] { return transposed(in, conjugate); });
}

af_err af_transpose_inplace(af_array in, bool conjugate) {
  return guard([&] { overwrite(in, transposed(in, conjugate)); });
}
