// The scalar functions behind the operations. Integer ones are exact or wrap, and never trap.
#pragma once

#include <complex>

#include "core/scalars.hpp"

#ifndef __CUDACC_RTC__
#include "core/expr/elementary.hpp"
#endif
#ifdef __NVCC__
#include <cuda/std/complex>
#endif

namespace jfire::math {

#if defined(__CUDA_ARCH__) && defined(__NVCC__)
namespace complex_library = ::cuda::std;
#else
namespace complex_library = std;
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
namespace real_library = std;
#else
namespace real_library = elementary;
#endif

/// Computes in an unsigned type that C++ does not promote to int, so that overflow wraps.
template <class T>
JFIRE_HD auto wrapping(T a) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::common_type_t<std::make_unsigned_t<T>, unsigned>>(a);
  } else {
    return a;
  }
}

template <class T>
JFIRE_HD T add(T a, T b) {
  if constexpr (is_complex_v<T>) {
    return {a.re + b.re, a.im + b.im};
  } else {
    return static_cast<T>(wrapping(a) + wrapping(b));
  }
}

template <class T>
JFIRE_HD T sub(T a, T b) {
  if constexpr (is_complex_v<T>) {
    return {a.re - b.re, a.im - b.im};
  } else {
    return static_cast<T>(wrapping(a) - wrapping(b));
  }
}

/// GCC 12 vectorises a complex product with fused multiply-adds even where it is told not to, but not across this.
template <class T>
JFIRE_HD T rounded(T a) {
#if __GNUC__ >= 12 && !defined(__CUDACC__) && !defined(__clang__)
  return __builtin_assoc_barrier(a);
#else
  return a;
#endif
}

template <class T>
JFIRE_HD T mul(T a, T b) {
  if constexpr (is_complex_v<T>) {
    return {rounded(a.re * b.re) - rounded(a.im * b.im), rounded(a.re * b.im) + rounded(a.im * b.re)};
  } else {
    return static_cast<T>(wrapping(a) * wrapping(b));
  }
}

template <class T>
JFIRE_HD T div(T a, T b) {
  if constexpr (is_complex_v<T>) {
    // Smith's method, which squares nothing and so does not overflow early.
    const bool wide = std::fabs(b.re) >= std::fabs(b.im);
    const auto large = wide ? b.re : b.im;
    const auto small = wide ? b.im : b.re;
    const auto ratio = small == 0 ? small : small / large;
    const auto scale = large + small * ratio;
    return {(wide ? a.re + a.im * ratio : a.re * ratio + a.im) / scale,
            (wide ? a.im - a.re * ratio : a.im * ratio - a.re) / scale};
  } else if constexpr (std::is_floating_point_v<T>) {
    return a / b;
  } else if constexpr (sizeof(T) < 8) {
    // Processors divide vectors of floats but not of integers, and with this many spare bits the quotient is exact.
    using Exact = std::conditional_t<sizeof(T) == 4, double, float>;
    using Whole = std::conditional_t<sizeof(T) == 4, T, std::int32_t>;
    const bool negates = std::is_signed_v<T> && b == static_cast<T>(-1);
    const Exact divisor = ((b == 0) | negates) ? Exact{1} : static_cast<Exact>(b);
    const auto quotient = static_cast<T>(static_cast<Whole>(static_cast<Exact>(a) / divisor));
    return b == 0 ? T{0} : negates ? sub(T{0}, a) : quotient;
  } else {
    if (std::is_signed_v<T> && b == static_cast<T>(-1)) return sub(T{0}, a);
    return b == 0 ? T{0} : a / b;
  }
}

template <class T>
JFIRE_HD T mod(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    const T rest = sub(a, mul(div(a, b), b));
    return b == 0 ? T{0} : rest;
  } else {
    return std::fmod(a, b);
  }
}

template <class T>
JFIRE_HD T shift_left(T a, T b) {
  constexpr unsigned bits = 8 * sizeof(T);
  const auto shifted = static_cast<T>(wrapping(a) << (wrapping(b) % bits));
  return wrapping(b) < bits ? shifted : T{0};
}

template <class T>
JFIRE_HD T shift_right(T a, T b) {
  constexpr unsigned bits = 8 * sizeof(T);
  const auto shifted = static_cast<T>(a >> (wrapping(b) < bits ? wrapping(b) : bits - 1));
  return std::is_signed_v<T> || wrapping(b) < bits ? shifted : T{0};
}

template <class T>
JFIRE_HD bool equal(T a, T b) {
  if constexpr (is_complex_v<T>) {
    return (a.re == b.re) & (a.im == b.im);
  } else {
    return a == b;
  }
}

template <class T>
JFIRE_HD auto abs(T a) {
  if constexpr (is_complex_v<T>) {
    return real_library::hypot(a.re, a.im);
  } else {
    return std::fabs(a);
  }
}

/// What extrema compare: the value, or a complex number's magnitude.
template <class T>
JFIRE_HD auto rank(T a) {
  if constexpr (std::is_same_v<T, Complex<float>>) {
    return static_cast<double>(a.re) * a.re + static_cast<double>(a.im) * a.im;
  } else if constexpr (is_complex_v<T>) {
    return is_nan(a) ? a.re + a.im : abs(a);
  } else {
    return a;
  }
}

/// Whether `b` takes the place of `a` as the least, or the greatest. A number replaces NaN; a tie keeps `a`.
template <bool Greatest, class T>
JFIRE_HD bool replaces(T b, T a) {
  return (Greatest ? rank(b) > rank(a) : rank(b) < rank(a)) | (is_nan(a) & !is_nan(b));
}

template <bool Greatest, class T>
JFIRE_HD T extreme(T a, T b) {
  if constexpr (is_complex_v<T>) {
    return replaces<Greatest>(b, a) ? b : a;
  } else {
    const T better = Greatest ? greater(a, b) : lesser(a, b);
    return is_nan(a) ? b : better;
  }
}

/// Brings a position into [0, extent) as ArrayFire's lookups do: ... 1 0 | 0 1 ... extent-1 | extent-1 ...
JFIRE_HD Index mirror(Index position, Index extent) {
  if (static_cast<std::uint64_t>(position) < static_cast<std::uint64_t>(extent) || extent <= 0) return position;
  return extent - 1 - floor_mod(position, extent);
}

/// An unsigned number that sorts as the value does, with -0 before 0 and every NaN last.
template <class T>
JFIRE_HD auto to_key(T a) {
  using Key = Bits<T>;
  constexpr Key top = Key{1} << (8 * sizeof(T) - 1);
  const auto bits = bit_cast<Key>(a);
  return is_nan(a) ? ~Key{0} : bits ^ (bits >= top ? ~Key{0} : top);
}

template <class Key>
JFIRE_HD auto from_key(Key key) {
  constexpr Key top = Key{1} << (8 * sizeof(Key) - 1);
  return bit_cast<std::conditional_t<sizeof(Key) == 4, float, double>>(key ^ (key >= top ? top : ~Key{0}));
}

/// Halves go away from zero.
template <class T>
JFIRE_HD T round(T a) {
  constexpr T almost_half = T{0.5} - std::numeric_limits<T>::epsilon() / 4;
  return std::trunc(a + std::copysign(almost_half, a));
}

template <class T>
JFIRE_HD bool is_inf(T a) {
  if constexpr (is_complex_v<T>) {
    return is_inf(a.re) | is_inf(a.im);
  } else {
    return std::fabs(a) == std::numeric_limits<T>::infinity();
  }
}

template <class T>
JFIRE_HD T sigmoid(T a) {
  const T small = real_library::exp(-std::fabs(a));
  return (a < 0 ? small : T{1}) / (1 + small);
}

template <class T>
JFIRE_HD T lgamma(T a) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return std::lgamma(a);
#else
  int sign = 0;  // std::lgamma writes a global.
  return static_cast<T>(lgamma_r(a, &sign));
#endif
}

/// The top bits of a random word as a number in [0, 1).
JFIRE_HD float unit(std::uint32_t a) { return static_cast<float>(static_cast<std::int32_t>(a >> 8)) * 0x1p-24F; }
JFIRE_HD double unit(std::uint64_t a) { return bit_cast<double>(a >> 12 | 0x3ff0000000000000U) - 1; }

template <class T>
JFIRE_HD complex_library::complex<double> widened(Complex<T> a) {
  return {a.re, a.im};
}

template <class T>
JFIRE_HD T narrowed(complex_library::complex<double> a) {
  return convert<T>(Complex<double>{a.real(), a.imag()});
}

template <class T>
JFIRE_HD T pow(T a, T b) {
  if constexpr (is_complex_v<T>) {
    if (!is_nonzero(b)) return {1, 0};
    if (!is_nonzero(a) && b.re > 0) return {0, 0};
    return narrowed<T>(complex_library::pow(widened(a), widened(b)));
  } else if constexpr (std::is_floating_point_v<T>) {
    return real_library::pow(a, b);
  } else {
    if constexpr (std::is_signed_v<T>) {
      if (b < 0) return a == 1 || a == -1 ? (b % 2 == 0 ? T{1} : a) : T{0};
    }
    T result = 1;
    for (; b != 0; b /= 2, a = mul(a, a)) {
      if (b % 2 != 0) result = mul(result, a);
    }
    return result;
  }
}

#define JFIRE_REAL_OR_COMPLEX(name, library)                 \
  template <class T>                                         \
  JFIRE_HD T name(T a) {                                     \
    if constexpr (is_complex_v<T>) {                         \
      return narrowed<T>(complex_library::name(widened(a))); \
    } else {                                                 \
      return library::name(a);                               \
    }                                                        \
  }
JFIRE_REAL_OR_COMPLEX(log, real_library)
JFIRE_REAL_OR_COMPLEX(log10, real_library)
JFIRE_REAL_OR_COMPLEX(sqrt, std)
JFIRE_REAL_OR_COMPLEX(sin, std)
JFIRE_REAL_OR_COMPLEX(cos, std)
JFIRE_REAL_OR_COMPLEX(tan, std)
JFIRE_REAL_OR_COMPLEX(asin, std)
JFIRE_REAL_OR_COMPLEX(acos, std)
JFIRE_REAL_OR_COMPLEX(atan, std)
JFIRE_REAL_OR_COMPLEX(sinh, std)
JFIRE_REAL_OR_COMPLEX(cosh, std)
JFIRE_REAL_OR_COMPLEX(tanh, real_library)
JFIRE_REAL_OR_COMPLEX(asinh, std)
JFIRE_REAL_OR_COMPLEX(acosh, std)
JFIRE_REAL_OR_COMPLEX(atanh, std)
#undef JFIRE_REAL_OR_COMPLEX

}  // namespace jfire::math
