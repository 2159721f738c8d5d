/// @file
/// How an array lies in memory.
///
/// Strides and offsets count elements, not bytes.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes an array from `data` with the given offset and strides. Host data are copied; device memory is taken over.
AFAPI af_err af_create_strided_array(af_array* arr, const void* data, dim_t offset, unsigned ndims, const dim_t* dims,
                                     const dim_t* strides, af_dtype ty, af_source location);

/// The distance between neighbours along each axis.
AFAPI af_err af_get_strides(dim_t* s0, dim_t* s1, dim_t* s2, dim_t* s3, af_array arr);

/// Where the first element lies in the buffer.
AFAPI af_err af_get_offset(dim_t* offset, af_array arr);

/// The address of the buffer, which other arrays may share, and locks it.
AFAPI af_err af_get_raw_ptr(void** ptr, af_array arr);

/// Whether the elements are contiguous and in column-major order.
AFAPI af_err af_is_linear(bool* result, af_array arr);

/// False if `arr` is a view into another array's buffer.
AFAPI af_err af_is_owner(bool* result, af_array arr);

/// The size of the whole buffer, also when `arr` views only part of it.
AFAPI af_err af_get_allocated_bytes(size_t* bytes, af_array arr);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
