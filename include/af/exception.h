/// @file
/// Error messages.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The message of this thread's last failed call, and its length unless `len` is null. Free it with af_free_host.
AFAPI void af_get_last_error(char** msg, dim_t* len);

/// A fixed description of an error code. The caller does not free it.
AFAPI const char* af_err_to_string(af_err err);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
