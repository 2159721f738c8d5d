// Views of arrays. None copies a load; a cheap expression passes the view down to its leaves and stays lazy.
// Arguments are valid: the operations above check them.
#pragma once

#include <array>

#include "core/expr/array.hpp"

namespace jfire {

using Slices = std::array<Slice, kRank>;

/// All of a shape.
Slices whole(const Shape& shape);
Shape shape_of(const Slices& slices);

Array slice(const Array& array, const Slices& slices);
Array slice(const Array& array, int axis, const Slice& part);

/// A slice, or null if taking it would compute the whole array.
Array lazy_slice(const Array& array, const Slices& slices);

/// Repeats axes of extent 1.
Array broadcast_to(const Array& array, const Shape& shape);

/// Axis a of the result is axis order[a] of the array.
Array permute(const Array& array, const std::array<int, kRank>& order);

/// Element i of each axis is element (i + start) mod extent of the array.
Array wrap(const Array& array, const Shape& shape, const Shape& start);

/// Element i of the axis is element table[i] of the array. The table holds `count` s64 positions inside the axis, and
/// no array loads from it.
Array look_up(const Array& array, int axis, const BufferRef& table, Index count);

/// The same elements in the same order.
Array reshape(const Array& array, const Shape& shape);
inline Array flat(const Array& array) { return reshape(array, column(array->elements())); }

/// The same bits as another type of the same width.
Array reinterpret(const Array& array, Type type);

/// Marks a new view as one that evaluation turns into a copy.
Array as_rearranged(Array view);

}  // namespace jfire
