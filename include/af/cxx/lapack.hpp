/// @file
/// The functions of <af/lapack.h>.
#pragma once

#include <af/cxx/results.hpp>

namespace af {

inline void svd(array& u, array& s, array& vt, const array& in) {
  jf::detail::check(af_svd(jf::detail::out(u), jf::detail::out(s), jf::detail::out(vt), in.get()));
}
inline void svdInPlace(array& u, array& s, array& vt, array& in) { svd(u, s, vt, in); }

inline void lu(array& lower, array& upper, array& pivot, const array& in) {
  jf::detail::check(af_lu(jf::detail::out(lower), jf::detail::out(upper), jf::detail::out(pivot), in.get()));
}
inline void luInPlace(array& pivot, array& in, bool is_lapack_piv = true) {
  jf::detail::check(af_lu_inplace(jf::detail::out(pivot), in.get(), is_lapack_piv));
}
/// Both factors in `out`, as luInPlace leaves them.
inline void lu(array& out, array& pivot, const array& in, bool is_lapack_piv = true) {
  array packed = in.copy();
  luInPlace(pivot, packed, is_lapack_piv);
  out = std::move(packed);
}

inline void qr(array& q, array& r, array& tau, const array& in) {
  jf::detail::check(af_qr(jf::detail::out(q), jf::detail::out(r), jf::detail::out(tau), in.get()));
}
inline void qrInPlace(array& tau, array& in) { jf::detail::check(af_qr_inplace(jf::detail::out(tau), in.get())); }
/// r and the reflectors in `out`, as qrInPlace leaves them.
inline void qr(array& out, array& tau, const array& in) {
  array packed = in.copy();
  qrInPlace(tau, packed);
  out = std::move(packed);
}

/// 0, or the order of the first leading block that is not positive definite.
inline int cholesky(array& out, const array& in, bool is_upper = true) {
  int info = 0;
  jf::detail::check(af_cholesky(jf::detail::out(out), &info, in.get(), is_upper));
  return info;
}
inline int choleskyInPlace(array& in, bool is_upper = true) {
  return jf::detail::ask(af_cholesky_inplace, in, is_upper);
}

inline array solve(const array& a, const array& b, matProp options = AF_MAT_NONE) {
  return jf::detail::make(af_solve, a, b, options);
}
inline array solveLU(const array& a, const array& piv, const array& b, matProp options = AF_MAT_NONE) {
  return jf::detail::make(af_solve_lu, a, piv, b, options);
}
inline array inverse(const array& in, matProp options = AF_MAT_NONE) {
  return jf::detail::make(af_inverse, in, options);
}
inline array pinverse(const array& in, double tol = 1e-6, matProp options = AF_MAT_NONE) {
  return jf::detail::make(af_pinverse, in, tol, options);
}

inline unsigned rank(const array& in, double tol = 1e-5) { return jf::detail::ask(af_rank, in, tol); }
template <class T>
T det(const array& in) {
  return jf::detail::number<T>(af_det, in);
}
inline double norm(const array& in, normType type = AF_NORM_EUCLID, double p = 1, double q = 1) {
  return jf::detail::ask(af_norm, in, type, p, q);
}
inline bool isLAPACKAvailable() { return jf::detail::ask(af_is_lapack_available); }

}  // namespace af
