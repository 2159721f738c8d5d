// CLBlast.
#pragma once

#include "linalg/vendor.hpp"

namespace jfire::opencl {

void multiply(const linalg::Product& product);

/// Overwrites x with the triangular matrix's inverse times x, or with `from_right` x times it. Both are loads of one
/// matrix, whose columns have no gaps.
void solve_in_place(const Array& a, const linalg::Triangle& triangle, const Array& x, bool from_right = false);

/// CLBlast keeps its kernels, and with them their contexts.
void forget_blas_kernels();

}  // namespace jfire::opencl
