// Cuts a range of flat positions into the pieces that a mapping keeps evenly spaced.
#pragma once

#include "core/expr/host/movers.hpp"
#include "core/views/layout.hpp"

namespace jfire::host {

/// The first runs of up to `count` elements along an axis, from index `i`. Adds their start to `offset`.
inline Runs run_along(const Axis& axis, Index& offset, Index i, Index count) {
  Index position = axis.start + axis.step * i;
  if (axis.period != 0) {
    position = floor_mod(position, axis.period);
    const Index room = axis.step > 0 ? axis.period - 1 - position : position;
    count = lesser(count, room / std::abs(axis.step) + 1);
  }
  if (axis.table) return {count, axis.stride, 1, 0, axis.table + position, axis.step};
  offset += position * axis.stride;
  return {count, axis.step * axis.stride, 1, 0};
}

/// The offset of the row along axis 0 that holds a position.
inline Index row_offset(const Mapping& mapping, const Shape& position) {
  Index offset = mapping.offset;
  for (int a = 1; a < kRank; ++a) offset += mapping.axes[a].offset(position[a]);
  return offset;
}

/// One mapping with its own axes merged as far as they go, which is often further than a whole program's.
class Walk {
 public:
  Walk() = default;
  Walk(const Mapping& mapping, const Shape& shape) : mapping_(mapping), shape_(column(shape[0])) {
    int last = 0;
    for (int a = 1; a < kRank && shape[a] > 1; ++a) {
      const Axis& next = mapping.axes[a];
      Axis& axis = mapping_.axes[last];
      if (axis.is_plain() && !next.table && next.step == 1 && next.stride == axis.stride * shape_[last]) {
        // Whole rows that wrap round are one long row that does.
        axis.start = next.start * shape_[last];
        axis.period = next.period * shape_[last];
        shape_[last] *= shape[a];
      } else {
        mapping_.axes[++last] = mapping.axes[a];
        shape_[last] = shape[a];
      }
    }
    while (++last < kRank) mapping_.axes[last] = Axis::strided(0);
  }

  /// The number of positions after which the elements repeat; 0 if they do not, or not that simply.
  Index period() const {
    const Axis& first = mapping_.axes[0];
    if (shape_[1] == 1) return first.step == 1 ? first.period : 0;
    return shape_[2] == 1 && mapping_.axes[1].stride == 0 ? shape_[0] : 0;
  }

  /// Calls f(done, pitch, offset, runs) for the pieces of [begin, begin + count). Row r of a piece is at `offset` plus
  /// r row strides in memory, and at done + r * pitch in the range.
  template <class F>
  void for_pieces(Index begin, Index count, const F& f) const {
    const Index row = shape_[0];
    Shape position = shape_.position_of(begin);
    for (Index done = 0; done < count;) {
      const Index width = lesser(count - done, row - position[0]);
      Index start = row_offset(mapping_, position);
      Runs down{1, 0, 1, 0};
      if (width == row && count - done >= 2 * row) {
        start -= mapping_.axes[1].offset(position[1]);
        down = run_along(mapping_.axes[1], start, position[1], lesser((count - done) / row, shape_[1] - position[1]));
      }
      const Index rows = down.count;
      for (Index i = 0; i < width;) {
        Index offset = start;
        Runs runs = run_along(mapping_.axes[0], offset, position[0] + i, width - i);
        runs.rows = rows;
        runs.row_stride = down.stride;
        runs.row_table = down.table;
        runs.row_step = down.step;
        f(done + i, row, offset, runs);
        i += runs.count;
      }
      done += width * rows;
      position[0] += width;
      position[1] += rows - 1;
      for (int a = 0; a + 1 < kRank && position[a] == shape_[a]; ++a) {
        position[a] = 0;
        ++position[a + 1];
      }
    }
  }

 private:
  Mapping mapping_;
  Shape shape_;
};

}  // namespace jfire::host
