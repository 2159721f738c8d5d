/// @file
/// Matrix operations.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `*C = alpha opA(A) opB(B) + beta *C`, with scalars of the result's type. A null `*C` is allocated. Otherwise it has
/// the result's type and shape, and if it is a slice, the array that it was cut from changes too.
AFAPI af_err af_gemm(af_array* C, af_mat_prop opA, af_mat_prop opB, const void* alpha, af_array A, af_array B,
                     const void* beta);

/// The matrix product. Batches along axes 2 and 3 broadcast. Each option is AF_MAT_NONE, AF_MAT_TRANS, AF_MAT_CTRANS or
/// AF_MAT_CONJ.
AFAPI af_err af_matmul(af_array* out, af_array lhs, af_array rhs, af_mat_prop optLhs, af_mat_prop optRhs);

/// The sum of the products of two vectors' elements. Each option is AF_MAT_NONE or AF_MAT_CONJ.
AFAPI af_err af_dot(af_array* out, af_array lhs, af_array rhs, af_mat_prop optLhs, af_mat_prop optRhs);

/// As af_dot, with the result on the host.
AFAPI af_err af_dot_all(double* real, double* imag, af_array lhs, af_array rhs, af_mat_prop optLhs, af_mat_prop optRhs);

/// Swaps axes 0 and 1, and conjugates the elements if asked to.
AFAPI af_err af_transpose(af_array* out, af_array in, bool conjugate);

/// Replaces the value of `in` with its transpose, conjugated if asked to.
AFAPI af_err af_transpose_inplace(af_array in, bool conjugate);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
