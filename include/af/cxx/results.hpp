/// @file
/// Results that come back as host numbers of the type that the caller names.
#pragma once

#include <af/cxx/data.hpp>

namespace jf {
namespace detail {

/// Only a 64-bit integer can hold more than the doubles in which the C API returns numbers.
template <class T>
using IsLong = std::integral_constant<bool, std::is_integral<T>::value && sizeof(T) == 8>;

template <class T, class = void>
struct Result {
  static T from(double real, double) { return static_cast<T>(real); }
};
template <class T>
struct Result<T, typename std::enable_if<std::is_integral<T>::value && !std::is_same<T, bool>::value>::type> {
  /// Wraps, where a plain conversion is undefined.
  static T from(double real, double) {
    require(real >= -9223372036854775808.0 && real < 18446744073709551616.0, AF_ERR_TYPE,
            "the result is NaN, or too large for an integer");
    return real < 0 ? static_cast<T>(static_cast<long long>(real))
                    : static_cast<T>(static_cast<unsigned long long>(real));
  }
};
template <class T>
struct Result<T, typename std::enable_if<is_complex(type_of<T>())>::type> {
  using Part = typename af::dtype_traits<T>::base_type;
  static T from(double real, double imag) { return T(static_cast<Part>(real), static_cast<Part>(imag)); }
};
template <>
struct Result<af::half> {
  static af::half from(double real, double) { return af::constant(real, 1, f16).scalar<af::half>(); }
};

/// The number that a C function returns in its first two parameters, given the others.
template <class T, class Function, class... Arguments>
T number(Function function, const Arguments&... arguments) {
  double real = 0, imag = 0;
  check(function(&real, &imag, detail::raw(arguments)...));
  return Result<T>::from(real, imag);
}

/// Integers in 64 bits, so that sums and products wrap no sooner than the result does.
inline af::array widened(const af::array& in) {
  const af_dtype type = in.type();
  return in.as(type == u64 || type == u32 || type == u16 || type == u8 ? u64 : s64);
}

/// A result computed from `in`, as a T. Where a double has rounded an integer that T holds, `again` gives it as an
/// array.
template <class T, class Again>
typename std::enable_if<IsLong<T>::value, T>::type exact(const af::cdouble& z, const af::array& in, Again again) {
  if (std::fabs(z.real) < 9007199254740992.0 || !in.isinteger()) return Result<T>::from(z.real, z.imag);
  return again().as(type_of<T>()).template scalar<T>();
}
template <class T, class Again>
typename std::enable_if<!IsLong<T>::value, T>::type exact(const af::cdouble& z, const af::array&, Again) {
  return Result<T>::from(z.real, z.imag);
}

/// Reduces all of `in`, with a C function that gives a number or with its twin that gives an array.
template <class T>
struct Whole {
  template <class ToNumber, class ToArray, class... Arguments>
  static T of(ToNumber to_number, ToArray to_array, const af::array& in, Arguments... arguments) {
    const auto z = detail::number<af::cdouble>(to_number, in, arguments...);
    return detail::exact<T>(z, in, [&] { return detail::make(to_array, widened(in), arguments...); });
  }
};
template <>
struct Whole<af::array> {
  template <class ToNumber, class ToArray, class... Arguments>
  static af::array of(ToNumber, ToArray to_array, const af::array& in, Arguments... arguments) {
    return detail::make(to_array, in, arguments...);
  }
};

}  // namespace detail
}  // namespace jf
