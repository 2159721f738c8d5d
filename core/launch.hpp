// The launch shape of portable kernels: one call of a lambda for each index.
#pragma once

#include <Kokkos_Core.hpp>

#include "core/runtime.hpp"

namespace jfire {

/// Runs body(i) for each i in [0, count). `work` is the cost of one call, in bytes that take as long to move.
template <class Body>
void for_each(const char* label, Index count, Index work, const Body& body) {
  using Device = Kokkos::DefaultExecutionSpace;
  if constexpr (!std::is_same_v<Device, Kokkos::DefaultHostExecutionSpace>) {
    if (arrays_on_device) {
      Kokkos::parallel_for(label, Kokkos::RangePolicy<Device, Kokkos::IndexType<Index>>(0, count), body);
      return;
    }
  }
  parallel_ranges(label, count, count * work, [&](Index begin, Index end) {
    for (Index i = begin; i < end; ++i) body(i);
  });
}

}  // namespace jfire
