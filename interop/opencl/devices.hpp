// OpenCL's devices, for code that has none of its headers.
#pragma once

#include <vector>

#include "core/backend.hpp"

namespace jfire::opencl {

/// The machine's devices with GPUs first, and then those that the caller has added.
std::vector<Backend*> devices();

/// Where a thread starts. On a machine without devices it is one that is not present.
Backend& default_device();

}  // namespace jfire::opencl
