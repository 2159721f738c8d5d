/// @file
/// The host form of an f16 element.
#pragma once

/// An IEEE 754 binary16 number, as its 16 bits or as its three fields.
__extension__ typedef struct {
  union {
    unsigned short data_ : 16;
    __extension__ struct {
      unsigned short fraction : 10;
      unsigned short exponent : 5;
      unsigned short sign : 1;
    };
  };
} af_half;

#ifdef __cplusplus
namespace af {
using half = af_half;
}
#else
typedef af_half half;
#endif
