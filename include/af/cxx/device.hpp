/// @file
/// The functions of <af/device.h>, <af/backend.h> and <af/event.h>.
#pragma once

#include <af/cxx/util.hpp>

namespace jf {
namespace detail {

inline dim_t bytes_of(size_t elements, size_t width) {
  require(elements <= LLONG_MAX / width, AF_ERR_NO_MEM, "so many elements exceed any memory");
  return static_cast<dim_t>(elements) * static_cast<dim_t>(width);
}

}  // namespace detail
}  // namespace jf

namespace af {

inline void setBackend(Backend bknd) { jf::detail::check(af_set_backend(bknd)); }
inline unsigned getBackendCount() { return jf::detail::ask(af_get_backend_count); }
inline int getAvailableBackends() { return jf::detail::ask(af_get_available_backends); }
inline Backend getActiveBackend() { return jf::detail::ask(af_get_active_backend); }
inline Backend getBackendId(const array& in) { return jf::detail::ask(af_get_backend_id, in); }
inline int getDeviceId(const array& in) { return jf::detail::ask(af_get_device_id, in); }

inline void info() { jf::detail::check(af_info()); }
/// The text of `info`, to be freed with freeHost.
inline const char* infoString(bool verbose = false) { return jf::detail::ask(af_info_string, verbose); }
inline void deviceInfo(char* d_name, char* d_platform, char* d_toolkit, char* d_compute) {
  jf::detail::check(af_device_info(d_name, d_platform, d_toolkit, d_compute));
}
inline int getDeviceCount() { return jf::detail::ask(af_get_device_count); }
inline int getDevice() { return jf::detail::ask(af_get_device); }
inline void setDevice(int device) { jf::detail::check(af_set_device(device)); }
inline bool isDoubleAvailable(int device) { return jf::detail::ask(af_get_dbl_support, device); }
inline bool isHalfAvailable(int device) { return jf::detail::ask(af_get_half_support, device); }
inline void sync(int device = -1) { jf::detail::check(af_sync(device)); }

inline void* allocV2(size_t bytes) { return jf::detail::ask(af_alloc_device_v2, jf::detail::bytes_of(bytes, 1)); }
inline void freeV2(const void* ptr) { jf::detail::check(af_free_device_v2(const_cast<void*>(ptr))); }

inline void* pinned(size_t elements, dtype type) {
  return jf::detail::ask(af_alloc_pinned, jf::detail::bytes_of(elements, getSizeOf(type)));
}
template <class T>
T* pinned(size_t elements) {
  return static_cast<T*>(pinned(elements, jf::detail::type_of<T>()));
}
inline void freePinned(const void* ptr) { jf::detail::check(af_free_pinned(const_cast<void*>(ptr))); }

inline void* allocHost(size_t elements, dtype type) {
  return jf::detail::ask(af_alloc_host, jf::detail::bytes_of(elements, getSizeOf(type)));
}
template <class T>
T* allocHost(size_t elements) {
  return static_cast<T*>(allocHost(elements, jf::detail::type_of<T>()));
}
inline void freeHost(const void* ptr) { jf::detail::check(af_free_host(const_cast<void*>(ptr))); }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
AF_DEPRECATED("use allocV2")
inline void* alloc(size_t elements, dtype type) {
  return jf::detail::ask(af_alloc_device, jf::detail::bytes_of(elements, getSizeOf(type)));
}
template <class T>
AF_DEPRECATED("use allocV2")
T* alloc(size_t elements) {
  return static_cast<T*>(alloc(elements, jf::detail::type_of<T>()));
}
AF_DEPRECATED("use freeV2")
inline void free(const void* ptr) { jf::detail::check(af_free_device(const_cast<void*>(ptr))); }
#pragma GCC diagnostic pop

inline void deviceMemInfo(size_t* alloc_bytes, size_t* alloc_buffers, size_t* lock_bytes, size_t* lock_buffers) {
  jf::detail::check(af_device_mem_info(alloc_bytes, alloc_buffers, lock_bytes, lock_buffers));
}
inline void printMemInfo(const char* msg = nullptr, int device_id = -1) {
  jf::detail::check(af_print_mem_info(msg, device_id));
}
inline void deviceGC() { jf::detail::check(af_device_gc()); }
inline void setMemStepSize(size_t size) { jf::detail::check(af_set_mem_step_size(size)); }
inline size_t getMemStepSize() { return jf::detail::ask(af_get_mem_step_size); }

/// Owns a mark in a device's work.
class event {
 public:
  event() : handle_(jf::detail::ask(af_create_event)) {}
  /// Takes over a handle.
  event(af_event e) : handle_(e) {}
  event(event&& other) noexcept : handle_(other.handle_) { other.handle_ = nullptr; }
  event& operator=(event&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~event() {
    if (handle_) af_delete_event(handle_);
  }

  af_event get() const { return handle_; }
  void mark() { jf::detail::check(af_mark_event(handle_)); }
  void enqueue() { jf::detail::check(af_enqueue_wait_event(handle_)); }
  void block() const { jf::detail::check(af_block_event(handle_)); }

 private:
  af_event handle_;
};

}  // namespace af
