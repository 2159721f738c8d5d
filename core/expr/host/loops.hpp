// The SIMD loops behind the instructions.
#pragma once

#include "core/expr/operations.hpp"

namespace jfire::host {

/// Loops round their counts up to as many as this many elements, so that no element takes a scalar path with other
/// rounding. Whatever they read or write has that much room.
constexpr int kPadding = 64;

struct Operand {
  const char* data;
  int mask;  ///< Of the element's number: all ones, or 0 where all elements are equal and only kPadding are stored.
};

using Loop = void (*)(void* out, const Operand& a, const Operand& b, const Operand& c, int count);

Loop find_loop(Op op, Type code, Type result);
Loop find_cast(Type from, Type to);

/// The elements that a loop over these types does at a time.
template <class... Types>
constexpr int block_of() {
  int narrowest = 8;
  ((narrowest = lesser<int>(narrowest, sizeof(Types))), ...);
  return kPadding / narrowest;
}

template <class T>
const T* block_at(const Operand& operand, int i) {
  return reinterpret_cast<const T*>(operand.data) + (i & operand.mask);
}

}  // namespace jfire::host
