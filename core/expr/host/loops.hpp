// The SIMD loops behind the instructions.
#pragma once

#include <utility>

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

/// The loop of second(first(a, b), c), or if `swapped` of second(c, first(a, b)). Null if there is none.
Loop find_pair(Op first, Op second, bool swapped, Type type);

/// The blocks of an operand, one after another.
template <class T, int Block>
class Blocks {
 public:
  explicit Blocks(const Operand& operand)
      : next_(reinterpret_cast<const T*>(operand.data)), step_(Block & operand.mask) {}
  const T* next() { return std::exchange(next_, next_ + step_); }

 private:
  const T* next_;
  Index step_;
};

}  // namespace jfire::host
