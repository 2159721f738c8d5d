/// @file
/// The element type that goes with each C++ type.
#pragma once

#include <af/complex.h>
#include <af/half.h>

#include <complex>

namespace af {

/// `af_type` is the element type that T is the host form of, `ctype` the one that `constant` makes from a T by default,
/// and `base_type` the type of its components. A program may add its own types.
template <typename T>
struct dtype_traits;

#define JF_TRAITS(T, type, constant_type, Base, name)   \
  template <>                                           \
  struct dtype_traits<T> {                              \
    enum { af_type = (type), ctype = (constant_type) }; \
    typedef Base base_type;                             \
    static const char* getName() { return name; }       \
  };

JF_TRAITS(half, f16, f16, half, "half")
JF_TRAITS(float, f32, f32, float, "float")
JF_TRAITS(double, f64, f32, double, "double")
JF_TRAITS(cfloat, c32, c32, float, "std::complex<float>")
JF_TRAITS(cdouble, c64, c64, double, "std::complex<double>")
JF_TRAITS(std::complex<float>, c32, c32, float, "std::complex<float>")
JF_TRAITS(std::complex<double>, c64, c64, double, "std::complex<double>")
JF_TRAITS(bool, b8, b8, bool, "bool")
JF_TRAITS(char, b8, f32, char, "char")
JF_TRAITS(signed char, s8, f32, signed char, "schar")
JF_TRAITS(unsigned char, u8, f32, unsigned char, "uchar")
JF_TRAITS(short, s16, s16, short, "short")
JF_TRAITS(unsigned short, u16, u16, unsigned short, "ushort")
JF_TRAITS(int, s32, f32, int, "int")
JF_TRAITS(unsigned, u32, f32, unsigned, "uint")
JF_TRAITS(long, s64, s64, long, "long")
JF_TRAITS(unsigned long, u64, u64, unsigned long, "ulong")
JF_TRAITS(long long, s64, s64, long long, "long")
JF_TRAITS(unsigned long long, u64, u64, unsigned long long, "ulong")

#undef JF_TRAITS

}  // namespace af
