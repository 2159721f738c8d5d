// A process's share of the node, where a launcher such as mpirun or srun has started several.
#pragma once

#include <algorithm>

namespace jfire {

struct LocalRank {
  int number = 0;  ///< Among the node's ranks.
  int count = 1;
  int cores = 1;  ///< What the launcher has for all of them.

  bool is_crowded() const { return count > cores; }

  /// The threads of a rank that may run on `own` cores, if the launcher has spread the ranks evenly.
  int threads(int own) const {
    const long long sharers = (1LL * count * own + cores - 1) / cores;
    return static_cast<int>(std::max(own / sharers, 1LL));
  }
};

/// What the launcher's variables said at the first call. Without valid ones the process is alone.
const LocalRank& local_rank();

/// The GPU, of `count`, that Kokkos should start on. -1 leaves the choice to Kokkos.
int gpu_of_rank(int count);

}  // namespace jfire
