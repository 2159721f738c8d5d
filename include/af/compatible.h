/// @file
/// Older names of C++ functions.
#pragma once

#ifdef __cplusplus
#include <arrayfire.h>

namespace af {

AF_DEPRECATED("use getDeviceCount")
inline int devicecount() { return getDeviceCount(); }
AF_DEPRECATED("use getDevice")
inline int deviceget() { return getDevice(); }
AF_DEPRECATED("use setDevice")
inline void deviceset(int device) { setDevice(device); }
AF_DEPRECATED("use deviceInfo")
inline void deviceprop(char* d_name, char* d_platform, char* d_toolkit, char* d_compute) {
  deviceInfo(d_name, d_platform, d_toolkit, d_compute);
}
AF_DEPRECATED("use setUnique")
inline array setunique(const array& in, bool is_sorted = false) { return setUnique(in, is_sorted); }
AF_DEPRECATED("use setUnion")
inline array setunion(const array& first, const array& second, bool is_unique = false) {
  return setUnion(first, second, is_unique);
}
AF_DEPRECATED("use setIntersect")
inline array setintersect(const array& first, const array& second, bool is_unique = false) {
  return setIntersect(first, second, is_unique);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define JF_RENAMED_REDUCTION(old, name)                                                                 \
  AF_DEPRECATED("use " #name) inline array old(const array& in, int dim = -1) { return name(in, dim); } \
  template <class T>                                                                                    \
  AF_DEPRECATED("use " #name)                                                                           \
  T old(const array& in) {                                                                              \
    return name<T>(in);                                                                                 \
  }
JF_RENAMED_REDUCTION(alltrue, allTrue)
JF_RENAMED_REDUCTION(anytrue, anyTrue)
JF_RENAMED_REDUCTION(mul, product)
#undef JF_RENAMED_REDUCTION
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace af
#endif
