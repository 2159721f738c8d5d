// The launch shapes of portable kernels: one call of a lambda for each index.
#pragma once

#include <Kokkos_Core.hpp>

#include "core/runtime.hpp"

namespace jfire {

/// Runs body(i) for each i in [0, count). `work` is the cost of one call, in bytes that take as long to move.
template <class Body>
void for_each(const char* label, Index count, Index work, const Body& body) {
  need_kokkos();
  using Device = Kokkos::DefaultExecutionSpace;
  if constexpr (!std::is_same_v<Device, Kokkos::DefaultHostExecutionSpace>) {
    if (on_device()) {
      active_backend->start();
      Kokkos::parallel_for(label, Kokkos::RangePolicy<Device, Kokkos::IndexType<Index>>(0, count), body);
      return;
    }
  }
  parallel_ranges(label, count, count * work, [&](Index begin, Index end) {
    const Body own = body;  // The compiler keeps a local's captures in registers.
    for (Index i = begin; i < end; ++i) own(i);
  });
}

template <class Body>
struct Unflattened {
  Body body;
  Index rows;
  KOKKOS_INLINE_FUNCTION void operator()(Index flat) const { body(flat % rows, flat / rows); }
};

/// Runs body(i, j) for each i in [0, rows) and j in [0, columns).
template <class Body>
void for_each(const char* label, Index rows, Index columns, Index work, const Body& body) {
  if (on_device()) return for_each(label, rows * columns, work, Unflattened<Body>{body, rows});
  parallel_ranges(label, rows * columns, rows * columns * work, [&](Index begin, Index end) {
    const Body own = body;
    for (Index j = begin / rows; j * rows < end; ++j) {
      const Index last = lesser(end - j * rows, rows);
      for (Index i = greater<Index>(begin - j * rows, 0); i < last; ++i) own(i, j);
    }
  });
}

}  // namespace jfire
