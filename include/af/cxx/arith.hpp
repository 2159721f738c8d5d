/// @file
/// Operators, and the functions of <af/arith.h>.
#pragma once

#include <af/cxx/array.hpp>

namespace af {

#define JF_UNARY(name, function) \
  inline array name(const array& in) { return jf::detail::make(function, in); }
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators.
#define JF_BINARY(name, function, Scalar, rule)                                                                     \
  inline array name(const array& lhs, const array& rhs) { return jf::detail::make(function, lhs, rhs, true); }      \
  inline array name(const array& lhs, const Scalar& rhs) { return name(lhs, jf::detail::operand(rhs, lhs, rule)); } \
  inline array name(const Scalar& lhs, const array& rhs) { return name(jf::detail::operand(lhs, rhs, rule), rhs); }
#define JF_OPERATOR(op, function) JF_BINARY(operator op, function, jf::detail::Number, JF_OPERAND_WEAK)
#define JF_FUNCTION(name, function) JF_BINARY(name, function, jf::detail::Number, JF_OPERAND_EXACT)
// NOLINTEND(bugprone-macro-parentheses)

JF_OPERATOR(+, af_add)
JF_OPERATOR(-, af_sub)
JF_OPERATOR(*, af_mul)
JF_OPERATOR(/, af_div)
JF_OPERATOR(%, af_mod)
JF_OPERATOR(&, af_bitand)
JF_OPERATOR(|, af_bitor)
JF_OPERATOR(^, af_bitxor)
JF_OPERATOR(<<, af_bitshiftl)
JF_OPERATOR(>>, af_bitshiftr)

JF_FUNCTION(operator==, af_eq)
JF_FUNCTION(operator!=, af_neq)
JF_FUNCTION(operator<, af_lt)
JF_FUNCTION(operator<=, af_le)
JF_FUNCTION(operator>, af_gt)
JF_FUNCTION(operator>=, af_ge)
JF_FUNCTION(operator&&, af_and)
JF_FUNCTION(operator||, af_or)

JF_FUNCTION(rem, af_rem)
JF_FUNCTION(mod, af_mod)
JF_FUNCTION(hypot, af_hypot)
JF_FUNCTION(atan2, af_atan2)
JF_FUNCTION(root, af_root)
JF_FUNCTION(pow, af_pow)
JF_FUNCTION(complex, af_cplx2)

// These take a double, since an int after the array is the axis of a reduction.
JF_BINARY(min, af_minof, double, JF_OPERAND_EXACT)
JF_BINARY(max, af_maxof, double, JF_OPERAND_EXACT)

JF_UNARY(abs, af_abs)
JF_UNARY(arg, af_arg)
JF_UNARY(sign, af_sign)
JF_UNARY(round, af_round)
JF_UNARY(trunc, af_trunc)
JF_UNARY(floor, af_floor)
JF_UNARY(ceil, af_ceil)
JF_UNARY(sin, af_sin)
JF_UNARY(cos, af_cos)
JF_UNARY(tan, af_tan)
JF_UNARY(asin, af_asin)
JF_UNARY(acos, af_acos)
JF_UNARY(atan, af_atan)
JF_UNARY(sinh, af_sinh)
JF_UNARY(cosh, af_cosh)
JF_UNARY(tanh, af_tanh)
JF_UNARY(asinh, af_asinh)
JF_UNARY(acosh, af_acosh)
JF_UNARY(atanh, af_atanh)
JF_UNARY(real, af_real)
JF_UNARY(imag, af_imag)
JF_UNARY(conjg, af_conjg)
JF_UNARY(pow2, af_pow2)
JF_UNARY(sigmoid, af_sigmoid)
JF_UNARY(exp, af_exp)
JF_UNARY(expm1, af_expm1)
JF_UNARY(erf, af_erf)
JF_UNARY(erfc, af_erfc)
JF_UNARY(log, af_log)
JF_UNARY(log1p, af_log1p)
JF_UNARY(log10, af_log10)
JF_UNARY(log2, af_log2)
JF_UNARY(sqrt, af_sqrt)
JF_UNARY(rsqrt, af_rsqrt)
JF_UNARY(cbrt, af_cbrt)
JF_UNARY(factorial, af_factorial)
JF_UNARY(tgamma, af_tgamma)
JF_UNARY(lgamma, af_lgamma)
JF_UNARY(iszero, af_iszero)
JF_UNARY(isInf, af_isinf)
JF_UNARY(isNaN, af_isnan)
JF_UNARY(complex, af_cplx)

#undef JF_FUNCTION
#undef JF_OPERATOR
#undef JF_BINARY
#undef JF_UNARY

inline array clamp(const array& in, const array& lo, const array& hi) {
  return jf::detail::make(af_clamp, in, lo, hi, true);
}
inline array clamp(const array& in, const array& lo, const jf::detail::Number& hi) {
  return clamp(in, lo, jf::detail::operand(hi, in, JF_OPERAND_EXACT));
}
inline array clamp(const array& in, const jf::detail::Number& lo, const array& hi) {
  return clamp(in, jf::detail::operand(lo, in, JF_OPERAND_EXACT), hi);
}
inline array clamp(const array& in, const jf::detail::Number& lo, const jf::detail::Number& hi) {
  return clamp(in, jf::detail::operand(lo, in, JF_OPERAND_EXACT), hi);
}

}  // namespace af
