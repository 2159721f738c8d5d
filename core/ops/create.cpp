#include "core/ops/create.hpp"

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/expr/views.hpp"
#include "core/expr/write.hpp"
#include "core/ops/elementwise.hpp"

namespace jfire {

Array indices(const Shape& shape, int axis) {
  Layout layout = Layout::contiguous(shape);
  for (int a = 0; a < kRank; ++a) layout.axes[a].stride = a == axis;
  return make_index(shape, layout);
}

Array positions(const Shape& shape) { return make_index(shape, Layout::contiguous(shape)); }

Array identity(const Shape& shape, Type type) { return cast(indices(shape, 0) == indices(shape, 1), type); }

Array diagonal_matrix(const Array& columns, Index offset) {
  const Shape& from = columns->shape;
  require(from[3] == 1, AF_ERR_SIZE, "the diagonal matrices of ", from, " would need five axes");
  if (from.elements() == 0) return columns;
  const Index side = from[0] + std::abs(offset);
  const Shape shape = checked({{side, side, from[1], from[2]}});
  Layout region = Layout::contiguous(from, offset < 0 ? -offset : offset * side);
  region.axes[0].stride = side + 1;
  region.axes[1].stride = side * side;
  region.axes[2].stride = side * side * from[1];
  return settled(make_write(constant(0, columns->type, shape), region, from, columns));
}

Array diagonal(const Array& matrices, Index offset) {
  const Shape& from = matrices->shape;
  const Index row = greater<Index>(-offset, 0);
  const Index col = greater<Index>(offset, 0);
  const Index length = greater<Index>(lesser(from[0] - row, from[1] - col), 0);
  const Shape shape{{length, 1, from[2], from[3]}};
  if (shape.elements() == 0) return make_empty(matrices->type, shape);
  if (!matrices->is_load() || !matrices->layout.is_plain()) evaluate(matrices);
  Layout layout = matrices->layout;
  layout.offset = layout.at({{row, col, 0, 0}});
  layout.axes[0].stride += layout.axes[1].stride;
  return as_rearranged(make_load(matrices->buffer, matrices->type, shape, layout));
}

Array triangle(const Array& matrices, bool upper, bool unit_diagonal) {
  const Array row = indices(matrices->shape, 0);
  const Array col = indices(matrices->shape, 1);
  const Array kept = select(upper ? row <= col : col <= row, matrices, constant(0, matrices->type));
  return unit_diagonal ? select(row == col, constant(1, matrices->type), kept) : kept;
}

}  // namespace jfire
