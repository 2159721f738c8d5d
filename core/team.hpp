// OpenMP's threads without Kokkos: the same runtime as that of BLAS, whichever compiler Kokkos needs.
#pragma once

#include "core/runtime.hpp"

namespace jfire::team {

bool in_parallel_region();
int default_size();

/// Runs body(part) for each of `parts`, which must not throw, in a team of that size.
void run(int size, Index parts, FunctionRef<void(Index)> body);

}  // namespace jfire::team
