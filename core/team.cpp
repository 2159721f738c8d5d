#include "core/team.hpp"

#include <omp.h>

#include <cstdlib>

#include "core/node.hpp"

namespace jfire::team {

bool in_parallel_region() { return omp_get_level() > 0; }

int default_size() {
  static const bool shares = local_rank().count > 1 && !std::getenv("OMP_NUM_THREADS");
  if (!shares) return omp_get_max_threads();
  static const int share = local_rank().threads(omp_get_num_procs());
  return std::min(share, omp_get_max_threads());
}

Limit::Limit(int threads) : before_(omp_get_max_threads()) { omp_set_num_threads(threads); }
Limit::~Limit() { omp_set_num_threads(before_); }

void run(int size, Index parts, FunctionRef<void(Index)> body) {
#pragma omp parallel for schedule(static, 1) num_threads(size)
  for (Index part = 0; part < parts; ++part) body(part);
}

}  // namespace jfire::team
