#include "core/views/layout.hpp"

namespace jfire {

bool Mapping::same_as(const Mapping& other, const Shape& shape) const {
  for (int a = 0; a < kRank; ++a) {
    if (shape[a] > 1 && !(axes[a] == other.axes[a])) return false;
  }
  return offset == other.offset;
}

std::pair<Index, Index> Mapping::span(const Shape& shape) const {
  if (!is_plain()) return {0, std::numeric_limits<Index>::max()};
  std::pair span{offset, offset};
  for (int a = 0; a < kRank; ++a) {
    const Index reach = (shape[a] - 1) * axes[a].stride;
    (reach < 0 ? span.first : span.second) += reach;
  }
  return span;
}

Layout Layout::contiguous(const Shape& shape, Index offset) {
  Layout layout;
  layout.offset = offset;
  Index stride = 1;
  for (int a = 0; a < kRank; ++a) {
    layout.axes[a] = Axis::strided(stride);
    stride *= shape[a];
  }
  return layout;
}

void Layout::slice(int axis, const Slice& slice) {
  Axis& a = axes[axis];
  const Index step = slice.count > 1 ? slice.step : 1;
  a.start += a.step * slice.begin;
  a.step *= step;
  if (a.period != 0) {
    a.start = floor_mod(a.start, a.period);
    const Index last = a.start + a.step * (slice.count - 1);
    if (last >= 0 && last < a.period) a.period = 0;
  }
  if (a.table && slice.count == 1) {
    const BufferRef& table = tables[axis];
    table->read(&a.start, a.start * Index{sizeof(Index)}, sizeof(Index));
    a.table = nullptr;
    tables[axis] = {};
  }
  if (a.is_plain()) {
    offset += a.start * a.stride;
    a = Axis::strided(a.stride * a.step);
  }
}

void Layout::permute(const int order[kRank]) {
  const Layout old = *this;
  for (int a = 0; a < kRank; ++a) {
    axes[a] = old.axes[order[a]];
    tables[a] = old.tables[order[a]];
  }
}

void Layout::wrap(int axis, Index extent, Index start) {
  if (extent == 1) axes[axis].stride = 0;
  if (axes[axis].stride == 0) return;
  axes[axis].period = extent;
  axes[axis].start = start;
}

void Layout::look_up(int axis, BufferRef table, Index count) {
  if (axes[axis].stride == 0) return;
  axes[axis].table = table->as<Index>();
  tables[axis] = std::move(table);
  slice(axis, {0, 1, count});
}

bool Layout::reshape(const Shape& from, const Shape& to) {
  if (!is_plain()) return false;
  Axis result[kRank];
  int next = 0;  // Old axes are merged into a run of evenly spaced elements, from which new axes are split.
  Index run = 1;
  Index stride = 1;
  for (int a = 0; a < kRank; ++a) {
    while (run % to[a] != 0) {
      if (run == 1) {
        stride = axes[next].stride;
      } else if (from[next] > 1 && axes[next].stride != stride * run) {
        return false;
      }
      run *= from[next++];
    }
    result[a] = Axis::strided(stride);
    stride *= to[a];
    run /= to[a];
  }
  for (int a = 0; a < kRank; ++a) axes[a] = result[a];
  return true;
}

}  // namespace jfire
