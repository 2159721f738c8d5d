// A Kokkos Tools library that counts launches and allocations. Linking it makes Kokkos load it at start-up.
#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace jfire::test {

/// What Kokkos reported during some work.
struct Costs {
  int launches = 0;
  int openmp_launches = 0;
  int buffers = 0;         ///< Allocations by the library's pool.
  int64_t peak_bytes = 0;  ///< The most memory held beyond that at the start, under any label.
  std::set<std::string> kernel_labels;
};

/// The costs since the previous call.
Costs take_costs();

}  // namespace jfire::test
