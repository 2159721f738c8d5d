/// @file
/// What jfire adds to ArrayFire's C API.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The version of jfire itself. af_get_version gives the ArrayFire version that it implements.
AFAPI af_err jf_get_version(int* major, int* minor, int* patch);

#ifdef __cplusplus
}
#endif
