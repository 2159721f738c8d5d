// OpenMP's threads without Kokkos: the same runtime as that of BLAS, whichever compiler Kokkos needs.
#pragma once

#include "core/runtime.hpp"

namespace jfire::team {

bool in_parallel_region();

/// OpenMP's number of threads, cut to this rank's share of the node unless OMP_NUM_THREADS gives it.
int default_size();

/// While it lives, sets OpenMP's number for the calling thread, from which BLAS and a starting Kokkos take theirs.
class Limit {
 public:
  explicit Limit(int threads);
  Limit(const Limit&) = delete;
  ~Limit();

 private:
  int before_;
};

/// Runs body(part) for each of `parts`, which must not throw, in a team of that size.
void run(int size, Index parts, FunctionRef<void(Index)> body);

}  // namespace jfire::team
