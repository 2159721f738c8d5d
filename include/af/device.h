/// @file
/// Devices and their memory.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Prints the library's version and its devices to standard output.
AFAPI af_err af_info(void);

/// Starts the library now instead of on first use.
AFAPI af_err af_init(void);

/// The text of af_info. Free it with af_free_host.
AFAPI af_err af_info_string(char** str, bool verbose);

/// Describes the active device. `d_name` and `d_toolkit` need room for 64 characters, the other two for 10.
AFAPI af_err af_device_info(char* d_name, char* d_platform, char* d_toolkit, char* d_compute);

/// The number of devices of the active back end.
AFAPI af_err af_get_device_count(int* num_of_devices);

/// Whether `device` computes in f64.
AFAPI af_err af_get_dbl_support(bool* available, int device);

/// Whether `device` computes in f16.
AFAPI af_err af_get_half_support(bool* available, int device);

/// Makes `device` the active one.
AFAPI af_err af_set_device(int device);

/// The active device.
AFAPI af_err af_get_device(int* device);

/// Waits for the work launched on `device`, or on the active device for -1. Pending expressions stay pending.
AFAPI af_err af_sync(int device);

/// The older form of af_alloc_device_v2. Free the memory with af_free_device.
AF_DEPRECATED("use af_alloc_device_v2")
AFAPI af_err af_alloc_device(void** ptr, dim_t bytes);

/// Frees memory from af_alloc_device.
AF_DEPRECATED("use af_free_device_v2")
AFAPI af_err af_free_device(void* ptr);

/// Takes `bytes` bytes from the active device's memory pool.
AFAPI af_err af_alloc_device_v2(void** ptr, dim_t bytes);

/// Returns memory from af_alloc_device_v2 to the pool.
AFAPI af_err af_free_device_v2(void* ptr);

/// Allocates host memory suited to transfers to and from the device.
AFAPI af_err af_alloc_pinned(void** ptr, dim_t bytes);

/// Frees memory from af_alloc_pinned.
AFAPI af_err af_free_pinned(void* ptr);

/// Allocates ordinary host memory.
AFAPI af_err af_alloc_host(void** ptr, dim_t bytes);

/// Frees memory from af_alloc_host, and the strings that the library allocates for the caller.
AFAPI af_err af_free_host(void* ptr);

/// Wraps device memory in an array without copying it. The library takes ownership of `data`.
AFAPI af_err af_device_array(af_array* arr, void* data, unsigned ndims, const dim_t* dims, af_dtype type);

/// The bytes and buffers that the pool holds (`alloc_`), and those of them in use (`lock_`).
AFAPI af_err af_device_mem_info(size_t* alloc_bytes, size_t* alloc_buffers, size_t* lock_bytes, size_t* lock_buffers);

/// Prints `msg` and the state of a device's pool. -1 names the active device.
AFAPI af_err af_print_mem_info(const char* msg, int device_id);

/// Frees the pool's unused buffers.
AFAPI af_err af_device_gc(void);

/// Sets the multiple to which allocations are rounded up.
AFAPI af_err af_set_mem_step_size(size_t step_bytes);

/// The multiple to which allocations are rounded up: 1024 bytes unless changed.
AFAPI af_err af_get_mem_step_size(size_t* step_bytes);

/// The older name of af_lock_array.
AF_DEPRECATED("use af_lock_array")
AFAPI af_err af_lock_device_ptr(af_array arr);

/// The older name of af_unlock_array.
AF_DEPRECATED("use af_unlock_array")
AFAPI af_err af_unlock_device_ptr(af_array arr);

/// Keeps the buffer of `arr` from being freed or reused until af_unlock_array.
AFAPI af_err af_lock_array(af_array arr);

/// Hands a locked buffer back to the library's management.
AFAPI af_err af_unlock_array(af_array arr);

/// Whether the caller has locked the buffer of `arr`.
AFAPI af_err af_is_locked_array(bool* res, af_array arr);

/// Gives `arr` a contiguous buffer of its own, locks it, and returns its device address.
AFAPI af_err af_get_device_ptr(void** ptr, af_array arr);

/// Names the folder for kernels compiled at run time. The environment variable AF_JIT_KERNEL_CACHE_DIRECTORY wins
/// unless `override_env` is non-zero.
AFAPI af_err af_set_kernel_cache_directory(const char* path, int override_env);

/// Copies that folder's name to `path`, which has room for `*length` characters. With a null `path`, sets `*length` to
/// the room needed.
AFAPI af_err af_get_kernel_cache_directory(size_t* length, char* path);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
