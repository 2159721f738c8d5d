/// @file
/// The functions of <af/blas.h>.
#pragma once

#include <af/cxx/results.hpp>

namespace af {

inline array matmul(const array& lhs, const array& rhs, matProp optLhs = AF_MAT_NONE, matProp optRhs = AF_MAT_NONE) {
  return jf::detail::make(af_matmul, lhs, rhs, optLhs, optRhs);
}
inline array matmulNT(const array& lhs, const array& rhs) { return matmul(lhs, rhs, AF_MAT_NONE, AF_MAT_TRANS); }
inline array matmulTN(const array& lhs, const array& rhs) { return matmul(lhs, rhs, AF_MAT_TRANS, AF_MAT_NONE); }
inline array matmulTT(const array& lhs, const array& rhs) { return matmul(lhs, rhs, AF_MAT_TRANS, AF_MAT_TRANS); }

/// A chain is grouped so that its last intermediate product is the smaller one.
inline array matmul(const array& a, const array& b, const array& c) {
  return a.dims(0) * b.dims(1) < b.dims(0) * c.dims(1) ? matmul(matmul(a, b), c) : matmul(a, matmul(b, c));
}
inline array matmul(const array& a, const array& b, const array& c, const array& d) {
  return a.dims(0) * c.dims(1) < b.dims(0) * d.dims(1) ? matmul(matmul(a, b, c), d) : matmul(a, matmul(b, c, d));
}

inline array dot(const array& lhs, const array& rhs, matProp optLhs = AF_MAT_NONE, matProp optRhs = AF_MAT_NONE) {
  return jf::detail::make(af_dot, lhs, rhs, optLhs, optRhs);
}
template <class T>
T dot(const array& lhs, const array& rhs, matProp optLhs = AF_MAT_NONE, matProp optRhs = AF_MAT_NONE) {
  using jf::detail::widened;
  const auto z = jf::detail::number<cdouble>(af_dot_all, lhs, rhs, optLhs, optRhs);
  return jf::detail::exact<T>(z, lhs, [&] { return dot(widened(lhs), widened(rhs), optLhs, optRhs); });
}

inline array transpose(const array& in, bool conjugate = false) {
  return jf::detail::make(af_transpose, in, conjugate);
}
inline void transposeInPlace(array& in, bool conjugate = false) {
  jf::detail::check(af_transpose_inplace(in.get(), conjugate));
}

}  // namespace af
