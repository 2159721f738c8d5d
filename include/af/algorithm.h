/// @file
/// Reductions.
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

#ifdef __cplusplus
}
#endif
