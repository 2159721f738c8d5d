// <af/cuda.h>.
#include "core/cuda/cuda.hpp"

#include <af/cuda.h>

#include "capi/guard.hpp"
#include "linalg/cuda/libraries.hpp"

using namespace jfire;
using namespace jfire::capi;

af_err afcu_get_stream(cudaStream_t* stream, int id) {
  return answer(stream, [&] { return device_of(id), cuda::stream(); });
}

af_err afcu_get_native_id(int* nativeid, int id) {
  return answer(nativeid, [&] { return device_of(id), cuda::native_device(); });
}

af_err afcu_set_native_id(int nativeid) {
  return guard([&] {
    require(nativeid == cuda::native_device(), AF_ERR_ARG, "this process runs on CUDA device ", cuda::native_device(),
            ", not ", nativeid);
  });
}

af_err afcu_cublasSetMathMode(cublasMath_t mode) {
  return guard([&] {
    require(cublasSetMathMode(cuda::blas(), mode) == CUBLAS_STATUS_SUCCESS, AF_ERR_ARG, "mode is ", number_of(mode),
            ", not a math mode of cuBLAS");
  });
}
