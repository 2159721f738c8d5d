// The element-wise operations, one row each. Every evaluator is generated from this table.
#pragma once

#include "core/expr/math.hpp"
#include "core/types.hpp"

namespace jfire {

constexpr TypeSet kInexact = kFloats | kComplexes;
/// For operations whose bits do not depend on the sign: signed operands use the unsigned code.
constexpr TypeSet kSignless = kUnsigned | kInexact;

// name, operands, types that it is compiled for, cost in additions, value of the operands a and b of type T
// clang-format off
#define JFIRE_OPERATIONS(X)                                                  \
  X(add,         2, kSignless,          1, math::add(a, b))                  \
  X(sub,         2, kSignless,          1, math::sub(a, b))                  \
  X(mul,         2, kSignless,          1, math::mul(a, b))                  \
  X(div,         2, kNumbers,           3, math::div(a, b))                  \
  X(mod,         2, kReals,            20, math::mod(a, b))                  \
  X(remainder,   2, kFloats,           99, std::remainder(a, b))             \
  X(pow,         2, kNumbers,          30, math::pow(a, b))                  \
  X(min,         2, kNumbers,           1, math::extreme<false>(a, b))       \
  X(max,         2, kNumbers,           1, math::extreme<true>(a, b))        \
  X(atan2,       2, kFloats,           25, std::atan2(a, b))                 \
  X(hypot,       2, kFloats,           12, elementary::hypot(a, b))          \
  X(complex,     2, kFloats,            1, (Complex<T>{a, b}))               \
  X(equal,       2, kSignless,          1, Bool(math::equal(a, b)))          \
  X(not_equal,   2, kSignless,          1, Bool(!math::equal(a, b)))         \
  X(less,        2, kReals,             1, Bool(a < b))                      \
  X(less_equal,  2, kReals,             1, Bool(a <= b))                     \
  X(both,        2, set_of(u8),         1, Bool((a != 0) & (b != 0)))        \
  X(either,      2, set_of(u8),         1, Bool((a | b) != 0))               \
  X(bit_and_,    2, kUnsigned,          1, T(a & b))                         \
  X(bit_or_,     2, kUnsigned,          1, T(a | b))                         \
  X(bit_xor_,    2, kUnsigned,          1, T(a ^ b))                         \
  X(shift_left,  2, kUnsigned,          1, math::shift_left(a, b))           \
  X(shift_right, 2, kIntegers,          1, math::shift_right(a, b))          \
  X(or_else,     2, kInexact,           1, jfire::is_nan(a) ? b : a)         \
  X(wide_sub,    2, set_of(f32),        1, double{a} - b)                    \
  X(wide_mul,    2, set_of(f32),        1, (double{a} * b))                  \
  X(wide_square, 2, set_of(f32),        2, (double{a} - b) * (double{a} - b)) \
  X(mirror,      2, set_of(s64),        8, math::mirror(a, b))               \
  X(is_nan,      1, kInexact,           1, Bool(jfire::is_nan(a)))           \
  X(is_inf,      1, kInexact,           1, Bool(math::is_inf(a)))            \
  X(real,        1, kComplexes,         1, a.re)                             \
  X(imag,        1, kComplexes,         1, a.im)                             \
  X(conj,        1, kComplexes,         1, (T{a.re, -a.im}))                 \
  X(abs,         1, kInexact,           1, math::abs(a))                     \
  X(sign,        1, kFloats,            1, T(std::copysign(T{1}, a) < 0))    \
  X(round,       1, kFloats,            1, math::round(a))                   \
  X(trunc,       1, kFloats,            1, std::trunc(a))                    \
  X(floor,       1, kFloats,            1, std::floor(a))                    \
  X(ceil,        1, kFloats,            1, std::ceil(a))                     \
  X(unit,        1, set_of(u32, u64),   1, math::unit(a))                    \
  X(to_key,      1, kFloats,            1, math::to_key(a))                  \
  X(from_key,    1, set_of(u32, u64),   1, math::from_key(a))                \
  X(sqrt,        1, kInexact,           4, math::sqrt(a))                    \
  X(rsqrt,       1, kFloats,            7, 1 / std::sqrt(a))                 \
  X(cbrt,        1, kFloats,           15, std::cbrt(a))                     \
  X(exp,         1, kFloats,           12, elementary::exp(a))               \
  X(exp2,        1, kFloats,           12, std::exp2(a))                     \
  X(expm1,       1, kFloats,           15, std::expm1(a))                    \
  X(sigmoid,     1, kFloats,           15, math::sigmoid(a))                 \
  X(log,         1, kInexact,          12, math::log(a))                     \
  X(log2,        1, kFloats,           12, elementary::log2(a))              \
  X(log10,       1, kInexact,          12, math::log10(a))                   \
  X(log1p,       1, kFloats,           15, std::log1p(a))                    \
  X(sin,         1, kInexact,          12, math::sin(a))                     \
  X(cos,         1, kInexact,          12, math::cos(a))                     \
  X(tan,         1, kInexact,          20, math::tan(a))                     \
  X(asin,        1, kInexact,          20, math::asin(a))                    \
  X(acos,        1, kInexact,          20, math::acos(a))                    \
  X(atan,        1, kInexact,          20, math::atan(a))                    \
  X(sinh,        1, kInexact,          20, math::sinh(a))                    \
  X(cosh,        1, kInexact,          20, math::cosh(a))                    \
  X(tanh,        1, kInexact,          20, math::tanh(a))                    \
  X(asinh,       1, kInexact,          30, math::asinh(a))                   \
  X(acosh,       1, kInexact,          30, math::acosh(a))                   \
  X(atanh,       1, kInexact,          30, math::atanh(a))                   \
  X(erf,         1, kFloats,           20, elementary::erf(a))               \
  X(erfc,        1, kFloats,           30, std::erfc(a))                     \
  X(tgamma,      1, kFloats,           99, T(std::tgamma(double{a})))        \
  X(lgamma,      1, kFloats,           99, math::lgamma(a))
// clang-format on

/// The rows, and two operations whose operands and results differ in type in their own ways.
enum class Op : std::uint8_t {
#define JFIRE_ROW(name, arity, types, cost, body) name,
  JFIRE_OPERATIONS(JFIRE_ROW)
#undef JFIRE_ROW
      select,
  cast
};

constexpr int kRowCount = static_cast<int>(Op::select);

template <Op>
struct Row;

#define JFIRE_ROW(name, arity, types, cost, body)           \
  template <>                                               \
  struct Row<Op::name> {                                    \
    static constexpr Op kOp = Op::name;                     \
    static constexpr int kCost = cost;                      \
    static constexpr TypeSet kTypes = types;                \
    template <class T>                                      \
    JFIRE_HD static auto apply(T a, [[maybe_unused]] T b) { \
      return body;                                          \
    }                                                       \
  };
JFIRE_OPERATIONS(JFIRE_ROW)
#undef JFIRE_ROW

/// Calls f(Row, Tag) if the row is compiled for the type.
JFIRE_ANY_SPACE
template <class R, class F>
JFIRE_HD constexpr void visit_row_type(Type type, F& f) {
  switch (type) {
// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define JFIRE_ROW(name, T, rank)                            \
  case name:                                                \
    if constexpr (is_in(name, R::kTypes)) f(R{}, Tag<T>{}); \
    break;
    // NOLINTEND(bugprone-macro-parentheses)
    JFIRE_TYPES(JFIRE_ROW)
#undef JFIRE_ROW
  }
}

template <class F>
JFIRE_HD constexpr void visit_row(Op op, Type type, F&& f) {
  switch (op) {
#define JFIRE_ROW(name, arity, types, cost, body) \
  case Op::name:                                  \
    return visit_row_type<Row<Op::name>>(type, f);
    JFIRE_OPERATIONS(JFIRE_ROW)
#undef JFIRE_ROW
    default:
      return;
  }
}

struct OpInfo {
  const char* name;
  TypeSet types;
  int cost;
};

inline constexpr OpInfo kOpInfo[] = {
#define JFIRE_ROW(name, arity, types, cost, body) {#name, types, cost},
    JFIRE_OPERATIONS(JFIRE_ROW){"select", ~0U, 1}, {"cast", ~0U, 1}};
#undef JFIRE_ROW

constexpr const OpInfo& info(Op op) { return kOpInfo[static_cast<int>(op)]; }

/// The type whose code serves operands of `type`.
constexpr Type code_type(Op op, Type type) {
  return is_in(type, info(op).types) || is_floating(type) ? type : unsigned_of_width(width_of(type));
}

}  // namespace jfire
