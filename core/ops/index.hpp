// Reading and writing selected elements.
#pragma once

#include "core/expr/views.hpp"
#include "core/expr/write.hpp"

namespace jfire {

/// The elements that `indices` lists, if it is set, and else the slice. Indices outside the axis are mirrored into it.
struct Selector {
  Slice slice;
  Array indices;

  Index count() const { return indices ? indices->elements() : slice.count; }
};

using Selection = std::array<Selector, kRank>;

/// All of a shape.
Selection everything(const Shape& shape);

Array lookup(const Array& a, const Array& indices, int axis);
Array index(const Array& a, const Selection& selection);

/// A pending write of the value, cast and broadcast to the selection. Of repeated indices, the last counts.
Array assign(const Array& target, const Selection& selection, const Array& value);

/// The same with positions that count through all elements. The result has the target's shape.
Array assign_flat(const Array& target, const Selector& selector, const Array& value);

}  // namespace jfire
