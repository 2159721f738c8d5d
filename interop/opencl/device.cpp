#include "interop/opencl/device.hpp"

#include <tuple>

#include "core/error.hpp"
#include "interop/opencl/blas.hpp"
#include "interop/opencl/evaluator.hpp"
#include "interop/opencl/vendor.hpp"

namespace jfire::opencl {
namespace {

constexpr int kMostInFlight = 1024;  // A queue takes any number of commands, and memory for each.

}  // namespace

Device::Device(cl_device_id device, cl_context context, cl_command_queue queue)
    : Backend(AF_BACKEND_OPENCL), device(device) {
  own_evaluator = &evaluator();
  own_vendor = &vendor();
  if (!device) return;
  type_ = info<cl_device_type>(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
  capacity_ = static_cast<Index>(info<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE));
  has_doubles = info<std::string>(CL_DEVICE_EXTENSIONS).find("cl_khr_fp64") != std::string::npos;
  constexpr cl_device_fp_config kIeee = CL_FP_DENORM | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  follows_ieee_ = (info<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & kIeee) == kIeee;
  if (context) check(CL(RetainContext)(context), "keeping the context");
  context_.reset(context);
  if (queue) check(CL(RetainCommandQueue)(queue), "keeping the queue");
  queue_.reset(queue);
}

std::string Device::platform_name() const {
  return ask<std::string>(CL(GetPlatformInfo), info<cl_platform_id>(CL_DEVICE_PLATFORM), CL_PLATFORM_NAME);
}

void Device::start() {
  require(is_present(), AF_ERR_DRIVER, "there is no OpenCL device, or no driver for it");
  require(!lacks_drivers(), AF_ERR_RUNTIME, "OpenCL does not work in a forked child of a process that has used it");
  if (queue_) return;
  require(number >= 0, AF_ERR_DEVICE, "the device has been deleted");
  if (!context_) context_.reset(create("making a context", CL(CreateContext), nullptr, 1, &device, nullptr, nullptr));
  queue_.reset(create("making a queue", CL(CreateCommandQueue), context_.get(), device, 0));
}

Index Device::capacity() {
  if (!is_present()) start();
  return capacity_;
}

DeviceFacts Device::facts() {
  if (!is_present()) start();
  const auto version = info<std::string>(CL_DEVICE_VERSION);  // OpenCL <major.minor> <anything>
  const std::string toolkit = version.substr(0, version.find(' ', sizeof "OpenCL"));
  const char* kind = type_ == CL_DEVICE_TYPE_CPU ? "CPU" : type_ == CL_DEVICE_TYPE_GPU ? "GPU" : "accelerator";
  return {info<std::string>(CL_DEVICE_NAME), platform_name(), toolkit.substr(toolkit.find(' ') + 1),
          kind + (", " + platform_name()) + ", " + toolkit + (has_doubles ? "" : ", no f64")};
}

void* Device::allocate(std::size_t bytes) {
  Owned<cl_mem> memory(CL(CreateBuffer)(context(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
  if (!memory) return nullptr;
  char* const address = take_address(memory.get(), static_cast<Index>(bytes));
  return std::ignore = memory.release(), address;
}

void Device::transfer(void* to, const void* from, Index bytes) {
  if (is_address(to)) {
    const Location place = locate(to);
    check(CL(EnqueueWriteBuffer)(queue(), place.memory, CL_TRUE, place.offset, bytes, from, 0, nullptr, nullptr),
          "copying to the device");
  } else {
    const Location place = locate(from);
    check(CL(EnqueueReadBuffer)(queue(), place.memory, CL_TRUE, place.offset, bytes, to, 0, nullptr, nullptr),
          "copying from the device");
    in_flight_ = 0;
  }
}

void* Device::name_at(char* address) {
  const Location place = locate(address);
  require(place.offset == 0, AF_ERR_ARG, "the array begins inside a locked buffer, where no cl_mem points");
  return place.memory;
}

char* Device::address_of(void* name) {
  char* const address = find_address(static_cast<cl_mem>(name));
  return address ? address : static_cast<char*>(name);
}

std::pair<char*, bool> Device::take_foreign(void* name, Index bytes, bool adopts) {
  auto* const memory = static_cast<cl_mem>(name);
  require(ask<cl_context>(CL(GetMemObjectInfo), memory, CL_MEM_CONTEXT) == context(), AF_ERR_ARG,
          "the cl_mem belongs to another context than the active device's");
  const auto size = static_cast<Index>(ask<std::size_t>(CL(GetMemObjectInfo), memory, CL_MEM_SIZE));
  require(bytes <= size, AF_ERR_SIZE, "the cl_mem has ", size, " bytes, not ", bytes);
  if (char* known = find_address(memory); known && !adopts) return {known, false};  // So that overlaps show.
  char* const address = take_address(memory, size);
  if (!adopts) CL(RetainMemObject)(memory);
  return {address, true};
}

std::function<void()> Device::mark() {
  cl_event created = nullptr;
  check(CL(EnqueueMarkerWithWaitList)(queue(), 0, nullptr, &created), "marking an event");
  const std::shared_ptr<_cl_event> event(created, Release());
  check(CL(Flush)(queue()), "starting the queue's work");
  return [event] {
    cl_event awaited = event.get();
    check(CL(WaitForEvents)(1, &awaited), "waiting for an event");
  };
}

void Device::wait() {
  if (number >= 0) check(CL(Finish)(queue()), "waiting for the device");
  in_flight_ = 0;
}

void Device::launched() {
  if (++in_flight_ >= kMostInFlight) wait();
}

void Device::drain() noexcept {
  if (queue_ && !lacks_drivers()) CL(Finish)(queue_.get());
}

void Device::close() {
  drain();
  number = -1;
  pool.stop_caching();
  kernels.clear();
  forget_blas_kernels();
  queue_.reset();
  context_.reset();
}

char* HostAccess::map(const void* address) {
  const Location place = locate(address);
  char*& start = mapped_[place.memory];
  if (!start) {
    start = static_cast<char*>(create("mapping a buffer", CL(EnqueueMapBuffer), device_.queue(), place.memory, CL_FALSE,
                                      CL_MAP_READ | CL_MAP_WRITE, 0, place.size, 0, nullptr, nullptr));
  }
  return start + place.offset;
}

HostAccess::~HostAccess() {
  for (const auto& [memory, start] : mapped_) {
    if (start) CL(EnqueueUnmapMemObject)(device_.queue(), memory, start, 0, nullptr, nullptr);
  }
}

}  // namespace jfire::opencl
