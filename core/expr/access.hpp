// How a compiled kernel finds a source's elements. Knowing that in advance leaves a few instructions for each.
#pragma once

#include "core/expr/portable/job.hpp"

namespace jfire {

/// What an index along one axis goes through.
enum class Step : std::uint8_t {
  none,
  unit,
  strided,
  shifted,  ///< It counts up, and wraps at most once.
  tiled,    ///< It counts up, and wraps.
  listed,   ///< A table.
  any
};

/// Three bits for the Step of each axis, or this if elements lie in the program's own order.
using Access = std::uint16_t;
constexpr Access kDense = 0xffff;

JFIRE_HD constexpr Step step_of(Access access, int axis) {
  return access == kDense ? Step::none : static_cast<Step>(access >> 3 * axis & 7);
}

template <Step step, class Size>
JFIRE_HD Size offset_along(const Axis& axis, Size i) {
  const auto stride = static_cast<Size>(axis.stride);
  const auto period = static_cast<std::make_unsigned_t<Size>>(axis.period);
  const auto moved = static_cast<decltype(period)>(axis.start) + i;
  if constexpr (step == Step::none) return 0;
  if constexpr (step == Step::unit) return i;
  if constexpr (step == Step::strided) return i * stride;
  if constexpr (step == Step::shifted) return static_cast<Size>(moved < period ? moved : moved - period) * stride;
  if constexpr (step == Step::tiled) return static_cast<Size>(moved % period) * stride;
  if constexpr (step == Step::listed) return static_cast<Size>(axis.table[axis.start + axis.step * i]) * stride;
  if constexpr (step == Step::any) return static_cast<Size>(axis.offset(i));
}

/// From the mapping's own offset.
template <Access access, class Size>
JFIRE_HD Size offset_of(const Source& source, const portable::Place<Size>& place) {
  if constexpr (access == kDense) {
    return place.flat;
  } else {
    const Axis* axes = source.mapping.axes;
    return offset_along<step_of(access, 0)>(axes[0], place.at[0]) +
           offset_along<step_of(access, 1)>(axes[1], place.at[1]) +
           offset_along<step_of(access, 2)>(axes[2], place.at[2]) +
           offset_along<step_of(access, 3)>(axes[3], place.at[3]);
  }
}

}  // namespace jfire
