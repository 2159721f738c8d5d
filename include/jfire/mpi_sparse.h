/// @file
/// Sparse matrices whose rows are spread over MPI ranks, and their solvers. The rules of <jfire/mpi.h> hold here too.
#pragma once

#include <jfire/mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A square matrix of which each rank has some rows, or none, in the order of the ranks. Each rank has the same rows of
/// the vectors that go with it.
typedef void* jf_mpi_matrix;

/// A matrix from this rank's rows in CSR form: row i has the entries from starts[i] to starts[i + 1] - 1, and `columns`
/// counts through the whole matrix. Both are s32 or s64. Entries may be in any order, and those at one position add up.
AFAPI af_err jf_mpi_create_matrix(jf_mpi_matrix* out, jf_mpi_comm comm, af_array values, af_array starts,
                                  af_array columns);

/// Not collective. Null does nothing.
AFAPI af_err jf_mpi_release_matrix(jf_mpi_matrix a);

/// This rank's rows of the matrix times a vector.
AFAPI af_err jf_mpi_multiply(af_array* y, jf_mpi_comm comm, jf_mpi_matrix a, af_array x);

/// As jf_cg, jf_bicgstab or jf_gmres, for a vector b. A preconditioner is made from the part of the matrix that links
/// a rank's own unknowns. If any rank's `progress` returns false, the solve is cancelled on all.
AFAPI af_err jf_mpi_solve_sparse(af_array* x, jf_solver_report* report, jf_mpi_comm comm, jf_method method,
                                 jf_mpi_matrix a, af_array b, const jf_solver_options* options);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <jfire/mpi.hpp>

namespace jf {
namespace mpi {

class SparseMatrix {
 public:
  SparseMatrix(const Comm& comm, const af::array& values, const af::array& starts, const af::array& columns)
      : comm_(comm),
        handle_(detail::ask(jf_mpi_create_matrix, comm.get(), values.get(), starts.get(), columns.get()),
                jf_mpi_release_matrix) {}

  jf_mpi_matrix get() const { return handle_.get(); }
  af::array multiply(const af::array& x) const { return detail::make(jf_mpi_multiply, comm_.get(), get(), x); }
  af::array solve(jf_method method, const af::array& b, const jf_solver_options& options = {},
                  jf_solver_report* report = nullptr) const {
    return detail::make(jf_mpi_solve_sparse, report, comm_.get(), method, get(), b, &options);
  }

 private:
  Comm comm_;
  std::shared_ptr<void> handle_;
};

}  // namespace mpi
}  // namespace jf
#endif
