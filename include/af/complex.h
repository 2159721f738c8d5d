/// @file
/// The host forms of c32 and c64 elements. In C++ they belong to namespace af.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
namespace af {
#endif

/// A c32 element.
typedef struct af_cfloat {
  float real;
  float imag;
#ifdef __cplusplus
  af_cfloat(float re = 0, float im = 0) : real(re), imag(im) {}
#endif
} af_cfloat;

/// A c64 element.
typedef struct af_cdouble {
  double real;
  double imag;
#ifdef __cplusplus
  af_cdouble(double re = 0, double im = 0) : real(re), imag(im) {}
#endif
} af_cdouble;

#ifdef __cplusplus
using cfloat = af_cfloat;
using cdouble = af_cdouble;
}  // namespace af
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <af/cxx/complex.hpp>
#endif
