/// @file
/// Matrix operations.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Swaps axes 0 and 1, and conjugates the elements if asked to.
AFAPI af_err af_transpose(af_array* out, af_array in, bool conjugate);

/// Replaces the value of `in` with its transpose, conjugated if asked to.
AFAPI af_err af_transpose_inplace(af_array in, bool conjugate);

#ifdef __cplusplus
}
#endif
