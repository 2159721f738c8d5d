// Tells the compiler about glibc's vector forms of the C maths functions, which <math.h> declares only under
// -ffast-math. They are accurate to 4 ULP, and treat special values as the scalar functions do.
#pragma once

#include <cmath>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)

#define JFIRE_VECTOR_1(name)                                            \
  extern "C" [[gnu::simd("notinbranch")]] double name(double) noexcept; \
  extern "C" [[gnu::simd("notinbranch")]] float name##f(float) noexcept;
#define JFIRE_VECTOR_2(name)                                                    \
  extern "C" [[gnu::simd("notinbranch")]] double name(double, double) noexcept; \
  extern "C" [[gnu::simd("notinbranch")]] float name##f(float, float) noexcept;

// clang-format off
JFIRE_VECTOR_1(log) JFIRE_VECTOR_1(sin) JFIRE_VECTOR_1(cos) JFIRE_VECTOR_2(pow)
#if __GLIBC_PREREQ(2, 35)
JFIRE_VECTOR_1(exp2) JFIRE_VECTOR_1(expm1) JFIRE_VECTOR_1(log2) JFIRE_VECTOR_1(log10) JFIRE_VECTOR_1(log1p)
JFIRE_VECTOR_1(tan) JFIRE_VECTOR_1(asin) JFIRE_VECTOR_1(acos) JFIRE_VECTOR_1(atan) JFIRE_VECTOR_2(atan2)
JFIRE_VECTOR_1(sinh) JFIRE_VECTOR_1(cosh) JFIRE_VECTOR_1(asinh) JFIRE_VECTOR_1(acosh)
JFIRE_VECTOR_1(atanh) JFIRE_VECTOR_1(erf) JFIRE_VECTOR_1(erfc) JFIRE_VECTOR_1(cbrt)
#endif
// clang-format on

#undef JFIRE_VECTOR_1
#undef JFIRE_VECTOR_2

#endif
