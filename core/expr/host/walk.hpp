// Cuts a range of flat positions into the pieces that a mapping keeps evenly spaced.
#pragma once

#include "core/expr/host/movers.hpp"
#include "core/views/layout.hpp"

namespace jfire::host {

/// Elements at offset + i * stride + r * row_stride; with a table, at offset + table[i * step] * stride.
struct Piece {
  Index offset;
  Runs runs;
  const Index* table;
  Index step;
};

/// The first piece of up to `count` elements along an axis, from index `i`.
inline Piece piece_along(const Axis& axis, Index offset, Index i, Index count) {
  Index position = axis.start + axis.step * i;
  if (axis.period != 0) {
    position = floor_mod(position, axis.period);
    const Index room = axis.step > 0 ? axis.period - 1 - position : position;
    count = lesser(count, room / std::abs(axis.step) + 1);
  }
  if (axis.table) return {offset, {count, axis.stride, 1, 0}, axis.table + position, axis.step};
  return {offset + position * axis.stride, {count, axis.step * axis.stride, 1, 0}, nullptr, 0};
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
      if (mapping_.continues(last, shape_[last], a)) {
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

  /// Calls f(done, piece) for the pieces of [begin, begin + count), where `done` elements came before.
  template <class F>
  void for_pieces(Index begin, Index count, const F& f) const {
    Shape position = shape_.position_of(begin);
    for (Index done = 0; done < count;) {
      const Index wanted = lesser(count - done, shape_[0] - position[0]);
      Piece piece = piece_along(mapping_.axes[0], row_offset(mapping_, position), position[0], wanted);
      if (piece.runs.count == shape_[0] && !piece.table && !mapping_.axes[1].table && shape_[1] > 1) {
        const Index rows = lesser((count - done) / shape_[0], shape_[1] - position[1]);
        const Runs down = piece_along(mapping_.axes[1], 0, position[1], rows).runs;
        piece.runs.rows = down.count;
        piece.runs.row_stride = down.stride;
      }
      f(done, piece);
      done += piece.runs.count * piece.runs.rows;
      position[0] += piece.runs.count;
      position[1] += piece.runs.rows - 1;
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
