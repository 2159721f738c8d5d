/// @file
/// Host numbers as arguments.
#pragma once

#include <af/cxx/call.hpp>
#include <af/dim4.hpp>
#include <af/traits.hpp>
#include <cstring>
#include <type_traits>
#include <utility>

namespace jf {
namespace detail {

template <class T>
constexpr af_dtype type_of() {
  return static_cast<af_dtype>(af::dtype_traits<T>::af_type);
}

constexpr bool is_complex(af_dtype type) { return type == c32 || type == c64; }
constexpr bool is_floating(af_dtype type) { return type == f32 || type == f64 || type == f16 || is_complex(type); }

// Overloads, so that enumerations and classes convert to an element as they would in any call.
#define JF_ELEMENT(T) \
  inline T element(T x) { return x; }
JF_ELEMENT(bool)
JF_ELEMENT(char)
JF_ELEMENT(signed char)
JF_ELEMENT(unsigned char)
JF_ELEMENT(short)
JF_ELEMENT(unsigned short)
JF_ELEMENT(int)
JF_ELEMENT(unsigned)
JF_ELEMENT(long)
JF_ELEMENT(unsigned long)
JF_ELEMENT(long long)
JF_ELEMENT(unsigned long long)
JF_ELEMENT(float)
JF_ELEMENT(double)
JF_ELEMENT(af::half)
JF_ELEMENT(af::cfloat)
JF_ELEMENT(af::cdouble)
JF_ELEMENT(std::complex<float>)
JF_ELEMENT(std::complex<double>)
#undef JF_ELEMENT
inline double element(long double x) { return static_cast<double>(x); }

/// A parameter that takes any host number, and keeps its type and all its bits.
struct Number {
  template <class T, class Element = decltype(detail::element(std::declval<const T&>()))>
  Number(const T& x) : type(type_of<Element>()) {
    const Element value = detail::element(x);
    std::memcpy(bytes, &value, sizeof value);
  }

  af_dtype type;
  unsigned char bytes[sizeof(af::cdouble)];
};

}  // namespace detail
}  // namespace jf
