/// @file
/// Factorizations, linear systems and norms. A function that gives arrays takes batches along axes 2 and 3.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `in = u diag(s) vt`, with square unitary `u` and `vt`, and descending `s`.
AFAPI af_err af_svd(af_array* u, af_array* s, af_array* vt, af_array in);

/// The same as af_svd.
AFAPI af_err af_svd_inplace(af_array* u, af_array* s, af_array* vt, af_array in);

/// Row i of `lower upper` is row `pivot[i]` of `in`.
AFAPI af_err af_lu(af_array* lower, af_array* upper, af_array* pivot, af_array in);

/// Replaces `in` with both factors, less the unit diagonal of the lower. With `is_lapack_piv`, `pivot` lists the row
/// that each row was swapped with, counted from 1, as af_solve_lu needs it.
AFAPI af_err af_lu_inplace(af_array* pivot, af_array in, bool is_lapack_piv);

/// `in = q r`, with a square unitary `q`. `tau` holds the scales of its Householder reflectors.
AFAPI af_err af_qr(af_array* q, af_array* r, af_array* tau, af_array in);

/// Replaces `in` with r, and with the reflectors below the diagonal, as LAPACK packs them.
AFAPI af_err af_qr_inplace(af_array* tau, af_array in);

/// The upper or lower factor of a Hermitian matrix, from that triangle of `in`. `*info` is 0, or the order of the first
/// leading block that is not positive definite; that matrix then has a factor of NaN.
AFAPI af_err af_cholesky(af_array* out, int* info, af_array in, bool is_upper);

/// As af_cholesky, with the factor replacing `in`.
AFAPI af_err af_cholesky_inplace(int* info, af_array in, bool is_upper);

/// Solves `a x = b`. A singular square matrix is AF_ERR_ARG. Other shapes give the least-squares solution of least
/// norm. `options` may combine AF_MAT_UPPER, AF_MAT_LOWER or AF_MAT_POSDEF with AF_MAT_DIAG_UNIT, and with AF_MAT_TRANS
/// or AF_MAT_CTRANS.
AFAPI af_err af_solve(af_array* x, af_array a, af_array b, af_mat_prop options);

/// As af_solve, for the factors and LAPACK pivots from af_lu_inplace. `options` may be AF_MAT_TRANS or AF_MAT_CTRANS.
AFAPI af_err af_solve_lu(af_array* x, af_array a, af_array piv, af_array b, af_mat_prop options);

/// The inverse, with the options of af_solve. A singular matrix is AF_ERR_ARG.
AFAPI af_err af_inverse(af_array* out, af_array in, af_mat_prop options);

/// The Moore-Penrose inverse. Singular values up to `tol` times the longer side times the largest count as 0.
/// `options` must be AF_MAT_NONE.
AFAPI af_err af_pinverse(af_array* out, af_array in, double tol, af_mat_prop options);

/// The number of singular values above `tol`.
AFAPI af_err af_rank(unsigned* rank, af_array in, double tol);

/// The determinant of one matrix.
AFAPI af_err af_det(double* det_real, double* det_imag, af_array in);

/// A norm of all elements, or of one matrix. AF_NORM_VECTOR_P takes `p`, and AF_NORM_MATRIX_L_PQ is the q-norm of the
/// columns' p-norms.
AFAPI af_err af_norm(double* out, af_array in, af_norm_type type, double p, double q);

/// Always true.
AFAPI af_err af_is_lapack_available(bool* out);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
