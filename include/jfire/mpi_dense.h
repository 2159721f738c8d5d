/// @file
/// Dense algebra on distributed matrices. It is in a libjfire_mpi that was built with JFIRE_SCALAPACK.
///
/// Each matrix is a local array on a grid of its own, cut in any way, and all have one type: f32, f64, c32 or c64.
/// Results are new local arrays with zeros in their halos. One thread of a process at a time may use ScaLAPACK.
#pragma once

#include <jfire/mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The product, on `out_grid`. Each form is AF_MAT_NONE, AF_MAT_TRANS or AF_MAT_CTRANS.
AFAPI af_err jf_mpi_matmul(af_array* out, jf_mpi_comm comm, jf_mpi_grid out_grid, jf_mpi_grid lhs_grid, af_array lhs,
                           jf_mpi_grid rhs_grid, af_array rhs, af_mat_prop lhs_form, af_mat_prop rhs_form);

/// The solution of a x = b on `b_grid`, by LU with partial pivoting. `a` is square, and is taken in the given form.
/// A singular matrix gives AF_ERR_ARG, as in af_solve.
AFAPI af_err jf_mpi_solve(af_array* x, jf_mpi_comm comm, jf_mpi_grid a_grid, af_array a, jf_mpi_grid b_grid, af_array b,
                          af_mat_prop form);

#ifdef __cplusplus
}
#endif
