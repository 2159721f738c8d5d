#include "core/ops/rearrange.hpp"

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/index.hpp"

namespace jfire {

Array reorder(const Array& a, const std::array<int, kRank>& order) { return as_rearranged(permute(a, order)); }

Array transpose(const Array& a) { return reorder(a, {1, 0, 2, 3}); }

Array flip(const Array& a, int axis) {
  const Index extent = a->shape[axis];
  return as_rearranged(slice(a, axis, {extent - 1, -1, extent}));
}

Array tile(const Array& a, const Shape& repeats) {
  Shape shape;
  for (int axis = 0; axis < kRank; ++axis) shape[axis] = checked_product(a->shape[axis], repeats[axis]);
  return wrap(a, checked(shape), {});
}

Array shift(const Array& a, const Shape& distances) {
  if (a->elements() == 0) return a;
  Shape start;
  for (int axis = 0; axis < kRank; ++axis) start[axis] = floor_mod(-distances[axis], a->shape[axis]);
  return wrap(a, a->shape, start);
}

Array join(const std::vector<Array>& parts, int axis) {
  std::vector<Array> kept;
  for (const Array& part : parts) {
    if (part->elements() > 0) kept.push_back(part);
  }
  if (kept.size() < 2) return kept.empty() ? parts[0] : kept[0];
  Type type = kept[0]->type;
  Shape shape = kept[0]->shape.with(axis, 0);
  for (const Array& part : kept) {
    require(part->shape.with(axis, 0) == shape.with(axis, 0), AF_ERR_SIZE, "the shapes ", kept[0]->shape, " and ",
            part->shape, " differ on an axis other than ", axis);
    type = promote(type, part->type);
    shape = checked(shape.with(axis, shape[axis] + part->shape[axis]));
  }
  Array result = allocate(type, shape);
  Mapping place = result->layout;
  for (const Array& part : kept) {
    store(cast(part, type), part->shape, *result->buffer, place);
    place.offset += part->shape[axis] * place.axes[axis].stride;
  }
  return result;
}

Array pad(const Array& a, const Shape& before, const Shape& after, af_border_type border) {
  Shape shape, start;
  Selection inside;
  for (int axis = 0; axis < kRank; ++axis) {
    const Index extent = a->shape[axis];
    shape[axis] = checked(column(before[axis]))[0] + extent + checked(column(after[axis]))[0];
    start[axis] = floor_mod(-before[axis], greater<Index>(extent, 1));
    inside[axis].slice = {before[axis], 1, extent};
  }
  if (checked(shape).elements() == 0) return make_empty(a->type, shape);
  if (border == AF_PAD_ZERO) return settled(assign(constant(0, a->type, shape), inside, a));
  require(a->elements() > 0, AF_ERR_SIZE, "the empty array ", a->shape, " has no elements to pad with");
  if (border == AF_PAD_PERIODIC) return wrap(a, shape, start);
  Array result = a;
  for (int axis = 0; axis < kRank; ++axis) {
    if (shape[axis] == a->shape[axis]) continue;
    const Index extent = a->shape[axis];
    const Array place = positions(column(shape[axis]));
    if (border == AF_PAD_SYM) {
      // One period is the axis and its mirror image, which lookups make of the indices up to twice the extent.
      const Array turn = place + constant(floor_mod(-before[axis], 2 * extent), s64);
      result = lookup(result, binary(Op::mod, turn, constant(2 * extent, s64)), axis);
    } else {
      result =
          lookup(result, clamp(place - constant(before[axis], s64), constant(0, s64), constant(extent - 1, s64)), axis);
    }
  }
  return result;
}

}  // namespace jfire
