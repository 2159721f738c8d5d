/// @file
/// Host numbers as operands: how they stay exact, and which element type they take beside an array.
#pragma once

#include <af/cxx/call.hpp>
#include <af/dim4.hpp>
#include <af/traits.hpp>
#include <climits>
#include <utility>

namespace jf {
namespace detail {

template <class T>
constexpr af_dtype type_of() {
  return static_cast<af_dtype>(af::dtype_traits<T>::af_type);
}

constexpr bool is_complex(af_dtype type) { return type == c32 || type == c64; }
constexpr bool is_floating(af_dtype type) { return type == f32 || type == f64 || type == f16 || is_complex(type); }

/// A value and its type. An integer is also kept in `bits`, where it is exact.
struct Value {
  af_dtype type;
  double real, imag;
  unsigned long long bits;
};

#define JF_INTEGER(T) \
  inline Value value_of(T x) { return {type_of<T>(), static_cast<double>(x), 0, static_cast<unsigned long long>(x)}; }
JF_INTEGER(bool)
JF_INTEGER(char)
JF_INTEGER(signed char)
JF_INTEGER(unsigned char)
JF_INTEGER(short)
JF_INTEGER(unsigned short)
JF_INTEGER(int)
JF_INTEGER(unsigned)
JF_INTEGER(long)
JF_INTEGER(unsigned long)
JF_INTEGER(long long)
JF_INTEGER(unsigned long long)
#undef JF_INTEGER
inline Value value_of(float x) { return {f32, x, 0, 0}; }
inline Value value_of(double x) { return {f64, x, 0, 0}; }
inline Value value_of(long double x) { return value_of(static_cast<double>(x)); }
inline Value value_of(const af::cfloat& z) { return {c32, z.real, z.imag, 0}; }
inline Value value_of(const af::cdouble& z) { return {c64, z.real, z.imag, 0}; }
inline Value value_of(const std::complex<float>& z) { return {c32, z.real(), z.imag(), 0}; }
inline Value value_of(const std::complex<double>& z) { return {c64, z.real(), z.imag(), 0}; }
inline Value value_of(const af::half& h) {
  const double size = h.exponent == 31  ? (h.fraction ? NAN : INFINITY)
                      : h.exponent == 0 ? std::ldexp(h.fraction, -24)
                                        : std::ldexp(h.fraction + 1024, h.exponent - 25);
  return {f16, h.sign ? -size : size, 0, 0};
}

/// A parameter that takes any host number, or anything that converts to one.
struct Number : Value {
  template <class T, class = decltype(detail::value_of(std::declval<const T&>()))>
  Number(const T& x) : Value(detail::value_of(x)) {}

  /// Whether an integer type has this very value.
  bool fits(af_dtype integer) const {
    const int width = integer == b8                      ? 1
                      : integer == s8 || integer == u8   ? 8
                      : integer == s16 || integer == u16 ? 16
                      : integer == s32 || integer == u32 ? 32
                                                         : 64;
    const bool is_signed = integer == s8 || integer == s16 || integer == s32 || integer == s64;
    const unsigned long long most = ULLONG_MAX >> (64 - width + is_signed);
    if (!is_floating(type)) return real < 0 ? is_signed && ~bits <= most : bits <= most;
    const double limit = static_cast<double>(most) + 1;
    return imag == 0 && real == std::trunc(real) && real < limit && real >= (is_signed ? -limit : 0);
  }

  /// Its type as an operand of an array of type `other`. It never widens a floating array, and makes an integer one
  /// f32 at most.
  af_dtype beside(af_dtype other) const {
    if (is_complex(type)) return other == f64 || other == c64 ? c64 : c32;
    if (is_floating(other)) return other;
    return type == f64 ? f32 : type;
  }

  /// The same, but an integer array gives it the array's type if that loses nothing, and else leaves it its own.
  af_dtype exact_beside(af_dtype other) const {
    if (is_floating(other) || is_complex(type)) return beside(other);
    return fits(other) ? other : type;
  }

  /// A new handle to this value in every place of a shape. Integers wrap into a narrower type.
  af_array fill(af_dtype to, unsigned ndims, const dim_t* dims) const {
    if (is_complex(to)) return ask(af_constant_complex, real, imag, ndims, dims, to);
    require(imag == 0, AF_ERR_TYPE, "a number with an imaginary part does not fit a real array");
    if (is_floating(type) || is_floating(to) || to == b8) return ask(af_constant, real, ndims, dims, to);
    if (to == s64) return ask(af_constant_long, static_cast<long long>(bits), ndims, dims);
    if (to == u64) return ask(af_constant_ulong, bits, ndims, dims);
    return ask(af_constant, wrapped(to), ndims, dims, to);
  }

 private:
  double wrapped(af_dtype to) const {
    if (to == s32) return static_cast<int>(bits);
    if (to == s16) return static_cast<short>(bits);
    if (to == s8) return static_cast<signed char>(bits);
    return static_cast<unsigned>(bits & (to == u8 ? 0xff : to == u16 ? 0xffff : 0xffffffff));
  }
};

}  // namespace detail
}  // namespace jf
