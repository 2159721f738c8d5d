// The caller's names for communicators, grids and the like.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "core/error.hpp"

namespace jfire::mpi {

/// No number is used twice, by any table.
inline void* next_handle() {
  static std::atomic<std::uintptr_t> last{std::uintptr_t{1} << 50};
  return reinterpret_cast<void*>(++last);
}

/// The live objects of one type. They are never destroyed at exit, when MPI may be gone.
template <class T>
class Handles {
 public:
  static void* add(std::shared_ptr<T> object) {
    const std::lock_guard lock(table().mutex_);
    return table().objects_.emplace(next_handle(), std::move(object)).first->first;
  }

  static std::shared_ptr<T> at(void* handle, const char* name) {
    const std::lock_guard lock(table().mutex_);
    const auto found = table().objects_.find(handle);
    require(found != table().objects_.end(), AF_ERR_ARG, name,
            handle ? " is not a live handle: it has been released, or never was one" : " is null");
    return found->second;
  }

  /// Null does nothing.
  static void remove(void* handle, const char* name) {
    if (!handle) return;
    const std::shared_ptr<T> dies_unlocked = at(handle, name);
    const std::lock_guard lock(table().mutex_);
    table().objects_.erase(handle);
  }

 private:
  static Handles& table() {
    static auto* const only = new Handles;
    return *only;
  }

  std::mutex mutex_;
  std::unordered_map<void*, std::shared_ptr<T>> objects_;
};

}  // namespace jfire::mpi
