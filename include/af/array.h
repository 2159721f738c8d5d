/// @file
/// Creating, reading, evaluating and releasing arrays.
///
/// Arrays are column-major, with up to four axes. Every handle that a function returns is released with
/// af_release_array.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Copies column-major host `data` into a new array with the `ndims` extents `dims`.
AFAPI af_err af_create_array(af_array* arr, const void* data, unsigned ndims, const dim_t* dims, af_dtype type);

/// Makes an array whose contents are unspecified.
AFAPI af_err af_create_handle(af_array* arr, unsigned ndims, const dim_t* dims, af_dtype type);

/// Makes an array with the values of `in` and a buffer of its own.
AFAPI af_err af_copy_array(af_array* arr, af_array in);

/// Overwrites the first `bytes` bytes of `arr` from host or device memory. Other handles keep their values.
AFAPI af_err af_write_array(af_array arr, const void* data, size_t bytes, af_source src);

/// Copies every element, in column-major order, to the host memory at `data`.
AFAPI af_err af_get_data_ptr(void* data, af_array arr);

/// Ends a handle. The buffer is freed with its last user.
AFAPI af_err af_release_array(af_array arr);

/// Makes a second handle to the same values, without copying them.
AFAPI af_err af_retain_array(af_array* out, af_array in);

/// How many arrays share the buffer of `in`.
AFAPI af_err af_get_data_ref_count(int* use_count, af_array in);

/// Computes `in` now if it is still a pending expression.
AFAPI af_err af_eval(af_array in);

/// Computes `num` arrays now.
AFAPI af_err af_eval_multiple(int num, af_array* arrays);

/// With `flag` set, asks that expressions stay pending until their values are needed.
AFAPI af_err af_set_manual_eval_flag(bool flag);

/// Reads the setting of af_set_manual_eval_flag.
AFAPI af_err af_get_manual_eval_flag(bool* flag);

/// The number of elements.
AFAPI af_err af_get_elements(dim_t* elems, af_array arr);

/// The element type.
AFAPI af_err af_get_type(af_dtype* type, af_array arr);

/// The four extents.
AFAPI af_err af_get_dims(dim_t* d0, dim_t* d1, dim_t* d2, dim_t* d3, af_array arr);

/// The number of axes up to the last one longer than 1: 1 for a single element, 0 for an empty array.
AFAPI af_err af_get_numdims(unsigned* result, af_array arr);

/// Whether there are no elements.
AFAPI af_err af_is_empty(bool* result, af_array arr);

/// Whether there is exactly one element.
AFAPI af_err af_is_scalar(bool* result, af_array arr);

/// Whether only axis 1 is longer than 1.
AFAPI af_err af_is_row(bool* result, af_array arr);

/// Whether only axis 0 is longer than 1.
AFAPI af_err af_is_column(bool* result, af_array arr);

/// Whether exactly one axis is longer than 1.
AFAPI af_err af_is_vector(bool* result, af_array arr);

/// Whether the type is c32 or c64.
AFAPI af_err af_is_complex(bool* result, af_array arr);

/// Whether the type is neither c32 nor c64.
AFAPI af_err af_is_real(bool* result, af_array arr);

/// Whether the type is f64 or c64.
AFAPI af_err af_is_double(bool* result, af_array arr);

/// Whether the type is f32 or c32.
AFAPI af_err af_is_single(bool* result, af_array arr);

/// Whether the type is f16.
AFAPI af_err af_is_half(bool* result, af_array arr);

/// Whether the type is f16, f32 or f64.
AFAPI af_err af_is_realfloating(bool* result, af_array arr);

/// Whether the type is f16, f32, f64, c32 or c64.
AFAPI af_err af_is_floating(bool* result, af_array arr);

/// Whether the type is a signed or unsigned integer, which b8 is not.
AFAPI af_err af_is_integer(bool* result, af_array arr);

/// Whether the type is b8.
AFAPI af_err af_is_bool(bool* result, af_array arr);

/// Whether the array is stored in a sparse format.
AFAPI af_err af_is_sparse(bool* result, af_array arr);

/// Copies the first element, in the array's own type, to `output_value`.
AFAPI af_err af_get_scalar(void* output_value, af_array arr);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
