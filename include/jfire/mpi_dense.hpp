/// @file
/// The C++ face of <jfire/mpi_dense.h>, which says what each call does. Failures throw af::exception.
#pragma once

#include <jfire/mpi_dense.h>

#include <jfire/mpi.hpp>

namespace jf {
namespace mpi {

inline Field matmul(const Grid& on, const Field& lhs, const Field& rhs, af::matProp lhsForm = AF_MAT_NONE,
                    af::matProp rhsForm = AF_MAT_NONE) {
  return {on, detail::make(jf_mpi_matmul, on.comm().get(), on.get(), lhs.grid.get(), lhs.local, rhs.grid.get(),
                           rhs.local, lhsForm, rhsForm)};
}

/// The product on a new grid with the default options.
inline Field matmul(const Field& lhs, const Field& rhs, af::matProp lhsForm = AF_MAT_NONE,
                    af::matProp rhsForm = AF_MAT_NONE) {
  const af::dim4 dims(lhs.grid.dims()[lhsForm == AF_MAT_NONE ? 0 : 1], rhs.grid.dims()[rhsForm == AF_MAT_NONE ? 1 : 0]);
  return matmul(Grid(lhs.grid.comm(), dims), lhs, rhs, lhsForm, rhsForm);
}

inline Field solve(const Field& a, const Field& b, af::matProp form = AF_MAT_NONE) {
  return {b.grid, detail::make(jf_mpi_solve, a.grid.comm().get(), a.grid.get(), a.local, b.grid.get(), b.local, form)};
}

}  // namespace mpi
}  // namespace jf
