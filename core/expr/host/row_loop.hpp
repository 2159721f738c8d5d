// The loop of a row of the operation table.
#pragma once

#include "core/expr/host/libmvec.hpp"
#include "core/expr/host/loops.hpp"
#include "core/simd.hpp"

namespace jfire::host {

/// Rows of this cost or more are functions, whose last bit is not promised.
constexpr int kFunctionCost = 12;

template <class Row, class T>
struct RowLoop {
  template <int>
  static void run(void* out, const Operand& first, const Operand& second, const Operand&, int count) {
    using Result = decltype(Row::apply(T{}, T{}));
    // Cheap operations save on the loop, and costly ones on the padding.
    constexpr int block = Row::kCost <= 4 ? kPadding : 16;
    Blocks<T, block> left(first), right(second);
    for (auto *result = static_cast<Result*>(out), *end = result + count; result < end; result += block) {
      const T* a = left.next();
      const T* b = right.next();
      for_lanes<block>([&](int j) { result[j] = Row::apply(a[j], b[j]); });
    }
  }
};

/// The loop of a function, or of another row. Null for a row of the other kind, or a type that it is not compiled for.
template <bool Functions>
Loop find_row(Op op, Type type) {
  Loop loop = nullptr;
  visit_row(op, type, [&](auto row, auto tag) {
    if constexpr ((row.kCost >= kFunctionCost) == Functions) {
      loop = vectorised<RowLoop<decltype(row), typename decltype(tag)::type>>();
    }
  });
  return loop;
}

extern template Loop find_row<true>(Op op, Type type);

}  // namespace jfire::host
