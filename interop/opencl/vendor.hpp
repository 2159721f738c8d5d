// Dense algebra on an OpenCL device.
#pragma once

#include "linalg/vendor.hpp"

namespace jfire::opencl {

const linalg::Vendor& vendor();

}  // namespace jfire::opencl
