// The SIMD loops of scans.
#pragma once

#include "core/expr/operations.hpp"

namespace jfire::host {

/// `heads` is null, or marks where a fold begins anew.
struct Scanner {
  /// Scans `slabs` matrices of `rows` rows of `width`, down the rows, perhaps in place. Each head spreads down its
  /// column.
  void (*prefix)(void* out, const void* in, std::uint8_t* heads, Index width, Index rows, Index slabs);
  /// Folds a row of carries into each row, perhaps in place, but for elements with heads.
  void (*carry)(void* out, const void* in, const std::uint8_t* heads, const void* carries, Index width, Index rows);
};

/// For sums and products in u32, u64, f64 or c64, and for extrema in any type of 32 bits or more.
Scanner find_scanner(Op op, Type type);

}  // namespace jfire::host
