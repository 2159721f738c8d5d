#include "core/expr/host/libmvec.hpp"
// The declarations above come before any use of the functions.
#include <array>

#include "core/expr/host/loops.hpp"
#include "core/simd.hpp"

namespace jfire::host {
namespace {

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

template <class T>
struct SelectLoop {
  template <int>
  static void run(void* out, const Operand& first, const Operand& second, const Operand& third, int count) {
    Blocks<std::uint8_t, kPadding> conditions(first);
    Blocks<T, kPadding> left(second), right(third);
    for (T *result = static_cast<T*>(out), *end = result + count; result < end; result += kPadding) {
      const std::uint8_t* condition = conditions.next();
      const T* a = left.next();
      const T* b = right.next();
      for_lanes<kPadding>([&](int j) {
        const T yes = a[j];
        const T no = b[j];
        result[j] = condition[j] != 0 ? yes : no;
      });
    }
  }
};

using Table = std::array<std::array<Loop, kTypeCount>, kRowCount + 1>;

Table make_table() {
  Table table{};
  for (int t = 0; t < kTypeCount; ++t) {
    const auto type = static_cast<Type>(t);
    for (int r = 0; r < kRowCount; ++r) {
      visit_row(static_cast<Op>(r), type, [&](auto row, auto tag) {
        table[r][t] = vectorised<RowLoop<decltype(row), typename decltype(tag)::type>>();
      });
    }
    table[static_cast<int>(Op::select)][t] =
        visit_width(width_of(type), [](auto tag) { return vectorised<SelectLoop<typename decltype(tag)::type>>(); });
  }
  return table;
}

}  // namespace

Loop find_loop(Op op, Type code, Type result) {
  static const Table table = make_table();
  return op == Op::cast ? find_cast(code, result) : table[static_cast<int>(op)][code];
}

}  // namespace jfire::host
