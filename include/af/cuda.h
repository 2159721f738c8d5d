/// @file
/// Sharing the CUDA back end's device and stream. Only a CUDA build has these functions.
///
/// Outside nvcc, define AF_DEFINE_CUDA_TYPES to do without CUDA's headers.
#pragma once

#include <af/defines.h>

#if defined(AF_DEFINE_CUDA_TYPES) && !defined(__NVCC__)
typedef struct CUstream_st* cudaStream_t;
typedef enum { CUBLAS_DEFAULT_MATH = 0, CUBLAS_TENSOR_OP_MATH = 1 } cublasMath_t;
#else
#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/// The stream on which the library launches all work of device `id`.
AFAPI af_err afcu_get_stream(cudaStream_t* stream, int id);

/// CUDA's number for device `id`.
AFAPI af_err afcu_get_native_id(int* nativeid, int id);

/// As af_set_device, with CUDA's number for the device.
AFAPI af_err afcu_set_native_id(int nativeid);

/// Sets cuBLAS's math mode for later products. The default keeps full precision; others allow TF32.
AFAPI af_err afcu_cublasSetMathMode(cublasMath_t mode);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>

namespace afcu {

inline cudaStream_t getStream(int id) { return jf::detail::ask(afcu_get_stream, id); }
inline int getNativeId(int id) { return jf::detail::ask(afcu_get_native_id, id); }
inline void setNativeId(int nativeId) { jf::detail::check(afcu_set_native_id(nativeId)); }

}  // namespace afcu
#endif
