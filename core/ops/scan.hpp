// Running folds, differences, and what follows from runs of equal keys.
#pragma once

#include <utility>

#include "core/expr/array.hpp"

namespace jfire {

/// Running add, mul, min or max, in the type of a sum. With `keys`, of the same shape, each run of equal keys is
/// scanned on its own.
Array scan(Op op, const Array& a, int axis, bool inclusive = true, const Array& keys = {});

/// Each element less the one before it.
Array difference(const Array& a, int axis);

/// Whether each element is the first of a run of equal ones along the axis. NaN equals NaN here.
Array run_starts(const Array& a, int axis);

/// The lengths of the runs that begin at `starts`, an s64 vector, among `length` elements.
Array run_lengths(const Array& starts, Index length);

/// The flat positions of the elements that are not zero, as u32 or s64.
Array where(const Array& a, Type type);

/// For each run of equal keys in a vector, the key and the fold of the values at its places along the axis.
std::pair<Array, Array> reduce_by_key(Op op, const Array& keys, const Array& values, int axis, Type result);

/// `a` with slice i of `values` added to its slice indices[i] along the axis.
Array scatter_add(const Array& a, const Array& indices, const Array& values, int axis);

}  // namespace jfire
