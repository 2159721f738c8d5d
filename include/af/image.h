/// @file
/// Image processing.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// For each matrix, a u32 column that counts its elements in `nbins` equal parts of [minval, maxval].
/// Values outside count in the nearest bin, and NaN in the first.
AFAPI af_err af_histogram(af_array* out, af_array in, unsigned nbins, double minval, double maxval);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
