// What a back end must do to run programs. Memory appears only as the addresses of buffers, which the code above this
// interface never follows.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// One stage of a reduction: each lane of the program's values becomes `parts` values.
struct Reduction {
  Op op;  ///< add, mul, min or max.
  Lanes lanes;
  Index parts;
  Type accumulator;
  Type result;
  void* out;  ///< Contiguous, with the extents inner, parts and outer.
};

/// Running folds along each lane of the program's values, in their own type. If the program has a second output, a
/// fold begins anew wherever that is true.
struct Scan {
  Op op;
  Lanes lanes;
  Type result;
  void* out;  ///< Contiguous.
};

/// No part of a reduction is longer, so sums of 16-bit numbers fit 32 bits.
constexpr Index kLongestPart = 1 << 16;

/// The type in which one stage accumulates values of `type`.
constexpr Type accumulator_of(Op op, Type type) {
  if (op == Op::min || op == Op::max) return type;
  if (is_floating(type)) return promote(type, f64);
  if (op == Op::add && width_of(type) < 4) return is_in(type, kSigned) ? s32 : u32;
  return is_in(type, kSigned) ? s64 : u64;
}

/// The value that changes no other under `op`. Extrema ignore NaN.
template <Op op, class T>
JFIRE_HD T identity() {
  if constexpr (op == Op::add || op == Op::mul) {
    return convert<T>(op == Op::add ? 0 : 1);
  } else if constexpr (std::is_integral_v<T>) {
    return op == Op::min ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  } else {
    return convert<T>(std::numeric_limits<float>::quiet_NaN());
  }
}

/// Calls `f` with add, mul, min or max as a compile-time constant.
template <class F>
decltype(auto) visit_fold(Op op, F&& f) {
  if (op == Op::add) return f(std::integral_constant<Op, Op::add>{});
  if (op == Op::mul) return f(std::integral_constant<Op, Op::mul>{});
  if (op == Op::min) return f(std::integral_constant<Op, Op::min>{});
  return f(std::integral_constant<Op, Op::max>{});
}

class Evaluator {
 public:
  /// Writes each of the program's outputs. Where an output's mapping repeats an element, the last value stays.
  virtual void store(const Program& program) const = 0;

  /// Into how many parts a stage should cut each lane. It depends on nothing else, so neither do the results.
  virtual Index parts(const Lanes& lanes) const = 0;
  virtual void reduce(const Program& program, const Reduction& reduction) const = 0;

  virtual void scan(const Program& program, const Scan& scan) const = 0;

  /// Whether programs may hold this operation. Calls that need another go through the host.
  virtual bool has(Op /*op*/, Type /*code*/, Type /*result*/) const { return true; }

  /// One operation on three constants, with the very value that a program would give.
  virtual Scalar apply(Op op, Type code, Type result, const Scalar* operands) const = 0;

 protected:
  ~Evaluator() = default;
};

/// Runs each instruction as a SIMD loop over a tile of elements.
const Evaluator& host_evaluator();

/// Runs the whole program for each element, as a GPU does.
const Evaluator& portable_evaluator();

namespace portable {

/// For each flat position, adds the program's second output, u32 or u64, to totals[first output]. The totals move on by
/// `extent` after each `length` positions.
void tally(const Program& program, void* totals, Index length, Index extent);

/// The program's second output where its first, a u8 of 0 or 1, is set, as a vector.
Array compress(const Program& program);

}  // namespace portable

const Evaluator& evaluator();

}  // namespace jfire
