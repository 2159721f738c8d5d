// Programs as generated OpenCL kernels.
#pragma once

#include "core/expr/evaluator.hpp"

namespace jfire::opencl {

const Evaluator& evaluator();

}  // namespace jfire::opencl
