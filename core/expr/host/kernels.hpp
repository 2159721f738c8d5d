// The kernels of the host's evaluator.
#pragma once

#include "core/expr/evaluator.hpp"

namespace jfire::host {

void store(const Program& program);

Index reduction_parts(const Lanes& lanes);
void reduce(const Program& program, const Reduction& reduction);

/// totals[l] is the fold of `length` elements from data[l * length], in the accumulator's type. It may read kPadding
/// elements past the data.
using Fold = void (*)(void* totals, const void* data, Index length, Index lanes);
Fold find_fold(Op op, Type type);

void scan(const Program& program, const Scan& scan);

}  // namespace jfire::host
