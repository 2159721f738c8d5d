// The Krylov solvers and their preconditioners.
#pragma once

#include "sparse/krylov.hpp"
#include "sparse/matrix.hpp"

namespace jfire::sparse {

/// Divides by the diagonal.
Operator jacobi(const Rows& a);

/// Solves with the LU factors that have the matrix's own pattern.
Operator incomplete_lu(const Rows& a);

/// Empty for none.
Operator make_preconditioner(jf_preconditioner kind, const Rows& a);

/// Replaces each value with its sum or maximum over the processes.
using Combine = std::function<void(double* values, Index count, Op op)>;

/// Solves for one vector, of which this process may have a part. `combine` is empty if it has all.
Solution solve_system(Method method, const Operator& multiply, const Operator& precondition, const Combine& combine,
                      const Array& b, const Array& guess, const Stopping& stopping);

/// Solves for each column of `b` in turn. The report sums the iterations, and has the worst status and residual.
Solution solve_iteratively(Method method, const Matrix& a, const Array& b, const Array& guess,
                           jf_preconditioner preconditioner, const Stopping& stopping);

}  // namespace jfire::sparse
