/// @file
/// The types, constants and macros that the whole API shares. Every numeric value is part of the ABI.
#pragma once

#include <af/version.h>
#include <stdbool.h>
#include <stdlib.h>

/// Marks an exported function. The drop-in libraries forward every declaration that starts a line with it.
#define AFAPI __attribute__((visibility("default")))

/// Marks what has a successor. The library's own sources define AFDLL, and are not warned.
#ifdef AFDLL
#define AF_DEPRECATED(msg)
#else
#define AF_DEPRECATED(msg) __attribute__((deprecated(msg)))
#endif

/// The API level that a program is written for. Every level sees the same declarations.
#ifndef AF_API_VERSION
#define AF_API_VERSION AF_API_VERSION_CURRENT
#endif

/// The printf conversion for size_t.
#define SIZE_T_FRMT_SPECIFIER "%zu"

/// The number of axes that every array has; unused ones have length 1.
#define AF_MAX_DIMS 4

/// An extent, stride, offset or element count.
typedef long long dim_t;

#ifndef AFDLL
typedef long long intl AF_DEPRECATED("use long long");
typedef unsigned long long uintl AF_DEPRECATED("use unsigned long long");
#endif

/// A handle to an array.
typedef void* af_array;

/// The outcome of a call. After a failure, af_get_last_error names the cause.
typedef enum {
  AF_SUCCESS = 0,
  AF_ERR_NO_MEM = 101,             ///< An allocation failed.
  AF_ERR_DRIVER = 102,             ///< The device's driver failed.
  AF_ERR_RUNTIME = 103,            ///< The run-time system failed.
  AF_ERR_INVALID_ARRAY = 201,      ///< A handle names no usable array.
  AF_ERR_ARG = 202,                ///< An argument has a value that the function does not take.
  AF_ERR_SIZE = 203,               ///< A shape or an index does not fit.
  AF_ERR_TYPE = 204,               ///< The function does not take this element type.
  AF_ERR_DIFF_TYPE = 205,          ///< Element types that must agree do not.
  AF_ERR_BATCH = 207,              ///< The arguments cannot be batched.
  AF_ERR_DEVICE = 208,             ///< No such device, or an array lies on another one.
  AF_ERR_NOT_SUPPORTED = 301,      ///< The library lacks this variant of the operation.
  AF_ERR_NOT_CONFIGURED = 302,     ///< The feature was left out of this build.
  AF_ERR_NONFREE = 303,            ///< The algorithm was left out for its licence.
  AF_ERR_NO_DBL = 401,             ///< The device has no f64.
  AF_ERR_NO_GFX = 402,             ///< Graphics are unavailable.
  AF_ERR_NO_HALF = 403,            ///< The device has no f16.
  AF_ERR_LOAD_LIB = 501,           ///< A back end could not be loaded.
  AF_ERR_LOAD_SYM = 502,           ///< A back end lacks the function.
  AF_ERR_ARR_BKND_MISMATCH = 503,  ///< An array belongs to another back end.
  AF_ERR_INTERNAL = 998,           ///< A fault in the library or in one that it uses.
  AF_ERR_UNKNOWN = 999             ///< Any other failure.
} af_err;

/// An element type: f for floating, c for complex, s for signed and u for unsigned, then the bits in each component.
/// b8 is a truth value in one byte.
typedef enum {
  f32 = 0,
  c32 = 1,
  f64 = 2,
  c64 = 3,
  b8 = 4,
  s32 = 5,
  u32 = 6,
  u8 = 7,
  s64 = 8,
  u64 = 9,
  s16 = 10,
  u16 = 11,
  f16 = 12,
  s8 = 13
} af_dtype;

/// Whose memory a pointer addresses.
typedef enum { afDevice = 0, afHost = 1 } af_source;

/// A back end. Each is one bit, so that a set of them fits an int.
typedef enum {
  AF_BACKEND_DEFAULT = 0,
  AF_BACKEND_CPU = 1,
  AF_BACKEND_CUDA = 2,
  AF_BACKEND_OPENCL = 4,
  AF_BACKEND_ONEAPI = 8,
  JF_BACKEND_SERIAL = 16,  ///< The CPU, on the calling thread alone.
  JF_BACKEND_HIP = 32
} af_backend;

/// The algorithm of a random number generator.
typedef enum {
  AF_RANDOM_ENGINE_PHILOX_4X32_10 = 100,
  AF_RANDOM_ENGINE_THREEFRY_2X32_16 = 200,
  AF_RANDOM_ENGINE_MERSENNE_GP11213 = 300,
  AF_RANDOM_ENGINE_PHILOX = AF_RANDOM_ENGINE_PHILOX_4X32_10,
  AF_RANDOM_ENGINE_THREEFRY = AF_RANDOM_ENGINE_THREEFRY_2X32_16,
  AF_RANDOM_ENGINE_MERSENNE = AF_RANDOM_ENGINE_MERSENNE_GP11213,
  AF_RANDOM_ENGINE_DEFAULT = AF_RANDOM_ENGINE_PHILOX
} af_random_engine_type;

/// What lies beyond an array's edge.
typedef enum {
  AF_PAD_ZERO = 0,           ///< Zeros.
  AF_PAD_SYM = 1,            ///< The array's mirror image.
  AF_PAD_CLAMP_TO_EDGE = 2,  ///< Copies of the nearest element.
  AF_PAD_PERIODIC = 3        ///< The array again.
} af_border_type;

/// The operation that a scan accumulates with.
typedef enum { AF_BINARY_ADD = 0, AF_BINARY_MUL = 1, AF_BINARY_MIN = 2, AF_BINARY_MAX = 3 } af_binary_op;

/// Which end of the order a top-k takes; the default is the greatest. Stable forms keep ties in their first order.
typedef enum {
  AF_TOPK_DEFAULT = 0,
  AF_TOPK_MIN = 1,
  AF_TOPK_MAX = 2,
  AF_TOPK_STABLE = 4,
  AF_TOPK_STABLE_MIN = AF_TOPK_STABLE | AF_TOPK_MIN,
  AF_TOPK_STABLE_MAX = AF_TOPK_STABLE | AF_TOPK_MAX
} af_topk_function;

/// The divisor of a variance: n - 1 for a sample, n for a population and by default.
typedef enum { AF_VARIANCE_DEFAULT = 0, AF_VARIANCE_SAMPLE = 1, AF_VARIANCE_POPULATION = 2 } af_var_bias;

/// How to read a matrix operand, or what structure it has.
typedef enum {
  AF_MAT_NONE = 0,
  AF_MAT_TRANS = 1,
  AF_MAT_CTRANS = 2,
  AF_MAT_CONJ = 4,
  AF_MAT_UPPER = 32,
  AF_MAT_LOWER = 64,
  AF_MAT_DIAG_UNIT = 128,
  AF_MAT_SYM = 512,
  AF_MAT_POSDEF = 1024,
  AF_MAT_ORTHOG = 2048,
  AF_MAT_TRI_DIAG = 4096,
  AF_MAT_BLOCK_DIAG = 8192
} af_mat_prop;

/// A norm. The vector norms see a matrix as the list of its elements.
typedef enum {
  AF_NORM_VECTOR_1 = 0,
  AF_NORM_VECTOR_INF = 1,
  AF_NORM_VECTOR_2 = 2,
  AF_NORM_VECTOR_P = 3,
  AF_NORM_MATRIX_1 = 4,
  AF_NORM_MATRIX_INF = 5,
  AF_NORM_MATRIX_2 = 6,
  AF_NORM_MATRIX_L_PQ = 7,
  AF_NORM_EUCLID = AF_NORM_VECTOR_2
} af_norm_type;

/// A matrix's storage: dense, compressed rows, compressed columns or coordinates.
typedef enum { AF_STORAGE_DENSE = 0, AF_STORAGE_CSR = 1, AF_STORAGE_CSC = 2, AF_STORAGE_COO = 3 } af_storage;

/// How values between samples are estimated.
typedef enum {
  AF_INTERP_NEAREST = 0,
  AF_INTERP_LINEAR = 1,
  AF_INTERP_BILINEAR = 2,
  AF_INTERP_CUBIC = 3,
  AF_INTERP_LOWER = 4,
  AF_INTERP_LINEAR_COSINE = 5,
  AF_INTERP_BILINEAR_COSINE = 6,
  AF_INTERP_BICUBIC = 7,
  AF_INTERP_CUBIC_SPLINE = 8,
  AF_INTERP_BICUBIC_SPLINE = 9
} af_interp_type;

/// The extent of a convolution: that of the signal, or every position where signal and filter overlap.
typedef enum { AF_CONV_DEFAULT = 0, AF_CONV_EXPAND = 1 } af_conv_mode;

/// Whether a convolution is summed directly or goes through Fourier transforms.
typedef enum { AF_CONV_AUTO = 0, AF_CONV_SPATIAL = 1, AF_CONV_FREQ = 2 } af_conv_domain;

/// The operand by which a convolution is differentiated.
typedef enum {
  AF_CONV_GRADIENT_DEFAULT = 0,
  AF_CONV_GRADIENT_FILTER = 1,
  AF_CONV_GRADIENT_DATA = 2,
  AF_CONV_GRADIENT_BIAS = 3
} af_conv_gradient_type;

/// A pixel's neighbours: those that share an edge, or also those that share a corner.
typedef enum { AF_CONNECTIVITY_4 = 4, AF_CONNECTIVITY_8 = 8 } af_connectivity;

/// A distance between patches: absolute (SAD) or squared (SSD) differences, correlation (NCC) or Hamming (SHD).
/// Z subtracts each patch's mean first, and L scales by the ratio of the means.
typedef enum {
  AF_SAD = 0,
  AF_ZSAD = 1,
  AF_LSAD = 2,
  AF_SSD = 3,
  AF_ZSSD = 4,
  AF_LSSD = 5,
  AF_NCC = 6,
  AF_ZNCC = 7,
  AF_SHD = 8
} af_match_type;

/// A colour space.
typedef enum { AF_GRAY = 0, AF_RGB = 1, AF_HSV = 2, AF_YCbCr = 3 } af_cspace_t;

/// The ITU-R BT recommendation that a YCbCr conversion follows.
typedef enum { AF_YCC_601 = 601, AF_YCC_709 = 709, AF_YCC_2020 = 2020 } af_ycc_std;

/// An image file format.
typedef enum {
  AF_FIF_BMP = 0,
  AF_FIF_ICO = 1,
  AF_FIF_JPEG = 2,
  AF_FIF_JNG = 3,
  AF_FIF_PNG = 13,
  AF_FIF_PPM = 14,
  AF_FIF_PPMRAW = 15,
  AF_FIF_TIFF = 18,
  AF_FIF_PSD = 20,
  AF_FIF_HDR = 26,
  AF_FIF_EXR = 29,
  AF_FIF_JP2 = 31,
  AF_FIF_RAW = 34
} af_image_format;

/// Image moments, one bit each.
typedef enum {
  AF_MOMENT_M00 = 1,
  AF_MOMENT_M01 = 2,
  AF_MOMENT_M10 = 4,
  AF_MOMENT_M11 = 8,
  AF_MOMENT_FIRST_ORDER = AF_MOMENT_M00 | AF_MOMENT_M01 | AF_MOMENT_M10 | AF_MOMENT_M11
} af_moment_type;

/// How a homography fit rejects outliers.
typedef enum { AF_HOMOGRAPHY_RANSAC = 0, AF_HOMOGRAPHY_LMEDS = 1 } af_homography_type;

/// Where the Canny detector's thresholds come from.
typedef enum { AF_CANNY_THRESHOLD_MANUAL = 0, AF_CANNY_THRESHOLD_AUTO_OTSU = 1 } af_canny_threshold;

/// The conductance of anisotropic diffusion; exponential by default.
typedef enum { AF_FLUX_DEFAULT = 0, AF_FLUX_QUADRATIC = 1, AF_FLUX_EXPONENTIAL = 2 } af_flux_function;

/// The equation of anisotropic diffusion: by gradient (the default) or by modified curvature.
typedef enum { AF_DIFFUSION_DEFAULT = 0, AF_DIFFUSION_GRAD = 1, AF_DIFFUSION_MCDE = 2 } af_diffusion_eq;

/// An iterative deconvolution method; Landweber's by default.
typedef enum {
  AF_ITERATIVE_DECONV_DEFAULT = 0,
  AF_ITERATIVE_DECONV_LANDWEBER = 1,
  AF_ITERATIVE_DECONV_RICHARDSONLUCY = 2
} af_iterative_deconv_algo;

/// A direct deconvolution method; Tikhonov's by default.
typedef enum { AF_INVERSE_DECONV_DEFAULT = 0, AF_INVERSE_DECONV_TIKHONOV = 1 } af_inverse_deconv_algo;

/// A plot's map from values to colours; grey by default.
typedef enum {
  AF_COLORMAP_DEFAULT = 0,
  AF_COLORMAP_SPECTRUM = 1,
  AF_COLORMAP_COLORS = 2,
  AF_COLORMAP_RED = 3,
  AF_COLORMAP_MOOD = 4,
  AF_COLORMAP_HEAT = 5,
  AF_COLORMAP_BLUE = 6,
  AF_COLORMAP_INFERNO = 7,
  AF_COLORMAP_MAGMA = 8,
  AF_COLORMAP_PLASMA = 9,
  AF_COLORMAP_VIRIDIS = 10
} af_colormap;

/// The symbol that a scatter plot draws.
typedef enum {
  AF_MARKER_NONE = 0,
  AF_MARKER_POINT = 1,
  AF_MARKER_CIRCLE = 2,
  AF_MARKER_SQUARE = 3,
  AF_MARKER_TRIANGLE = 4,
  AF_MARKER_CROSS = 5,
  AF_MARKER_PLUS = 6,
  AF_MARKER_STAR = 7
} af_marker_type;

/// The parameter of af_example_function.
typedef enum { AF_ID = 0 } af_someenum_t;

#ifdef __cplusplus
namespace af {
using Backend = af_backend;
using binaryOp = af_binary_op;
using borderType = af_border_type;
using cannyThreshold = af_canny_threshold;
using ColorMap = af_colormap;
using connectivity = af_connectivity;
using convDomain = af_conv_domain;
using convGradientType = af_conv_gradient_type;
using convMode = af_conv_mode;
using CSpace = af_cspace_t;
using diffusionEq = af_diffusion_eq;
using dtype = af_dtype;
using fluxFunction = af_flux_function;
using imageFormat = af_image_format;
using interpType = af_interp_type;
using inverseDeconvAlgo = af_inverse_deconv_algo;
using iterativeDeconvAlgo = af_iterative_deconv_algo;
using markerType = af_marker_type;
using matchType = af_match_type;
using matProp = af_mat_prop;
using momentType = af_moment_type;
using normType = af_norm_type;
using randomEngineType = af_random_engine_type;
using SomeEnum = af_someenum_t;
using source = af_source;
using storage = af_storage;
using topkFunction = af_topk_function;
using trans = af_mat_prop;
using varBias = af_var_bias;
using YCCStd = af_ycc_std;
}  // namespace af
#endif
