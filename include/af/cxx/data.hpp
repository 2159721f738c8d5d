/// @file
/// The functions of <af/data.h> and <af/internal.h>.
#pragma once

#include <af/cxx/array.hpp>

/// Gives `name(dim4, dtype)` its forms with one to four extents.
#define JF_WITH_EXTENTS(name)                                                                            \
  inline array name(dim_t d0, dtype ty = f32) { return name(dim4(d0), ty); }                             \
  inline array name(dim_t d0, dim_t d1, dtype ty = f32) { return name(dim4(d0, d1), ty); }               \
  inline array name(dim_t d0, dim_t d1, dim_t d2, dtype ty = f32) { return name(dim4(d0, d1, d2), ty); } \
  inline array name(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype ty = f32) { return name(dim4(d0, d1, d2, d3), ty); }

namespace af {

/// A real type takes the real part of a complex `val`.
template <class T>
array constant(T val, const dim4& dims, dtype ty = static_cast<dtype>(dtype_traits<T>::ctype)) {
  jf::detail::Number number(val);
  if (!jf::detail::is_complex(ty)) number.type = number.type == c32 ? f32 : number.type == c64 ? f64 : number.type;
  return jf::detail::make(jf_constant, &number.bytes, number.type, 4U, dims.get(), ty);
}
template <class T>
array constant(T val, dim_t d0, dtype ty = static_cast<dtype>(dtype_traits<T>::ctype)) {
  return constant(val, dim4(d0), ty);
}
template <class T>
array constant(T val, dim_t d0, dim_t d1, dtype ty = static_cast<dtype>(dtype_traits<T>::ctype)) {
  return constant(val, dim4(d0, d1), ty);
}
template <class T>
array constant(T val, dim_t d0, dim_t d1, dim_t d2, dtype ty = static_cast<dtype>(dtype_traits<T>::ctype)) {
  return constant(val, dim4(d0, d1, d2), ty);
}
template <class T>
array constant(T val, dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype ty = static_cast<dtype>(dtype_traits<T>::ctype)) {
  return constant(val, dim4(d0, d1, d2, d3), ty);
}

inline array identity(const dim4& dims, dtype ty = f32) { return jf::detail::make(af_identity, 4U, dims.get(), ty); }
JF_WITH_EXTENTS(identity)

inline array range(const dim4& dims, int seq_dim = -1, dtype ty = f32) {
  return jf::detail::make(af_range, 4U, dims.get(), seq_dim, ty);
}
inline array range(dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1, int seq_dim = -1, dtype ty = f32) {
  return range(dim4(d0, d1, d2, d3), seq_dim, ty);
}
inline array iota(const dim4& dims, const dim4& tile_dims = dim4(1), dtype ty = f32) {
  return jf::detail::make(af_iota, 4U, dims.get(), 4U, tile_dims.get(), ty);
}

inline array diag(const array& in, int num = 0, bool extract = true) {
  return jf::detail::make(extract ? af_diag_extract : af_diag_create, in, num);
}
inline array lower(const array& in, bool is_unit_diag = false) { return jf::detail::make(af_lower, in, is_unit_diag); }
inline array upper(const array& in, bool is_unit_diag = false) { return jf::detail::make(af_upper, in, is_unit_diag); }

inline array join(int dim, const array& first, const array& second) {
  return jf::detail::make(af_join, dim, first, second);
}
inline array join(int dim, const array& first, const array& second, const array& third) {
  const af_array inputs[] = {first.get(), second.get(), third.get()};
  return jf::detail::make(af_join_many, dim, 3U, inputs);
}
inline array join(int dim, const array& first, const array& second, const array& third, const array& fourth) {
  const af_array inputs[] = {first.get(), second.get(), third.get(), fourth.get()};
  return jf::detail::make(af_join_many, dim, 4U, inputs);
}

inline array tile(const array& in, unsigned x, unsigned y = 1, unsigned z = 1, unsigned w = 1) {
  return jf::detail::make(af_tile, in, x, y, z, w);
}
inline array tile(const array& in, const dim4& dims) {
  const auto times = [&](unsigned axis) {
    jf::detail::require(dims[axis] >= 0 && dims[axis] <= UINT_MAX, AF_ERR_SIZE,
                        "tile: a count is not from 0 to 2^32 - 1");
    return static_cast<unsigned>(dims[axis]);
  };
  return tile(in, times(0), times(1), times(2), times(3));
}
inline array reorder(const array& in, unsigned x, unsigned y = 1, unsigned z = 2, unsigned w = 3) {
  return jf::detail::make(af_reorder, in, x, y, z, w);
}
inline array shift(const array& in, int x, int y = 0, int z = 0, int w = 0) {
  return jf::detail::make(af_shift, in, x, y, z, w);
}
inline array moddims(const array& in, const dim4& dims) { return array(in, dims); }
inline array moddims(const array& in, dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1) {
  return array(in, d0, d1, d2, d3);
}
inline array moddims(const array& in, unsigned ndims, const dim_t* dims) {
  return jf::detail::make(af_moddims, in, ndims, dims);
}
inline array flat(const array& in) { return jf::detail::make(af_flat, in); }
inline array flip(const array& in, unsigned dim) { return jf::detail::make(af_flip, in, dim); }
inline array pad(const array& in, const dim4& beginPadding, const dim4& endPadding, borderType padFillType) {
  return jf::detail::make(af_pad, in, 4U, beginPadding.get(), 4U, endPadding.get(), padFillType);
}

// A number takes the type of the array that it stands in for.
inline array select(const array& cond, const array& a, const array& b) {
  return jf::detail::make(af_select, cond, a, b);
}
inline array select(const array& cond, const array& a, const jf::detail::Number& b) {
  return select(cond, a, jf::detail::operand(b, a, JF_OPERAND_CAST));
}
inline array select(const array& cond, const jf::detail::Number& a, const array& b) {
  return select(cond, jf::detail::operand(a, b, JF_OPERAND_CAST), b);
}
inline void replace(array& a, const array& cond, const array& b) {
  jf::detail::check(af_replace(a.get(), cond.get(), b.get()));
}
inline void replace(array& a, const array& cond, const jf::detail::Number& b) {
  replace(a, cond, jf::detail::operand(b, a, JF_OPERAND_CAST));
}

inline array createStridedArray(const void* data, dim_t offset, const dim4& dims, const dim4& strides, dtype ty,
                                source location) {
  return jf::detail::make(af_create_strided_array, data, offset, 4U, dims.get(), strides.get(), ty, location);
}
inline dim4 getStrides(const array& in) {
  dim4 s;
  jf::detail::check(af_get_strides(&s[0], &s[1], &s[2], &s[3], in.get()));
  return s;
}
inline dim_t getOffset(const array& in) { return jf::detail::ask(af_get_offset, in); }
inline void* getRawPtr(const array& in) { return jf::detail::ask(af_get_raw_ptr, in); }
inline bool isLinear(const array& in) { return jf::detail::ask(af_is_linear, in); }
inline bool isOwner(const array& in) { return jf::detail::ask(af_is_owner, in); }

}  // namespace af
