// The two kernels of the host's evaluator.
#pragma once

#include "core/expr/evaluator.hpp"

namespace jfire::host {

void store(const Program& program);

Index reduction_parts(const Lanes& lanes);
void reduce(const Program& program, const Reduction& reduction);

}  // namespace jfire::host
