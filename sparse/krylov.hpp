// Krylov solvers. They see a system only through its operators and its dot product, so its rows may be distributed.
#pragma once

#include <jfire.h>

#include <functional>

#include "core/expr/array.hpp"

namespace jfire::sparse {

/// A linear map of vectors. Its result may be an expression that reads the argument.
using Operator = std::function<Array(const Array&)>;

struct System {
  Index size;  ///< The number of unknowns, in all processes.
  Operator multiply;
  Operator precondition;  ///< Approximates the inverse; empty for none.
  /// The dot products of the conjugated columns of a matrix with a vector, as a row of f64 or c64.
  std::function<Array(const Array&, const Array&)> dot;
};

enum class Method { cg = JF_METHOD_CG, bicgstab = JF_METHOD_BICGSTAB, gmres = JF_METHOD_GMRES };

struct Stopping {
  double tolerance;
  Index max_iterations;
  Index restart;  ///< The length of a cycle of GMRES.
  /// Takes the number of iterations and the relative residual, and returns whether to go on. It may be empty.
  std::function<bool(Index, double)> progress;
};

struct Solution {
  Array x;
  jf_solver_report report;
};

/// Solves for a vector whose squares neither overflow nor all vanish. `guess` may be null.
Solution iterate(Method method, const System& system, const Array& b, const Array& guess, const Stopping& stopping);

/// The dot product of a system whose rows are all here.
Array local_dot(const Array& columns, const Array& vector);

}  // namespace jfire::sparse
