/// @file
/// Numbers, in C++.
#pragma once

#ifdef __cplusplus
#include <limits>

namespace af {

constexpr double NaN = std::numeric_limits<double>::quiet_NaN();
constexpr double Inf = std::numeric_limits<double>::infinity();
constexpr double Pi = 3.14159265358979323846;

}  // namespace af
#endif
