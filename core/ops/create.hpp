// Arrays made from their shapes, and diagonals and triangles.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// Each element is its index along the axis, as s32 or s64.
Array indices(const Shape& shape, int axis);
/// Each element is its flat position, as s32 or s64.
Array positions(const Shape& shape);

Array identity(const Shape& shape, Type type);
/// A square matrix for each column, which becomes its diagonal number `offset`.
Array diagonal_matrix(const Array& columns, Index offset);
Array diagonal(const Array& matrices, Index offset);
Array triangle(const Array& matrices, bool upper, bool unit_diagonal);

}  // namespace jfire
