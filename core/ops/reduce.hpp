// Reductions along an axis or over kAllAxes, fused with their input.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// The shape with the axis, or all of them, cut to 1.
Shape reduced(const Shape& shape, int axis);

/// Folds with add, mul, min or max in a wide accumulator, and casts that to `result`.
Array reduce(Op op, const Array& a, int axis, Type result);

/// The type of ArrayFire's sums and products.
Type sum_type(Type type);
/// The type that holds a sum or product with the least loss.
Type wide_type(Type type);

/// 1 for each element that is not zero, as u8.
Array truth(const Array& a);

Array replace_nan(const Array& a, double value);

}  // namespace jfire
