/// @file
/// Reductions, scans, sorts and sets.
///
/// A reduction along `dim` leaves that axis with length 1. The `_all` forms reduce the whole array to a host number,
/// and the `_all_array` forms to an array of one element.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Sums along `dim`. Integers narrower than 32 bits widen to 32, b8 gives u32, and f16 gives f32.
AFAPI af_err af_sum(af_array* out, af_array in, int dim);

/// Sums every element.
AFAPI af_err af_sum_all(double* real, double* imag, af_array in);

/// Sums every element into a one-element array.
AFAPI af_err af_sum_all_array(af_array* out, af_array in);

/// Sums along `dim`, reading each NaN as `nanval`.
AFAPI af_err af_sum_nan(af_array* out, af_array in, int dim, double nanval);

/// Sums every element, reading each NaN as `nanval`.
AFAPI af_err af_sum_nan_all(double* real, double* imag, af_array in, double nanval);

/// Sums every element into a one-element array, reading each NaN as `nanval`.
AFAPI af_err af_sum_nan_all_array(af_array* out, af_array in, double nanval);

/// Multiplies along `dim`. Narrow types widen as in af_sum.
AFAPI af_err af_product(af_array* out, af_array in, int dim);

/// Multiplies every element.
AFAPI af_err af_product_all(double* real, double* imag, af_array in);

/// Multiplies every element into a one-element array.
AFAPI af_err af_product_all_array(af_array* out, af_array in);

/// Multiplies along `dim`, reading each NaN as `nanval`.
AFAPI af_err af_product_nan(af_array* out, af_array in, int dim, double nanval);

/// Multiplies every element, reading each NaN as `nanval`.
AFAPI af_err af_product_nan_all(double* real, double* imag, af_array in, double nanval);

/// Multiplies every element into a one-element array, reading each NaN as `nanval`.
AFAPI af_err af_product_nan_all_array(af_array* out, af_array in, double nanval);

/// The least value along `dim`. NaNs are skipped, and complex numbers compare by magnitude.
AFAPI af_err af_min(af_array* out, af_array in, int dim);

/// The least element, ordered as in af_min.
AFAPI af_err af_min_all(double* real, double* imag, af_array in);

/// The least element as a one-element array.
AFAPI af_err af_min_all_array(af_array* out, af_array in);

/// The greatest value along `dim`. NaNs are skipped, and complex numbers compare by magnitude.
AFAPI af_err af_max(af_array* out, af_array in, int dim);

/// The greatest element, ordered as in af_max.
AFAPI af_err af_max_all(double* real, double* imag, af_array in);

/// The greatest element as a one-element array.
AFAPI af_err af_max_all_array(af_array* out, af_array in);

/// Whether every value along `dim` is non-zero, as b8.
AFAPI af_err af_all_true(af_array* out, af_array in, int dim);

/// Sets `real` to 1 if every element is non-zero, else to 0.
AFAPI af_err af_all_true_all(double* real, double* imag, af_array in);

/// Whether every element is non-zero, as a one-element b8 array.
AFAPI af_err af_all_true_all_array(af_array* out, af_array in);

/// Whether some value along `dim` is non-zero, as b8.
AFAPI af_err af_any_true(af_array* out, af_array in, int dim);

/// Sets `real` to 1 if some element is non-zero, else to 0.
AFAPI af_err af_any_true_all(double* real, double* imag, af_array in);

/// Whether some element is non-zero, as a one-element b8 array.
AFAPI af_err af_any_true_all_array(af_array* out, af_array in);

/// The number of non-zero values along `dim`, as u32.
AFAPI af_err af_count(af_array* out, af_array in, int dim);

/// The number of non-zero elements.
AFAPI af_err af_count_all(double* real, double* imag, af_array in);

/// The number of non-zero elements as a one-element u32 array.
AFAPI af_err af_count_all_array(af_array* out, af_array in);

/// Sums each run of equal neighbours in the vector `keys`, which has one key for each place along `dim`.
AFAPI af_err af_sum_by_key(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim);

/// As af_sum_by_key, reading each NaN as `nanval`.
AFAPI af_err af_sum_by_key_nan(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim,
                               double nanval);

/// Multiplies each run of equal keys.
AFAPI af_err af_product_by_key(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim);

/// As af_product_by_key, reading each NaN as `nanval`.
AFAPI af_err af_product_by_key_nan(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim,
                                   double nanval);

/// The least value of each run of equal keys.
AFAPI af_err af_min_by_key(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim);

/// The greatest value of each run of equal keys.
AFAPI af_err af_max_by_key(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim);

/// Whether every value is non-zero in each run of equal keys.
AFAPI af_err af_all_true_by_key(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim);

/// Whether some value is non-zero in each run of equal keys.
AFAPI af_err af_any_true_by_key(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim);

/// The number of non-zero values in each run of equal keys.
AFAPI af_err af_count_by_key(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim);

/// The least value along `dim`, and its first index as u32. NaNs are skipped.
AFAPI af_err af_imin(af_array* out, af_array* idx, af_array in, int dim);

/// The least element, and its first flat position.
AFAPI af_err af_imin_all(double* real, double* imag, unsigned* idx, af_array in);

/// The greatest value along `dim`, and its first index as u32. NaNs are skipped.
AFAPI af_err af_imax(af_array* out, af_array* idx, af_array in, int dim);

/// The greatest element, and its first flat position.
AFAPI af_err af_imax_all(double* real, double* imag, unsigned* idx, af_array in);

/// As af_imax, among the first `ragged_len` values of each lane. `ragged_len` has the shape of the result.
AFAPI af_err af_max_ragged(af_array* val, af_array* idx, af_array in, af_array ragged_len, int dim);

/// Running sums along `dim`. Narrow types widen as in af_sum.
AFAPI af_err af_accum(af_array* out, af_array in, int dim);

/// Running sums, products, minima or maxima. An exclusive scan leaves each element itself out.
AFAPI af_err af_scan(af_array* out, af_array in, int dim, af_binary_op op, bool inclusive_scan);

/// As af_scan, beginning anew wherever `key`, of the same shape, changes along `dim`.
AFAPI af_err af_scan_by_key(af_array* out, af_array key, af_array in, int dim, af_binary_op op, bool inclusive_scan);

/// The flat positions of the non-zero elements, as u32.
AFAPI af_err af_where(af_array* idx, af_array in);

/// Each element less the one before it along `dim`.
AFAPI af_err af_diff1(af_array* out, af_array in, int dim);

/// The differences of the differences along `dim`.
AFAPI af_err af_diff2(af_array* out, af_array in, int dim);

/// Sorts along `dim`. NaN is greater than any number.
AFAPI af_err af_sort(af_array* out, af_array in, unsigned dim, bool isAscending);

/// As af_sort, with each value's old index as u32. Equal values keep their order, in either direction.
AFAPI af_err af_sort_index(af_array* out, af_array* indices, af_array in, unsigned dim, bool isAscending);

/// Puts `keys` and `values`, of one shape, in the order that af_sort_index gives the keys.
AFAPI af_err af_sort_by_key(af_array* out_keys, af_array* out_values, af_array keys, af_array values, unsigned dim,
                            bool isAscending);

/// The distinct elements, ascending; with `is_sorted`, in the order they have. All NaNs count as one value.
AFAPI af_err af_set_unique(af_array* out, af_array in, bool is_sorted);

/// The distinct elements of either array, ascending.
AFAPI af_err af_set_union(af_array* out, af_array first, af_array second, bool is_unique);

/// The distinct elements of both arrays, ascending. `is_unique` promises that neither holds a value twice.
AFAPI af_err af_set_intersect(af_array* out, af_array first, af_array second, bool is_unique);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
