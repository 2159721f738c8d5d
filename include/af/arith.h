/// @file
/// Element-wise operations.
///
/// Each call checks its arguments at once and computes later, fused with its neighbours. Operands are promoted to a
/// common type, and an axis of length 1 is repeated to match the other operand. Angles are in radians.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// `lhs + rhs`.
AFAPI af_err af_add(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs - rhs`.
AFAPI af_err af_sub(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs * rhs`.
AFAPI af_err af_mul(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs / rhs`. Integer quotients are truncated toward zero.
AFAPI af_err af_div(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs < rhs`, as b8.
AFAPI af_err af_lt(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs > rhs`, as b8.
AFAPI af_err af_gt(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs <= rhs`, as b8.
AFAPI af_err af_le(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs >= rhs`, as b8.
AFAPI af_err af_ge(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs == rhs`, as b8.
AFAPI af_err af_eq(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs != rhs`, as b8.
AFAPI af_err af_neq(af_array* out, af_array lhs, af_array rhs, bool batch);

/// Whether both operands are non-zero, as b8.
AFAPI af_err af_and(af_array* out, af_array lhs, af_array rhs, bool batch);

/// Whether either operand is non-zero, as b8.
AFAPI af_err af_or(af_array* out, af_array lhs, af_array rhs, bool batch);

/// Whether `in` is zero, as b8.
AFAPI af_err af_not(af_array* out, af_array in);

/// `~in`, for integers.
AFAPI af_err af_bitnot(af_array* out, af_array in);

/// `lhs & rhs`, for integers.
AFAPI af_err af_bitand(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs | rhs`, for integers.
AFAPI af_err af_bitor(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs ^ rhs`, for integers.
AFAPI af_err af_bitxor(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs << rhs`, for integers.
AFAPI af_err af_bitshiftl(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs >> rhs`, for integers.
AFAPI af_err af_bitshiftr(af_array* out, af_array lhs, af_array rhs, bool batch);

/// Converts each element to `type`.
AFAPI af_err af_cast(af_array* out, af_array in, af_dtype type);

/// The lesser of each pair.
AFAPI af_err af_minof(af_array* out, af_array lhs, af_array rhs, bool batch);

/// The greater of each pair.
AFAPI af_err af_maxof(af_array* out, af_array lhs, af_array rhs, bool batch);

/// Limits each element to the interval from `lo` to `hi`.
AFAPI af_err af_clamp(af_array* out, af_array in, af_array lo, af_array hi, bool batch);

/// The remainder of `lhs / rhs`. Floating types round the quotient to nearest, like C's `remainder`.
AFAPI af_err af_rem(af_array* out, af_array lhs, af_array rhs, bool batch);

/// The remainder of `lhs / rhs` with the quotient truncated, like C's `fmod`.
AFAPI af_err af_mod(af_array* out, af_array lhs, af_array rhs, bool batch);

/// The magnitude. Complex input gives a real result.
AFAPI af_err af_abs(af_array* out, af_array in);

/// The phase angle of a complex number.
AFAPI af_err af_arg(af_array* out, af_array in);

/// 1 where `in` is negative and 0 elsewhere.
AFAPI af_err af_sign(af_array* out, af_array in);

/// Rounds to the nearest integer, halves away from zero.
AFAPI af_err af_round(af_array* out, af_array in);

/// Rounds toward zero.
AFAPI af_err af_trunc(af_array* out, af_array in);

/// Rounds down.
AFAPI af_err af_floor(af_array* out, af_array in);

/// Rounds up.
AFAPI af_err af_ceil(af_array* out, af_array in);

/// `sqrt(lhs^2 + rhs^2)`.
AFAPI af_err af_hypot(af_array* out, af_array lhs, af_array rhs, bool batch);

/// The sine.
AFAPI af_err af_sin(af_array* out, af_array in);

/// The cosine.
AFAPI af_err af_cos(af_array* out, af_array in);

/// The tangent.
AFAPI af_err af_tan(af_array* out, af_array in);

/// The inverse sine.
AFAPI af_err af_asin(af_array* out, af_array in);

/// The inverse cosine.
AFAPI af_err af_acos(af_array* out, af_array in);

/// The inverse tangent.
AFAPI af_err af_atan(af_array* out, af_array in);

/// The angle of the point with x = `rhs` and y = `lhs`.
AFAPI af_err af_atan2(af_array* out, af_array lhs, af_array rhs, bool batch);

/// The hyperbolic sine.
AFAPI af_err af_sinh(af_array* out, af_array in);

/// The hyperbolic cosine.
AFAPI af_err af_cosh(af_array* out, af_array in);

/// The hyperbolic tangent.
AFAPI af_err af_tanh(af_array* out, af_array in);

/// The inverse hyperbolic sine.
AFAPI af_err af_asinh(af_array* out, af_array in);

/// The inverse hyperbolic cosine.
AFAPI af_err af_acosh(af_array* out, af_array in);

/// The inverse hyperbolic tangent.
AFAPI af_err af_atanh(af_array* out, af_array in);

/// Makes real numbers complex, with imaginary part 0.
AFAPI af_err af_cplx(af_array* out, af_array in);

/// Pairs two real arrays into a complex one.
AFAPI af_err af_cplx2(af_array* out, af_array real, af_array imag, bool batch);

/// The real part.
AFAPI af_err af_real(af_array* out, af_array in);

/// The imaginary part, which is 0 for real input.
AFAPI af_err af_imag(af_array* out, af_array in);

/// The complex conjugate.
AFAPI af_err af_conjg(af_array* out, af_array in);

/// The `lhs`-th root of `rhs`.
AFAPI af_err af_root(af_array* out, af_array lhs, af_array rhs, bool batch);

/// `lhs` to the power `rhs`.
AFAPI af_err af_pow(af_array* out, af_array lhs, af_array rhs, bool batch);

/// 2 to the power `in`.
AFAPI af_err af_pow2(af_array* out, af_array in);

/// `1 / (1 + exp(-in))`.
AFAPI af_err af_sigmoid(af_array* out, af_array in);

/// e to the power `in`.
AFAPI af_err af_exp(af_array* out, af_array in);

/// `exp(in) - 1`, accurate near 0.
AFAPI af_err af_expm1(af_array* out, af_array in);

/// The error function.
AFAPI af_err af_erf(af_array* out, af_array in);

/// `1 - erf(in)`, accurate for large arguments.
AFAPI af_err af_erfc(af_array* out, af_array in);

/// The natural logarithm.
AFAPI af_err af_log(af_array* out, af_array in);

/// `log(1 + in)`, accurate near 0.
AFAPI af_err af_log1p(af_array* out, af_array in);

/// The logarithm to base 10.
AFAPI af_err af_log10(af_array* out, af_array in);

/// The logarithm to base 2.
AFAPI af_err af_log2(af_array* out, af_array in);

/// The square root.
AFAPI af_err af_sqrt(af_array* out, af_array in);

/// `1 / sqrt(in)`.
AFAPI af_err af_rsqrt(af_array* out, af_array in);

/// The cube root.
AFAPI af_err af_cbrt(af_array* out, af_array in);

/// `gamma(in + 1)`.
AFAPI af_err af_factorial(af_array* out, af_array in);

/// The gamma function.
AFAPI af_err af_tgamma(af_array* out, af_array in);

/// The natural logarithm of the gamma function's magnitude.
AFAPI af_err af_lgamma(af_array* out, af_array in);

/// Whether each element is zero, as b8.
AFAPI af_err af_iszero(af_array* out, af_array in);

/// Whether each element is infinite, as b8.
AFAPI af_err af_isinf(af_array* out, af_array in);

/// Whether each element is NaN, as b8.
AFAPI af_err af_isnan(af_array* out, af_array in);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
