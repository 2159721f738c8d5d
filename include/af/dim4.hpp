/// @file
/// The extents of an array, in C++.
#pragma once

#include <af/seq.h>

#include <istream>
#include <ostream>
#include <vector>  // Programs written for ArrayFire count on it.

namespace af {

class dim4 {
 public:
  dim_t dims[4];

  dim4() : dims{0, 0, 0, 0} {}
  dim4(dim_t first, dim_t second = 1, dim_t third = 1, dim_t fourth = 1) : dims{first, second, third, fourth} {}

  /// The first `ndims` extents from `extents`, and 1 for the rest.
  dim4(unsigned ndims, const dim_t* extents) : dim4(1) {
    jf::detail::require(ndims <= 4, AF_ERR_ARG, "dim4: arrays have at most 4 axes");
    jf::detail::require(extents || ndims == 0, AF_ERR_ARG, "dim4: the extents are null");
    for (unsigned a = 0; a < ndims; ++a) dims[a] = extents[a];
  }

  dim_t elements() const { return dims[0] * dims[1] * dims[2] * dims[3]; }

  /// The number of axes up to the last one longer than 1: 1 for a single element, and 0 for none.
  dim_t ndims() const { return elements() == 0 ? 0 : dims[3] != 1 ? 4 : dims[2] != 1 ? 3 : dims[1] != 1 ? 2 : 1; }

  dim_t& operator[](unsigned dim) { return dims[checked(dim)]; }
  const dim_t& operator[](unsigned dim) const { return dims[checked(dim)]; }
  dim_t* get() { return dims; }
  const dim_t* get() const { return dims; }

  bool operator==(const dim4& other) const {
    return dims[0] == other[0] && dims[1] == other[1] && dims[2] == other[2] && dims[3] == other[3];
  }
  bool operator!=(const dim4& other) const { return !(*this == other); }

#define JF_EACH_AXIS(op)                                  \
  dim4& operator op(const dim4& other) {                  \
    for (unsigned a = 0; a < 4; ++a) dims[a] op other[a]; \
    return *this;                                         \
  }
  JF_EACH_AXIS(+=)
  JF_EACH_AXIS(-=)
  JF_EACH_AXIS(*=)
#undef JF_EACH_AXIS

 private:
  static unsigned checked(unsigned dim) {
    jf::detail::require(dim < 4, AF_ERR_ARG, "dim4: the axis is not one of 0 to 3");
    return dim;
  }
};

inline dim4 operator+(dim4 first, const dim4& second) { return first += second; }
inline dim4 operator-(dim4 first, const dim4& second) { return first -= second; }
inline dim4 operator*(dim4 first, const dim4& second) { return first *= second; }

inline std::ostream& operator<<(std::ostream& stream, const dim4& d) {
  return stream << d[0] << ' ' << d[1] << ' ' << d[2] << ' ' << d[3];
}
inline std::istream& operator>>(std::istream& stream, dim4& d) { return stream >> d[0] >> d[1] >> d[2] >> d[3]; }

}  // namespace af
