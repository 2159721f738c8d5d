/// @file
/// The functions of <jfire.h>.
#pragma once

#include <af/cxx/array.hpp>

namespace jf {

using af::array;

inline void getVersion(int* major, int* minor, int* patch) { detail::check(jf_get_version(major, minor, patch)); }
inline array moveTo(const array& in, af::Backend to) { return detail::make(jf_move, in, to); }

inline array scatterAdd(const array& in, const array& indices, const array& values, int dim = 0) {
  return detail::make(jf_scatter_add, in, indices, values, dim);
}
inline array searchSorted(const array& sorted, const array& values, bool right = false) {
  return detail::make(jf_searchsorted, sorted, values, right);
}

/// Here, and in imin and imax, a `dim` of -1 takes all elements.
inline array quantile(const array& in, const std::vector<double>& q, int dim = -1) {
  return detail::make(jf_quantile, in, static_cast<unsigned>(q.size()), q.data(), dim);
}
inline void unique(array& values, array& counts, const array& in) {
  detail::check(jf_unique(detail::out(values), detail::out(counts), nullptr, in.get()));
}
inline void unique(array& values, array& counts, array& inverse, const array& in) {
  detail::check(jf_unique(detail::out(values), detail::out(counts), detail::out(inverse), in.get()));
}

// Positions in s64.
inline array where64(const array& in) { return detail::make(jf_where, in); }
inline void sortIndex(array& out, array& indices, const array& in, unsigned dim = 0, bool ascending = true) {
  detail::check(jf_sort_index(detail::out(out), detail::out(indices), in.get(), dim, ascending));
}
inline void imin(array& val, array& idx, const array& in, int dim = -1) {
  detail::check(jf_imin(detail::out(val), detail::out(idx), in.get(), dim));
}
inline void imax(array& val, array& idx, const array& in, int dim = -1) {
  detail::check(jf_imax(detail::out(val), detail::out(idx), in.get(), dim));
}

inline void svdThin(array& u, array& s, array& vt, const array& in) {
  detail::check(jf_svd_thin(detail::out(u), detail::out(s), detail::out(vt), in.get()));
}
inline array singularValues(const array& in) {
  array s;
  detail::check(jf_svd_thin(nullptr, detail::out(s), nullptr, in.get()));
  return s;
}
inline void qrThin(array& q, array& r, const array& in) {
  detail::check(jf_qr_thin(detail::out(q), detail::out(r), in.get()));
}
inline array eigh(const array& in) { return detail::make(jf_eigh, nullptr, in); }
inline void eigh(array& values, array& vectors, const array& in) {
  detail::check(jf_eigh(detail::out(values), detail::out(vectors), in.get()));
}
inline array eig(const array& in) { return detail::make(jf_eig, nullptr, in); }
inline void eig(array& values, array& vectors, const array& in) {
  detail::check(jf_eig(detail::out(values), detail::out(vectors), in.get()));
}
inline array det(const array& in) { return detail::make(jf_det, in); }

inline array einsum(const char* subscripts, const std::vector<array>& operands) {
  std::vector<af_array> handles;
  for (const array& operand : operands) handles.push_back(operand.get());
  return detail::make(jf_einsum, subscripts, static_cast<unsigned>(handles.size()), handles.data());
}
template <class... Arrays>
array einsum(const char* subscripts, const array& first, const Arrays&... rest) {
  return einsum(subscripts, std::vector<array>{first, rest...});
}

/// Value-initialize these, as in `solverOptions options{}`, for the defaults.
using solverOptions = jf_solver_options;
using solverReport = jf_solver_report;

// Without a report, a solve that does not converge throws.
inline array cg(const array& a, const array& b, const solverOptions& options = {}, solverReport* report = nullptr) {
  return detail::make(jf_cg, report, a, b, &options);
}
inline array bicgstab(const array& a, const array& b, const solverOptions& options = {},
                      solverReport* report = nullptr) {
  return detail::make(jf_bicgstab, report, a, b, &options);
}
inline array gmres(const array& a, const array& b, const solverOptions& options = {}, solverReport* report = nullptr) {
  return detail::make(jf_gmres, report, a, b, &options);
}

/// `multiply` takes an array of b's shape, and gives the matrix times it. Its exceptions pass through.
template <class Multiply>
array solveSystem(jf_method method, const Multiply& multiply, const array& b, const solverOptions& options = {},
                  solverReport* report = nullptr) {
  struct Context {
    const Multiply& multiply;
    std::exception_ptr error;
  } context{multiply, {}};
  jf_system system{nullptr, nullptr, &context, nullptr};
  system.multiply = [](void* given, af_array* out, af_array x) -> af_err {
    Context& own = *static_cast<Context*>(given);
    try {
      const array y = own.multiply(detail::make(af_retain_array, x));
      return af_retain_array(out, y.get());
    } catch (...) {
      return own.error = std::current_exception(), AF_ERR_RUNTIME;
    }
  };
  af_array x = nullptr;
  const af_err code = jf_solve_system(&x, report, method, &system, b.get(), &options);
  if (context.error) std::rethrow_exception(context.error);
  detail::check(code);
  return array(x);
}

inline array readMatrixMarket(const char* path) { return detail::make(jf_read_matrix_market, path); }
inline void writeMatrixMarket(const char* path, const array& in, jf_symmetry symmetry = JF_GENERAL,
                              bool pattern = false) {
  detail::check(jf_write_matrix_market(path, in.get(), symmetry, pattern));
}

}  // namespace jf
