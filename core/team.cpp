#include "core/team.hpp"

#include <omp.h>

namespace jfire::team {

bool in_parallel_region() { return omp_get_level() > 0; }

int default_size() { return omp_get_max_threads(); }

void run(int size, Index parts, FunctionRef<void(Index)> body) {
#pragma omp parallel for schedule(static, 1) num_threads(size)
  for (Index part = 0; part < parts; ++part) body(part);
}

}  // namespace jfire::team
