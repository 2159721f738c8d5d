/// @file
/// Printing and version queries.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Prints the shape and values to standard output.
AFAPI af_err af_print_array(af_array arr);

/// Prints like af_print_array, under the title `exp` and with `precision` decimals.
AFAPI af_err af_print_array_gen(const char* exp, af_array arr, int precision);

/// The text of af_print_array_gen; with `transpose` set, each line is a matrix row. Free it with af_free_host.
AFAPI af_err af_array_to_string(char** output, const char* exp, af_array arr, int precision, bool transpose);

/// A placeholder that is part of ArrayFire's ABI and has no use in programs.
AFAPI af_err af_example_function(af_array* out, af_array in, af_someenum_t param);

/// The ArrayFire version whose interface this library implements. jf_get_version gives the library's own.
AFAPI af_err af_get_version(int* major, int* minor, int* patch);

/// A fixed string that identifies this build. The caller does not free it.
AFAPI const char* af_get_revision(void);

/// The size of one element of `type`, in bytes.
AFAPI af_err af_get_size_of(size_t* size, af_dtype type);

/// ArrayFire's switch for stack traces in error messages. It always succeeds.
AFAPI af_err af_set_enable_stacktrace(int is_enabled);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
