// The life cycle of Kokkos, the library's lock, and launches on the host.
#pragma once

#include <mutex>
#include <string>
#include <utility>

#include "core/backend.hpp"

namespace jfire {

/// A callable that is borrowed for the length of a call.
template <class Signature>
class FunctionRef;

template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class F>
  FunctionRef(const F& f)
      : object_(&f), call_([](const void* object, Args... args) -> Result {
          return (*static_cast<const F*>(object))(static_cast<Args>(args)...);
        }) {}
  Result operator()(Args... args) const { return call_(object_, static_cast<Args>(args)...); }

 private:
  const void* object_;
  Result (*call_)(const void*, Args...);
};

/// Held by every entry point. It guards graphs, buffers and the pool; kernels touch none of their bookkeeping.
std::mutex& library_lock();

/// Starts Kokkos unless it runs already. Fails once it has been finalized.
void start_kokkos();

/// Starts what launches on the host need.
void start_runtime();

/// The number of threads that a large launch from this thread would use.
int thread_count();

/// Sets that number for all threads. 0 stands for OpenMP's, or for Kokkos's once that runs.
void set_thread_count(int count);

/// While it lives, and `applies`, launches from this thread use no others.
class OneThread {
 public:
  explicit OneThread(bool applies) : outer_(std::exchange(active, applies)) {}
  OneThread(const OneThread&) = delete;
  ~OneThread() { active = outer_; }

  static inline thread_local bool active = false;

 private:
  bool outer_;
};

/// Whether this process was forked from one that ran Kokkos, whose threads and device it lacks.
bool is_forked();

/// Names the Kokkos version, and a back end's execution space.
std::string runtime_description(af_backend id);

/// What JFIRE_KERNELS asks for.
enum class Kernels { usual, portable, compiled };
Kernels kernel_setting();

/// Whether to run the kernels that a GPU runs, rather than their host variants.
inline bool portable_kernels() { return kernel_setting() == Kernels::portable || on_device(); }

/// The size of the largest cache. Outputs beyond it are better written past the caches.
Index cache_bytes();

/// Runs body(begin, end) on contiguous parts of [0, count), as one Kokkos kernel. `work` is the whole job's cost, in
/// bytes that take as long to move; it decides between Serial and OpenMP. The body may throw.
void parallel_ranges(const char* label, Index count, Index work, FunctionRef<void(Index, Index)> body);

}  // namespace jfire
