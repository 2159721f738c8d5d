// One OpenCL device, with its context, its queue and its kernels.
#pragma once

#include <unordered_map>

#include "core/backend.hpp"
#include "interop/opencl/addresses.hpp"

namespace jfire::opencl {

/// What a device remembers of a pattern.
struct Entry {
  int uses = 0;
  Owned<cl_kernel> kernel;
  std::size_t most_threads = 0;  ///< In a work-group.
};

class Device final : public Backend {
 public:
  /// A null device stands for the lack of any. Without a context or a queue, it makes its own when it starts.
  explicit Device(cl_device_id device, cl_context context = nullptr, cl_command_queue queue = nullptr);

  cl_device_id const device;

  template <class T>
  T info(cl_device_info name) const {
    return ask<T>(CL(GetDeviceInfo), device, name);
  }
  cl_device_type type() const { return type_; }
  std::string platform_name() const;

  /// Whether it rounds as the host does, also in f32's division, roots and subnormal numbers.
  bool follows_ieee() const { return follows_ieee_; }

  bool has_context(cl_context context) const { return context == context_.get(); }
  cl_context context() { return start(), context_.get(); }
  cl_command_queue queue() { return start(), queue_.get(); }

  /// To be called after each launch.
  void launched();

  /// Waits for the queue, if there is one that this process can wait for.
  void drain() noexcept;

  /// Lets go of all that it holds. Its arrays can then only be released.
  void close();

  std::unordered_map<std::string, Entry> kernels;

  bool is_present() override { return device != nullptr; }
  void start() override;
  DeviceFacts facts() override;
  Index capacity() override;
  void* allocate(std::size_t bytes) override;
  void free(void* pointer, std::size_t) noexcept override { give_up_address(pointer); }
  void transfer(void* to, const void* from, Index bytes) override;
  Memory& pinned() override { return host_backend(); }
  void* name_at(char* address) override;
  char* address_of(void* name) override;
  std::pair<char*, bool> take_foreign(void* name, Index bytes, bool adopts) override;
  void free_foreign(void* pointer) noexcept override { give_up_address(pointer); }
  std::function<void()> mark() override;
  void wait() override;

 private:
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  cl_device_type type_ = 0;
  bool follows_ieee_ = false;
  Index capacity_ = 0;
  int in_flight_ = 0;
};

inline Device& active_device() { return static_cast<Device&>(*active_backend); }

/// The first that fits. A null context fits any.
Device* find_device(cl_device_id device, cl_context context);
void add_device(cl_device_id device, cl_context context, cl_command_queue queue);
void delete_device(Device& device);

/// Gives the host a way into the active device's buffers, for as long as it lives.
class HostAccess {
 public:
  HostAccess() = default;
  HostAccess(const HostAccess&) = delete;
  ~HostAccess();

  /// The host's pointer for an address, once `wait` has returned.
  char* map(const void* address);
  void wait() { device_.wait(); }

 private:
  Device& device_ = active_device();
  std::unordered_map<cl_mem, char*> mapped_;
};

}  // namespace jfire::opencl
