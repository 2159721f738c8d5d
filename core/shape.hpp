// The four extents of an array.
#pragma once

#include <iosfwd>

#include "core/scalars.hpp"

namespace jfire {

constexpr int kRank = 4;

struct Shape {
  Index extents[kRank];

  JFIRE_HD Index& operator[](int axis) { return extents[axis]; }
  JFIRE_HD Index operator[](int axis) const { return extents[axis]; }
  JFIRE_HD Index elements() const { return extents[0] * extents[1] * extents[2] * extents[3]; }

  /// The indices of an element, from its place in column-major order.
  JFIRE_HD Shape position_of(Index flat) const {
    Shape position{};
    for (int a = 0; a < kRank; ++a) {
      if (flat < extents[a]) {
        position[a] = flat;
        break;
      }
      position[a] = flat % extents[a];
      flat /= extents[a];
    }
    return position;
  }

  /// The number of axes up to the last that is longer than 1; 0 if there are no elements.
  int rank() const;
  /// Whether at most one axis is longer than 1.
  bool is_vector() const;

  /// Whether each extent is the other shape's, or 1.
  bool stretches_to(const Shape& other) const;

  Shape with(int axis, Index extent) const {
    Shape result = *this;
    result[axis] = extent;
    return result;
  }

  friend bool operator==(const Shape& a, const Shape& b) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
  }
  friend bool operator!=(const Shape& a, const Shape& b) { return !(a == b); }
};

inline Shape column(Index length) { return {{length, 1, 1, 1}}; }

/// A shape seen around one axis: element (i, k, o) is at flat position i + inner * (k + length * o).
struct Lanes {
  Index inner, length, outer;

  JFIRE_HD Index count() const { return inner * outer; }
  JFIRE_HD Index elements() const { return inner * length * outer; }
  JFIRE_HD Index start(Index lane) const { return lane % inner + lane / inner * inner * length; }
};

/// Stands for an axis where an operation may also take all elements as one lane.
constexpr int kAllAxes = -1;

Lanes lanes_of(const Shape& shape, int axis);

/// Refuses negative extents, and shapes so large that offsets in bytes could overflow.
const Shape& checked(const Shape& shape);

/// a * b, refused where it overflows.
Index checked_product(Index a, Index b);

/// The shape to which both stretch: on each axis the extents agree, or one is 1.
Shape broadcast(const Shape& a, const Shape& b);

std::ostream& operator<<(std::ostream& stream, const Shape& shape);

}  // namespace jfire
