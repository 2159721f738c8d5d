/// @file
/// Means, spreads and order statistics.
///
/// Floating types keep their type, 64-bit integers give f64, and other types give f32. `imag` may be null.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The mean along `dim`.
AFAPI af_err af_mean(af_array* out, af_array in, dim_t dim);

/// The mean of all elements.
AFAPI af_err af_mean_all(double* real, double* imag, af_array in);

/// The weighted mean along `dim`. The weights broadcast to the shape of `in`.
AFAPI af_err af_mean_weighted(af_array* out, af_array in, af_array weights, dim_t dim);

/// The weighted mean of all elements.
AFAPI af_err af_mean_all_weighted(double* real, double* imag, af_array in, af_array weights);

/// The variance along `dim`: of a sample if `isbiased` is true, else of a population.
AF_DEPRECATED("use af_var_v2")
AFAPI af_err af_var(af_array* out, af_array in, bool isbiased, dim_t dim);

/// As af_var, of all elements.
AF_DEPRECATED("use af_var_all_v2")
AFAPI af_err af_var_all(double* real, double* imag, af_array in, bool isbiased);

/// The variance along `dim`. The default is that of a population.
AFAPI af_err af_var_v2(af_array* out, af_array in, af_var_bias bias, dim_t dim);

/// The variance of all elements.
AFAPI af_err af_var_all_v2(double* real, double* imag, af_array in, af_var_bias bias);

/// The weighted mean of the squared distances from the weighted mean, along `dim`.
AFAPI af_err af_var_weighted(af_array* out, af_array in, af_array weights, dim_t dim);

/// As af_var_weighted, of all elements.
AFAPI af_err af_var_all_weighted(double* real, double* imag, af_array in, af_array weights);

/// The mean and the variance. `weights` may be null or empty. A sample's divisor is the total weight less 1.
/// A `dim` of -1 is the first axis longer than 1.
AFAPI af_err af_meanvar(af_array* mean, af_array* var, af_array in, af_array weights, af_var_bias bias, dim_t dim);

/// The standard deviation of a population along `dim`.
AF_DEPRECATED("use af_stdev_v2")
AFAPI af_err af_stdev(af_array* out, af_array in, dim_t dim);

/// As af_stdev, of all elements.
AF_DEPRECATED("use af_stdev_all_v2")
AFAPI af_err af_stdev_all(double* real, double* imag, af_array in);

/// The square root of af_var_v2.
AFAPI af_err af_stdev_v2(af_array* out, af_array in, af_var_bias bias, dim_t dim);

/// The square root of af_var_all_v2.
AFAPI af_err af_stdev_all_v2(double* real, double* imag, af_array in, af_var_bias bias);

/// As af_cov_v2: of a sample if `isbiased` is true, else of a population.
AF_DEPRECATED("use af_cov_v2")
AFAPI af_err af_cov(af_array* out, af_array X, af_array Y, bool isbiased);

/// The covariance of each column of `X` with the same column of `Y`.
AFAPI af_err af_cov_v2(af_array* out, af_array X, af_array Y, af_var_bias bias);

/// Pearson's correlation of all elements of two arrays of one shape.
AFAPI af_err af_corrcoef(double* realVal, double* imagVal, af_array X, af_array Y);

/// The median along `dim`. A lane with a NaN gives NaN.
AFAPI af_err af_median(af_array* out, af_array in, dim_t dim);

/// The median of all elements.
AFAPI af_err af_median_all(double* real, double* imag, af_array in);

/// The `k` greatest values along `dim`, or the least for AF_TOPK_MIN, ordered and indexed as by af_sort_index.
/// A `dim` of -1 is the first axis longer than 1.
AFAPI af_err af_topk(af_array* values, af_array* indices, af_array in, int k, int dim, af_topk_function order);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
