// Reductions along an axis or over kAllAxes, fused with their input.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// The shape with the axis, or all of them, cut to 1.
Shape reduced(const Shape& shape, int axis);

/// The fold of no elements.
Array nothing(Op op, Type type, const Shape& shape);

/// Folds with add, mul, min or max in a wide accumulator, and casts that to `result`.
Array reduce(Op op, const Array& a, int axis, Type result);

/// Whether some element is not zero.
bool any(const Array& a);

/// The type of ArrayFire's sums and products.
Type sum_type(Type type);
/// The type that holds a sum or product with the least loss.
Type wide_type(Type type);

/// 1 for each element that is not zero, as u8.
Array truth(const Array& a);

/// The first least or greatest element of each lane, ignoring NaN, and its index as `type`.
std::pair<Array, Array> find_extreme(Op op, const Array& a, int axis, Type type);

/// Casts indices or counts of at most `bound` to u32 or s64, and refuses values that the type cannot hold.
Array narrow_indices(const Array& indices, Index bound, Type type);

Array replace_nan(const Array& a, double value);

}  // namespace jfire
