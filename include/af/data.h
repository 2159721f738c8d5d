/// @file
/// Generating, rearranging and selecting elements.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// An array filled with `val`, converted to `type`.
AFAPI af_err af_constant(af_array* arr, double val, unsigned ndims, const dim_t* dims, af_dtype type);

/// A c32 or c64 array filled with one complex number.
AFAPI af_err af_constant_complex(af_array* arr, double real, double imag, unsigned ndims, const dim_t* dims,
                                 af_dtype type);

/// An s64 array filled with `val`.
AFAPI af_err af_constant_long(af_array* arr, long long val, unsigned ndims, const dim_t* dims);

/// A u64 array filled with `val`.
AFAPI af_err af_constant_ulong(af_array* arr, unsigned long long val, unsigned ndims, const dim_t* dims);

/// Ones on the main diagonal of each matrix, and zeros elsewhere.
AFAPI af_err af_identity(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type);

/// An array in which each element is its own index along `seq_dim`.
AFAPI af_err af_range(af_array* out, unsigned ndims, const dim_t* dims, int seq_dim, af_dtype type);

/// Counts from 0 in column-major order through the shape `dims`, then repeats that block `tdims` times.
AFAPI af_err af_iota(af_array* out, unsigned ndims, const dim_t* dims, unsigned t_ndims, const dim_t* tdims,
                     af_dtype type);

/// Puts each column of `in` on diagonal `num` of a matrix of zeros. Positive diagonals lie above the main one.
AFAPI af_err af_diag_create(af_array* out, af_array in, int num);

/// Diagonal `num` of each matrix, as a column.
AFAPI af_err af_diag_extract(af_array* out, af_array in, int num);

/// Concatenates two arrays along `dim`.
AFAPI af_err af_join(af_array* out, int dim, af_array first, af_array second);

/// Concatenates `n_arrays` arrays along `dim`.
AFAPI af_err af_join_many(af_array* out, int dim, unsigned n_arrays, const af_array* inputs);

/// Repeats `in` the given number of times along each axis.
AFAPI af_err af_tile(af_array* out, af_array in, unsigned x, unsigned y, unsigned z, unsigned w);

/// Permutes the axes: axes 0 to 3 of the result are axes `x`, `y`, `z` and `w` of `in`.
AFAPI af_err af_reorder(af_array* out, af_array in, unsigned x, unsigned y, unsigned z, unsigned w);

/// Rotates the elements toward higher indices by the given distance along each axis.
AFAPI af_err af_shift(af_array* out, af_array in, int x, int y, int z, int w);

/// The same elements in the same column-major order, under new extents.
AFAPI af_err af_moddims(af_array* out, af_array in, unsigned ndims, const dim_t* dims);

/// The elements as one column.
AFAPI af_err af_flat(af_array* out, af_array in);

/// Reverses the order along `dim`.
AFAPI af_err af_flip(af_array* out, af_array in, unsigned dim);

/// Zeroes what lies above the main diagonal. `is_unit_diag` also sets that diagonal to 1.
AFAPI af_err af_lower(af_array* out, af_array in, bool is_unit_diag);

/// Zeroes what lies below the main diagonal. `is_unit_diag` also sets that diagonal to 1.
AFAPI af_err af_upper(af_array* out, af_array in, bool is_unit_diag);

/// `cond ? a : b` for each element.
AFAPI af_err af_select(af_array* out, af_array cond, af_array a, af_array b);

/// af_select with a number for `b`.
AFAPI af_err af_select_scalar_r(af_array* out, af_array cond, af_array a, double b);

/// af_select with an exact signed 64-bit number for `b`.
AFAPI af_err af_select_scalar_r_long(af_array* out, af_array cond, af_array a, long long b);

/// af_select with an exact unsigned 64-bit number for `b`.
AFAPI af_err af_select_scalar_r_ulong(af_array* out, af_array cond, af_array a, unsigned long long b);

/// af_select with a number for `a`.
AFAPI af_err af_select_scalar_l(af_array* out, af_array cond, double a, af_array b);

/// af_select with an exact signed 64-bit number for `a`.
AFAPI af_err af_select_scalar_l_long(af_array* out, af_array cond, long long a, af_array b);

/// af_select with an exact unsigned 64-bit number for `a`.
AFAPI af_err af_select_scalar_l_ulong(af_array* out, af_array cond, unsigned long long a, af_array b);

/// Changes `a` to `cond ? a : b`: elements stay where `cond` is true.
AFAPI af_err af_replace(af_array a, af_array cond, af_array b);

/// af_replace with a number for `b`.
AFAPI af_err af_replace_scalar(af_array a, af_array cond, double b);

/// af_replace with an exact signed 64-bit number for `b`.
AFAPI af_err af_replace_scalar_long(af_array a, af_array cond, long long b);

/// af_replace with an exact unsigned 64-bit number for `b`.
AFAPI af_err af_replace_scalar_ulong(af_array a, af_array cond, unsigned long long b);

/// Extends each axis by `begin_dims` elements in front and `end_dims` behind, filled by `pad_fill_type`.
AFAPI af_err af_pad(af_array* out, af_array in, unsigned begin_ndims, const dim_t* begin_dims, unsigned end_ndims,
                    const dim_t* end_dims, af_border_type pad_fill_type);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
