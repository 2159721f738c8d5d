#include <array>

#include "core/expr/host/row_loop.hpp"

namespace jfire::host {
namespace {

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
      const auto op = static_cast<Op>(r);
      table[r][t] = info(op).cost >= kFunctionCost ? find_row<true>(op, type) : find_row<false>(op, type);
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
