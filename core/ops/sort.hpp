// Sorts, selections and sets of real values. NaN is greater than any number, the two zeros are equal, and equal
// elements keep their order in either direction.
#pragma once

#include <utility>
#include <vector>

#include "core/expr/array.hpp"

namespace jfire {

Array sort(const Array& a, int axis, bool ascending);

/// The sorted values, and their indices as u32 or s64.
std::pair<Array, Array> sort_index(const Array& a, int axis, bool ascending, Type type);

std::pair<Array, Array> sort_by_key(const Array& keys, const Array& values, int axis, bool ascending);

/// The first k of `sort_index`.
std::pair<Array, Array> top(const Array& a, Index k, int axis, bool ascending, Type type);

/// For each level in [0, 1], the value that far along the sorted lane, interpolated linearly, as f64. A lane with a NaN
/// gives NaN.
Array quantiles(const Array& a, const std::vector<double>& levels, int axis);

/// Where each value would go in a sorted vector: before its equals, or with `right` after them.
Array insertion_points(const Array& sorted, const Array& values, bool right);

/// The first of each run of equal elements, as a vector.
Array distinct(const Array& grouped);
/// The sorted distinct elements, as a vector.
Array unique(const Array& a);
/// The sorted elements of both of two vectors that hold no element twice.
Array intersection(const Array& a, const Array& b);

}  // namespace jfire
