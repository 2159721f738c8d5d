// Every difference between Kokkos 3.4 and later versions.
#pragma once

#include <Kokkos_Core.hpp>

namespace jfire::compat {

#if KOKKOS_VERSION < 30700

inline void initialize(int gpu) {
  Kokkos::InitArguments arguments;
  arguments.device_id = gpu;
  arguments.disable_warnings = true;
  Kokkos::initialize(arguments);
}

inline bool is_finalized() { return false; }

#else

inline void initialize(int gpu) {
  Kokkos::InitializationSettings settings;
  if (gpu >= 0) settings.set_device_id(gpu);
  Kokkos::initialize(settings.set_disable_warnings(true));
}

inline bool is_finalized() { return Kokkos::is_finalized(); }

#endif

#if defined(KOKKOS_ENABLE_HIP) && KOKKOS_VERSION < 40000
using Kokkos::Experimental::HIPHostPinnedSpace;
#elif defined(KOKKOS_ENABLE_HIP)
using Kokkos::HIPHostPinnedSpace;
#endif

#if defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION < 30700

/// Only the thread that started Kokkos knows its OpenMP instance. This lends the instance to other threads.
class OpenMPInstance {
 public:
  void remember() { instance_ = Kokkos::Impl::t_openmp_instance; }

  /// Whether this thread can now launch on OpenMP.
  bool enter() const {
    if (instance_) Kokkos::Impl::t_openmp_instance = instance_;
    return Kokkos::Impl::t_openmp_instance != nullptr;
  }

 private:
  Kokkos::Impl::OpenMPExec* instance_ = nullptr;
};

#else

class OpenMPInstance {
 public:
  void remember() {}
  bool enter() const { return true; }
};

#endif

}  // namespace jfire::compat
