// What code that calls CUDA's libraries needs.
#pragma once

#include "core/gpu/gpu.hpp"

namespace jfire::cuda {

using gpu::architecture;
using gpu::check;
using gpu::Launch;
using gpu::native_device;
using gpu::stream;

}  // namespace jfire::cuda
