#include "core/expr/host/scanner.hpp"

#include "core/expr/evaluator.hpp"
#include "core/expr/host/loops.hpp"
#include "core/simd.hpp"

namespace jfire::host {
namespace {

template <Op op, class T>
struct Loops {
  static T combine(T a, T b) { return Row<op>::apply(a, b); }

  /// Sums eight at a time, in the same order for every instruction set. Returns how many are done.
  static Index prefix_sums(T* out, const T* in, Index count) {
    using V = Vector<T, 8>;
    const V none = -V{};  // Adding -0 changes nothing, not even -0.
    V total = none;
    Index i = 0;
    for (; i + 8 <= count; i += 8) {
      V v = load_vector<V>(in + i);
      v += __builtin_shufflevector(none, v, 0, 8, 9, 10, 11, 12, 13, 14);
      v += __builtin_shufflevector(none, v, 0, 1, 8, 9, 10, 11, 12, 13);
      v += __builtin_shufflevector(none, v, 0, 1, 2, 3, 8, 9, 10, 11);
      store_vector(out + i, total + v);
      total += __builtin_shufflevector(v, v, 7, 7, 7, 7, 7, 7, 7, 7);
    }
    return i;
  }

  static void prefix_lane(T* out, const T* in, Index count) {
    T total = out[0] = in[0];
    Index i = 1;
    if constexpr (op == Op::add && !is_complex_v<T>) {
      if (count >= 32) {
        i = prefix_sums(out, in, count);
        total = out[i - 1];
      }
    }
    // Folding pairs first halves the chain that each step waits for.
    for (; count >= 32 && i + 2 <= count; i += 2) {
      const T pair = combine(in[i], in[i + 1]);
      out[i] = combine(total, in[i]);
      out[i + 1] = total = combine(total, pair);
    }
    for (; i < count; ++i) out[i] = total = combine(total, in[i]);
  }

  static void prefix_runs(T* out, const T* in, std::uint8_t* heads, Index count) {
    T total = out[0] = in[0];
    std::uint8_t seen = heads[0];
    for (Index i = 1; i < count; ++i) {
      if constexpr (sizeof(T) <= 8) {  // Heads come at random, so a branch would often miss.
        total = elementary::choose(heads[i] != 0, in[i], combine(total, in[i]));
      } else {
        total = heads[i] != 0 ? in[i] : combine(total, in[i]);
      }
      out[i] = total;
      heads[i] = seen |= heads[i];
    }
  }

  static void fold_row(T* out, const T* in, const std::uint8_t* heads, const T* __restrict before, Index width) {
    if (!heads) {
      for (Index j = 0; j < width; ++j) out[j] = combine(before[j], in[j]);
    } else {
      for (Index j = 0; j < width; ++j) {
        const T value = in[j];
        const T folded = combine(before[j], value);
        out[j] = heads[j] != 0 ? value : folded;
      }
    }
  }

  struct Prefix {
    template <int>
    static void run(void* to, const void* from, std::uint8_t* heads, Index width, Index rows, Index slabs) {
      T* out = static_cast<T*>(to);
      const T* in = static_cast<const T*>(from);
      const Index size = width * rows;
      for (Index s = 0; s < slabs; ++s, out += size, in += size, heads += heads ? size : 0) {
        if (width == 1) {
          heads ? prefix_runs(out, in, heads, rows) : prefix_lane(out, in, rows);
          continue;
        }
        for (Index j = 0; j < width; ++j) out[j] = in[j];
        if (width < 16 && !heads) {
          for (Index i = width; i < size; ++i) out[i] = combine(out[i - width], in[i]);
          continue;
        }
        for (Index at = width; at < size; at += width) {
          fold_row(out + at, in + at, heads ? heads + at : nullptr, out + at - width, width);
          for (Index j = 0; heads && j < width; ++j) heads[at + j] |= heads[at + j - width];
        }
      }
    }
  };

  struct Carry {
    template <int>
    static void run(void* out, const void* in, const std::uint8_t* heads, const void* carries, Index width,
                    Index rows) {
      if (width == 1 && !heads) {
        const T carry = *static_cast<const T*>(carries);
        for (Index i = 0; i < rows; ++i) static_cast<T*>(out)[i] = combine(carry, static_cast<const T*>(in)[i]);
        return;
      }
      // Narrow rows take their carries several at a time.
      T repeated[2 * kPadding];
      const auto* row = static_cast<const T*>(carries);
      Index step = width;
      if (width < kPadding && rows > 1) {
        step = 2 * kPadding / width * width;
        for (Index j = 0; j < step; ++j) repeated[j] = j < width ? row[j] : repeated[j - width];
        row = repeated;
      }
      for (Index at = 0; at < width * rows; at += step) {
        fold_row(static_cast<T*>(out) + at, static_cast<const T*>(in) + at, heads ? heads + at : nullptr, row,
                 lesser(step, width * rows - at));
      }
    }
  };
};

}  // namespace

Scanner find_scanner(Op op, Type type) {
  return visit_fold(op, [&](auto constant) {
    return visit_type(code_type(op, type), [](auto tag) -> Scanner {
      using T = typename decltype(tag)::type;
      constexpr Op kOp = decltype(constant)::value;
      constexpr TypeSet types = kOp == Op::add || kOp == Op::mul ? set_of(u32, u64, f64, c64) : kNumbers;
      if constexpr (sizeof(T) >= 4 && is_in(type_of<T>, types)) {
        return {vectorised<typename Loops<kOp, T>::Prefix>(), vectorised<typename Loops<kOp, T>::Carry>()};
      }
      return {};
    });
  });
}

}  // namespace jfire::host
