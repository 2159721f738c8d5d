#include <memory>

#include "core/cuda/cuda.hpp"
#include "core/error.hpp"
#include "core/space.hpp"

namespace jfire {
namespace {

using cuda::check;

class Pinned final : public InSpace<Kokkos::CudaHostPinnedSpace, Memory> {
 public:
  Pinned() : InSpace(false) {}
  void start() override { device_backend()->start(); }
  Index capacity() override { return host_backend().capacity(); }
};

class Cuda final : public InSpace<Kokkos::CudaSpace, Backend> {
 public:
  Cuda() : InSpace(AF_BACKEND_CUDA) {}

  bool is_present() override {
    static const bool found = [] {
      start_runtime();
      int count = 0;
      return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
    }();
    return found;
  }

  void start() override {
    require(is_present(), AF_ERR_DRIVER, "there is no CUDA device, or no driver for it");
    require(!is_forked(), AF_ERR_RUNTIME, "CUDA does not work in a forked child of a process that has used it");
    start_kokkos();
    if (device < 0) {
      const Kokkos::Cuda space;
      check(cudaGetDeviceProperties(&properties, space.cuda_device()), "reading the device's properties");
      stream = space.cuda_stream();
      device = space.cuda_device();
    }
    check(cudaSetDevice(device), "choosing the device");
  }

  Index capacity() override {
    if (device < 0) start();
    return static_cast<Index>(properties.totalGlobalMem);
  }

  DeviceFacts facts() override {
    start();
    const std::string toolkit =
        "CUDA " + std::to_string(CUDART_VERSION / 1000) + '.' + std::to_string(CUDART_VERSION % 1000 / 10);
    const std::string compute = std::to_string(properties.major) + '.' + std::to_string(properties.minor);
    return {properties.name, toolkit, compute, runtime_description(id) + ", " + toolkit + ", compute " + compute};
  }

  int native_id() override { return cuda::native_device(); }

  void transfer(void* to, const void* from, Index bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cuda::stream()), "copying to or from the device");
    wait();
  }

  Memory& pinned() override { return pinned_; }
  void free_foreign(void* pointer) noexcept override {
    if (!is_forked() && cudaFree(pointer) != cudaSuccess) cudaGetLastError();
  }

  std::function<void()> mark() override {
    start();
    cudaEvent_t created = nullptr;
    check(cudaEventCreateWithFlags(&created, cudaEventDisableTiming), "creating an event");
    const std::shared_ptr<CUevent_st> event(created, cudaEventDestroy);
    check(cudaEventRecord(created, stream), "recording an event");
    return [event] { check(cudaEventSynchronize(event.get()), "waiting for an event"); };
  }

  void wait() override { check(cudaStreamSynchronize(cuda::stream()), "waiting for the device"); }

  int device = -1;
  cudaStream_t stream = nullptr;
  cudaDeviceProp properties{};

 private:
  Pinned pinned_;
};

Cuda& instance() {
  static auto* const backend = new Cuda;
  return *backend;
}

}  // namespace

Backend* device_backend() { return &instance(); }

cudaStream_t cuda::stream() {
  instance().start();
  return instance().stream;
}

int cuda::native_device() {
  instance().start();
  return instance().device;
}

int cuda::architecture() {
  instance().start();
  return 10 * instance().properties.major + instance().properties.minor;
}

cuda::Launch::Launch(const char* label) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return;
  Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(Kokkos::Cuda()), &number_);
}

cuda::Launch::~Launch() {
  if (Kokkos::Tools::profileLibraryLoaded()) Kokkos::Tools::endParallelFor(number_);
}

void cuda::check(cudaError_t status, const char* what) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or the next launch would report it again.
  fail(status == cudaErrorMemoryAllocation ? AF_ERR_NO_MEM : AF_ERR_RUNTIME, what, ": ", cudaGetErrorString(status));
}

}  // namespace jfire
