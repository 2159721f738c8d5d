// Back ends: where arrays live, and so where their kernels run.
#pragma once

#include <af/defines.h>

#include <functional>
#include <string>
#include <utility>

#include "core/pool.hpp"

namespace jfire {

class Evaluator;
namespace linalg {
class Vendor;
}

/// Thrown where a call needs code that its device lacks. The call then runs on the host, with copies of its arrays.
struct HostOnly {};

struct DeviceFacts {
  std::string name, toolkit, compute;
  std::string details;  ///< The rest of its line in af_info.
};

/// One device of a back end. They are never destroyed, since arrays may be released at exit.
class Backend : public Memory {
 public:
  explicit Backend(af_backend id) : Memory(id == AF_BACKEND_CPU || id == JF_BACKEND_SERIAL), id(id) {}

  const af_backend id;
  int number = 0;  ///< Among the back end's devices; -1 once the caller has deleted it.
  bool has_doubles = true;

  // A device that Kokkos does not drive brings these, and runs no other kernels.
  const Evaluator* own_evaluator = nullptr;
  const linalg::Vendor* own_vendor = nullptr;

  static const char* name_of(af_backend id) {
    constexpr const char* names[] = {"CPU", "CUDA", "OpenCL", "oneAPI", "Serial", "HIP"};
    return names[__builtin_ctz(id)];
  }
  const char* name() const { return name_of(id); }

  /// Whether the machine has the device, and its driver.
  virtual bool is_present() = 0;
  virtual DeviceFacts facts() = 0;
  /// The platform's own number for the device.
  virtual int native_id() { return 0; }

  /// Copies from the host's memory to this one's, or back, after the work launched so far. Waits for the copy.
  virtual void transfer(void* to, const void* from, Index bytes) = 0;
  /// Host memory that suits transfers.
  virtual Memory& pinned() = 0;

  // The caller's name for memory is its address, except on OpenCL, where it is a cl_mem.
  virtual void* name_at(char* address) { return address; }
  /// A name that it does not know comes back as it is.
  virtual char* address_of(void* name) { return static_cast<char*>(name); }
  /// The address of memory that is not the pool's, and whether that has to go to `free_foreign`.
  virtual std::pair<char*, bool> take_foreign(void* name, Index /*bytes*/, bool adopts) {
    return {static_cast<char*>(name), adopts};
  }
  /// Frees memory that the caller got from the platform's own allocator.
  virtual void free_foreign(void* pointer) noexcept = 0;

  /// A function that waits for the work launched before this call.
  virtual std::function<void()> mark() = 0;
  virtual void wait() = 0;

 protected:
  ~Backend() = default;
};

Backend& host_backend();
Backend& serial_backend();

/// The back end of Kokkos's device; null in a build without one.
Backend* device_backend();

/// The back end of the call that holds the library's lock.
inline Backend* active_backend = nullptr;

/// Whether this call's arrays live in memory that only kernels may touch.
inline bool on_device() { return !active_backend->is_host; }

/// Begins work that needs Kokkos's kernels, or the libraries of its device.
inline void need_kokkos() {
  if (active_backend->own_evaluator) throw HostOnly{};
}

/// Makes another back end the active one for a while.
class Visit {
 public:
  explicit Visit(Backend& backend) : home_(std::exchange(active_backend, &backend)) {}
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit() { active_backend = home_; }

 private:
  Backend* home_;
};

}  // namespace jfire
