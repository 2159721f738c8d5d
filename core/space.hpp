// Memory from one of Kokkos's memory spaces.
#pragma once

#include <Kokkos_Core.hpp>

#include "core/runtime.hpp"

namespace jfire {

/// A Kokkos for GPUs takes one when it starts, and aborts without one. In such a build the host's back end launches on
/// OpenMP itself until the device's has started Kokkos.
constexpr bool kHostNeedsKokkos = std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace>;

/// The same as start_kokkos(), on that GPU. -1 leaves the choice to Kokkos.
void start_kokkos(int gpu);

template <class Space, class Base>
class InSpace : public Base {
 public:
  using Base::Base;

  void* allocate(std::size_t bytes) override {
    this->start();
    try {
      return Space().allocate(kLabel, bytes);
    } catch (const std::exception&) {
      return nullptr;
    }
  }

  void free(void* pointer, std::size_t bytes) noexcept override {
    // Some versions fence here, which needs a running Kokkos and its threads. Without them the process is ending.
    if (Kokkos::is_initialized() && (this->is_host || !is_forked())) Space().deallocate(kLabel, pointer, bytes);
  }

 protected:
  ~InSpace() = default;

 private:
  static constexpr const char* kLabel = "jfire::buffer";
};

}  // namespace jfire
