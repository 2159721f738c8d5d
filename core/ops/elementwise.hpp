// Element-wise operations with ArrayFire's type rules. All broadcast, and none computes anything yet.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

template <class T>
Array constant(T value, Type type, const Shape& shape = column(1)) {
  return make_constant(type, shape, scalar_of(type, value));
}

Array cast(const Array& a, Type type);

/// Runs a row of the operation table in `type`, to which the operands are cast.
Array compute(Op op, Type type, const Array& a, const Array& b = {});

/// In the promoted type.
Array binary(Op op, const Array& a, const Array& b);
/// In the promoted type if that is a floating one, and else in f32.
Array function(Op op, const Array& a, const Array& b = {});
/// One of equal, not_equal, less and less_equal. Exact for integers; complex numbers are ordered by magnitude.
Array compare(Op op, const Array& a, const Array& b);
/// `both` or `either`.
Array logical(Op op, const Array& a, const Array& b);
/// `is_nan` or `is_inf`.
Array classify(Op op, const Array& a);

Array select(const Array& condition, const Array& yes, const Array& no);
Array is_zero(const Array& a);
Array bit_not(const Array& a);
Array exp(const Array& a);
Array power(const Array& base, const Array& exponent);
Array remainder(const Array& a, const Array& b);
Array clamp(const Array& a, const Array& low, const Array& high);

Array complex(const Array& real, const Array& imag);
Array real(const Array& a);
Array imag(const Array& a);
Array conj(const Array& a);
Array arg(const Array& a);

// For composing operations. A number takes the type of the array beside it.
#define JFIRE_OPERATOR(symbol, expression)                                                         \
  inline Array operator symbol(const Array& a, const Array& b) { return expression; }              \
  inline Array operator symbol(const Array& a, double b) { return a symbol constant(b, a->type); } \
  inline Array operator symbol(double a, const Array& b) { return constant(a, b->type) symbol b; }
JFIRE_OPERATOR(+, binary(Op::add, a, b))
JFIRE_OPERATOR(-, binary(Op::sub, a, b))
JFIRE_OPERATOR(*, binary(Op::mul, a, b))
JFIRE_OPERATOR(/, binary(Op::div, a, b))
JFIRE_OPERATOR(==, compare(Op::equal, a, b))
JFIRE_OPERATOR(!=, compare(Op::not_equal, a, b))
JFIRE_OPERATOR(<, compare(Op::less, a, b))
JFIRE_OPERATOR(<=, compare(Op::less_equal, a, b))
JFIRE_OPERATOR(&, logical(Op::both, a, b))
JFIRE_OPERATOR(|, logical(Op::either, a, b))
#undef JFIRE_OPERATOR

}  // namespace jfire
