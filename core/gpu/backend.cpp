#include <memory>

#include "core/error.hpp"
#include "core/gpu/gpu.hpp"
#include "core/kokkos_compat.hpp"
#include "core/node.hpp"
#include "core/space.hpp"

namespace jfire {
namespace {

using gpu::check;
using Device = Kokkos::DefaultExecutionSpace;

#ifdef JFIRE_HIP
using PinnedSpace = compat::HIPHostPinnedSpace;
using Properties = hipDeviceProp_t;
constexpr af_backend kId = JF_BACKEND_HIP;
constexpr int kMajor = HIP_VERSION_MAJOR, kMinor = HIP_VERSION_MINOR;
constexpr hipError_t kOutOfMemory = hipErrorOutOfMemory;
#else
using PinnedSpace = Kokkos::CudaHostPinnedSpace;
using Properties = cudaDeviceProp;
constexpr af_backend kId = AF_BACKEND_CUDA;
constexpr int kMajor = CUDART_VERSION / 1000, kMinor = CUDART_VERSION % 1000 / 10;
constexpr cudaError_t kOutOfMemory = cudaErrorMemoryAllocation;
#endif

int device_count() {
  static const int found = [] {
    start_runtime();
    int count = 0;
    return GPU(GetDeviceCount)(&count) == GPU(Success) ? count : 0;
  }();
  return found;
}

class Pinned final : public InSpace<PinnedSpace, Memory> {
 public:
  Pinned() : InSpace(false) {}
  void start() override { device_backend()->start(); }
  Index capacity() override { return host_backend().capacity(); }
};

class Gpu final : public InSpace<Device::memory_space, Backend> {
 public:
  Gpu() : InSpace(kId) {}

  bool is_present() override { return device_count() > 0; }

  void start() override {
    require(is_present(), AF_ERR_DRIVER, "there is no ", name(), " device, or no driver for it");
    require(!is_forked(), AF_ERR_RUNTIME, name(), " does not work in a forked child of a process that has used it");
    const bool is_ours = !Kokkos::is_initialized();
    start_kokkos(is_ours ? gpu_of_rank(device_count()) : -1);
    if (device < 0) {
      const Device space;
      check(GPU(GetDeviceProperties)(&properties, space.GPU(_device)()), "reading the device's properties");
      stream = space.GPU(_stream)();
      device = space.GPU(_device)();
    }
    check(GPU(SetDevice)(device), "choosing the device");
    if (is_ours && local_rank().is_crowded()) {
      check(GPU(SetDeviceFlags)(GPU(DeviceScheduleBlockingSync)), "making waits for the device sleep");
    }
  }

  Index capacity() override {
    if (device < 0) start();
    return static_cast<Index>(properties.totalGlobalMem);
  }

  DeviceFacts facts() override {
    start();
    const std::string toolkit = name() + (' ' + std::to_string(kMajor)) + '.' + std::to_string(kMinor);
    const std::string compute = std::to_string(properties.major) + '.' + std::to_string(properties.minor);
    return {properties.name, toolkit, compute, runtime_description(id) + ", " + toolkit + ", compute " + compute};
  }

  int native_id() override { return gpu::native_device(); }

  void transfer(void* to, const void* from, Index bytes) override {
    check(GPU(MemcpyAsync)(to, from, bytes, GPU(MemcpyDefault), gpu::stream()), "copying to or from the device");
    wait();
  }

  Memory& pinned() override { return pinned_; }
  void free_foreign(void* pointer) noexcept override {
    if (!is_forked() && GPU(Free)(pointer) != GPU(Success)) gpu::forget_error();
  }

  std::function<void()> mark() override {
    start();
    GPU(Event_t) created = nullptr;
    const unsigned sleeps = local_rank().is_crowded() ? GPU(EventBlockingSync) : 0;
    check(GPU(EventCreateWithFlags)(&created, GPU(EventDisableTiming) | sleeps), "creating an event");
    const std::shared_ptr<std::remove_pointer_t<GPU(Event_t)>> event(created, GPU(EventDestroy));
    check(GPU(EventRecord)(created, stream), "recording an event");
    return [event] { check(GPU(EventSynchronize)(event.get()), "waiting for an event"); };
  }

  void wait() override { check(GPU(StreamSynchronize)(gpu::stream()), "waiting for the device"); }

  int device = -1;
  GPU(Stream_t) stream = nullptr;
  Properties properties{};

 private:
  Pinned pinned_;
};

Gpu& instance() {
  static auto* const backend = new Gpu;
  return *backend;
}

}  // namespace

Backend* device_backend() { return &instance(); }

GPU(Stream_t) gpu::stream() {
  instance().start();
  return instance().stream;
}

int gpu::native_device() {
  instance().start();
  return instance().device;
}

int gpu::architecture() {
  instance().start();
  return 10 * instance().properties.major + instance().properties.minor;
}

gpu::Launch::Launch(const char* label) {
  if (!Kokkos::Tools::profileLibraryLoaded()) return;
  Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(Device()), &number_);
}

gpu::Launch::~Launch() {
  if (Kokkos::Tools::profileLibraryLoaded()) Kokkos::Tools::endParallelFor(number_);
}

void gpu::check(GPU(Error_t) status, const char* what) {
  if (status == GPU(Success)) return;
  forget_error();
  fail(status == kOutOfMemory ? AF_ERR_NO_MEM : AF_ERR_RUNTIME, what, ": ", GPU(GetErrorString)(status));
}

}  // namespace jfire
