/// @file
/// Host arithmetic on cfloat and cdouble, which is that of std::complex.
#pragma once

#include <af/complex.h>

#include <complex>
#include <istream>
#include <ostream>

namespace jf {
namespace detail {

inline std::complex<double> wide(double x) { return x; }
inline std::complex<double> wide(const af::cfloat& z) { return {z.real, z.imag}; }
inline std::complex<double> wide(const af::cdouble& z) { return {z.real, z.imag}; }

template <class Complex>
Complex narrow(const std::complex<double>& z) {
  using Part = decltype(Complex::real);
  return Complex(static_cast<Part>(z.real()), static_cast<Part>(z.imag()));
}

}  // namespace detail
}  // namespace jf

namespace af {

#define JF_OPERATOR(op, Result, Left, Right)                                           \
  inline Result operator op(const Left& lhs, const Right& rhs) {                       \
    return jf::detail::narrow<Result>(jf::detail::wide(lhs) op jf::detail::wide(rhs)); \
  }
#define JF_ARITHMETIC(Result, Left, Right) \
  JF_OPERATOR(+, Result, Left, Right)      \
  JF_OPERATOR(-, Result, Left, Right)      \
  JF_OPERATOR(*, Result, Left, Right)      \
  JF_OPERATOR(/, Result, Left, Right)
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define JF_COMPLEX(Complex, Part)                                                                             \
  JF_ARITHMETIC(Complex, Complex, Complex)                                                                    \
  JF_ARITHMETIC(Complex, Complex, double)                                                                     \
  JF_ARITHMETIC(Complex, double, Complex)                                                                     \
  inline Part real(Complex z) { return z.real; }                                                              \
  inline Part imag(Complex z) { return z.imag; }                                                              \
  inline Part abs(const Complex& z) { return std::hypot(z.real, z.imag); }                                    \
  inline Complex conj(const Complex& z) { return Complex(z.real, -z.imag); }                                  \
  inline bool operator==(const Complex& a, const Complex& b) { return a.real == b.real && a.imag == b.imag; } \
  inline bool operator!=(const Complex& a, const Complex& b) { return !(a == b); }                            \
  inline std::ostream& operator<<(std::ostream& stream, const Complex& z) {                                   \
    return stream << '(' << z.real << ',' << z.imag << ')';                                                   \
  }                                                                                                           \
  inline std::istream& operator>>(std::istream& stream, Complex& z) {                                         \
    std::complex<double> read;                                                                                \
    if (stream >> read) z = jf::detail::narrow<Complex>(read);                                                \
    return stream;                                                                                            \
  }

JF_COMPLEX(cfloat, float)
JF_COMPLEX(cdouble, double)
JF_ARITHMETIC(cdouble, cfloat, cdouble)
JF_ARITHMETIC(cdouble, cdouble, cfloat)

#undef JF_COMPLEX
// NOLINTEND(bugprone-macro-parentheses)
#undef JF_ARITHMETIC
#undef JF_OPERATOR

}  // namespace af
