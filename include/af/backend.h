/// @file
/// Choosing and querying the back end.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes `bknd` the back end of later calls.
AFAPI af_err af_set_backend(af_backend bknd);

/// The number of back ends that af_get_available_backends gives.
AFAPI af_err af_get_backend_count(unsigned* num_backends);

/// The back ends that can be used, as a bitwise or of af_backend values. JF_BACKEND_SERIAL always can, and is left out.
AFAPI af_err af_get_available_backends(int* backends);

/// The back end that holds `in`.
AFAPI af_err af_get_backend_id(af_backend* backend, af_array in);

/// The back end that new arrays go to.
AFAPI af_err af_get_active_backend(af_backend* backend);

/// The device that holds `in`.
AFAPI af_err af_get_device_id(int* device, af_array in);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
