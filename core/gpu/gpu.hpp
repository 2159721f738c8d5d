// What code that calls CUDA or HIP needs. Their runtimes differ in little but the prefix of each name.
#pragma once

#ifdef JFIRE_HIP
#include <hip/hip_runtime_api.h>
#define GPU(name) hip##name
#else
#include <cuda_runtime_api.h>
#define GPU(name) cuda##name
#endif

#include <cstdint>

namespace jfire::gpu {

/// The one stream of all work, which is that of Kokkos's default instance. Makes its device this thread's.
GPU(Stream_t) stream();

/// The runtime's number for the device.
int native_device();

/// The device's compute capability, such as 90.
int architecture();

/// Tells Kokkos Tools of work that is launched, past Kokkos, while this lives.
class Launch {
 public:
  explicit Launch(const char* label);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

 private:
  std::uint64_t number_ = 0;
};

/// Fails unless the status is success.
void check(GPU(Error_t) status, const char* what);

/// Keeps the next launch from reporting an earlier error.
inline void forget_error() { static_cast<void>(GPU(GetLastError)()); }

}  // namespace jfire::gpu
