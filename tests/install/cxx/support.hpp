// Reading results back, and naming the error that an expression throws.
#pragma once

#include <arrayfire.h>

#define CATCH_CONFIG_FAST_COMPILE
#include <catch2/catch.hpp>
#include <vector>

using Values = std::vector<double>;

inline Values values(const af::array& a) {
  Values read(static_cast<size_t>(a.elements()));
  if (!read.empty()) a.as(f64).host(read.data());
  return read;
}

/// 0, 1, 2... in column-major order, stored.
inline af::array counting(const af::dim4& dims, af::dtype type = f32) { return af::iota(dims, 1, type).copy(); }

inline bool is_near(const af::array& a, const af::array& b) {
  return a.dims() == b.dims() && af::allTrue<bool>(af::abs(a - b) < 1e-4);
}

#define ERROR_OF(...)                  \
  [&]() -> af_err {                    \
    try {                              \
      __VA_ARGS__;                     \
    } catch (const af::exception& e) { \
      return e.err();                  \
    }                                  \
    return AF_SUCCESS;                 \
  }()
