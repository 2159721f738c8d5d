// Loops that do two instructions of plain arithmetic, and so save a trip through the cache. Each still rounds.
#include "core/expr/host/loops.hpp"
#include "core/simd.hpp"

namespace jfire::host {
namespace {

template <Op First, Op Second, bool Swapped, class T>
struct PairLoop {
  template <int>
  static void run(void* out, const Operand& first, const Operand& second, const Operand& third, int count) {
    Blocks<T, kPadding> as(first), bs(second), cs(third);
    for (T *result = static_cast<T*>(out), *end = result + count; result < end; result += kPadding) {
      const T* a = as.next();
      const T* b = bs.next();
      const T* c = cs.next();
      for_lanes<kPadding>([&](int j) {
        const T inner = Row<First>::apply(a[j], b[j]);
        result[j] = Swapped ? Row<Second>::apply(c[j], inner) : Row<Second>::apply(inner, c[j]);
      });
    }
  }
};

template <Op First, class T>
Loop pair_after(Op second, bool swapped) {
  if (second == Op::add) return vectorised<PairLoop<First, Op::add, false, T>>();
  if (second == Op::mul) return vectorised<PairLoop<First, Op::mul, false, T>>();
  if (second != Op::sub) return nullptr;
  return swapped ? vectorised<PairLoop<First, Op::sub, true, T>>() : vectorised<PairLoop<First, Op::sub, false, T>>();
}

template <class T>
Loop pair_of(Op first, Op second, bool swapped) {
  if (first == Op::add) return pair_after<Op::add, T>(second, swapped);
  if (first == Op::sub) return pair_after<Op::sub, T>(second, swapped);
  return first == Op::mul ? pair_after<Op::mul, T>(second, swapped) : nullptr;
}

}  // namespace

Loop find_pair(Op first, Op second, bool swapped, Type type) {
  if (type == f32) return pair_of<float>(first, second, swapped);
  return type == f64 ? pair_of<double>(first, second, swapped) : nullptr;
}

}  // namespace jfire::host
