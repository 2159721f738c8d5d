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
    constexpr int block = block_of<T, Result>();
    const Operand left = first;
    const Operand right = second;
    for (int i = 0; i < count; i += block) {
      const T* a = block_at<T>(left, i);
      const T* b = block_at<T>(right, i);
      Result* result = static_cast<Result*>(out) + i;
      JFIRE_INDEPENDENT
      for (int j = 0; j < block; ++j) result[j] = Row::apply(a[j], b[j]);
    }
  }
};

template <class T>
struct SelectLoop {
  template <int>
  static void run(void* out, const Operand& first, const Operand& second, const Operand& third, int count) {
    const Operand operands[] = {first, second, third};
    for (int i = 0; i < count; i += kPadding) {
      const auto* condition = block_at<std::uint8_t>(operands[0], i);
      const T* a = block_at<T>(operands[1], i);
      const T* b = block_at<T>(operands[2], i);
      T* result = static_cast<T*>(out) + i;
      JFIRE_INDEPENDENT
      for (int j = 0; j < kPadding; ++j) {
        const T yes = a[j];
        const T no = b[j];
        result[j] = condition[j] != 0 ? yes : no;
      }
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
