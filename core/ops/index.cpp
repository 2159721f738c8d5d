#include "core/ops/index.hpp"

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/reduce.hpp"

namespace jfire {
namespace {

/// The indices as positions inside an axis, in a buffer of their own.
BufferRef table_of(const Array& indices, Index extent) {
  require(!is_complex(indices->type) && indices->type != b8, AF_ERR_ARG, "indices cannot be ", name_of(indices->type));
  if (indices->elements() == 0) return {};
  require(extent > 0, AF_ERR_SIZE, "an axis of extent 0 has no element to select");
  // A look at the largest is cheaper than mirroring each of many indices, which does not vectorise.
  const bool is_worth_a_look = indices->elements() > 256 && indices->is_load() && width_of(indices->type) >= 4 &&
                               is_integer(indices->type) && extent <= INT32_MAX && !on_device();
  if (is_worth_a_look) {
    const Array largest = reduce(Op::max, cast(indices, unsigned_of_width(width_of(indices->type))), kAllAxes, u64);
    if (number<std::uint64_t>(largest) < static_cast<std::uint64_t>(extent)) return copy(cast(indices, s64))->buffer;
  }
  return copy(compute(Op::mirror, s64, indices, constant(extent, s64)))->buffer;
}

/// Besides broadcasting, a vector fits a vector of its length, whichever way either points.
Array fitted(const Array& value, const Shape& region) {
  if (value->elements() == region.elements() && value->shape.is_vector() && region.is_vector()) {
    return reshape(value, region);
  }
  require(value->shape.stretches_to(region), AF_ERR_SIZE, "a value of shape ", value->shape,
          " does not fit a selection of shape ", region);
  return value;
}

/// Where the elements at some flat positions lie in a load's buffer.
Array offsets_of(const Node& load, const Array& places) {
  Array rest = cast(places, s64);
  Array offsets = constant(load.layout.offset, s64);
  for (int a = 0; a < load.shape.rank(); ++a) {
    const Array extent = constant(load.shape[a], s64);
    offsets = offsets + binary(Op::mod, rest, extent) * constant(load.layout.axes[a].stride, s64);
    rest = rest / extent;
  }
  return offsets;
}

}  // namespace

Selection everything(const Shape& shape) {
  Selection selection;
  for (int a = 0; a < kRank; ++a) selection[a].slice = {0, 1, shape[a]};
  return selection;
}

Array lookup(const Array& a, const Array& indices, int axis) {
  return look_up(a, axis, table_of(indices, a->shape[axis]), indices->elements());
}

Array index(const Array& a, const Selection& selection) {
  Slices slices = whole(a->shape);
  for (int axis = 0; axis < kRank; ++axis) {
    if (!selection[axis].indices) slices[axis] = selection[axis].slice;
  }
  Array result = slice(a, slices);
  for (int axis = 0; axis < kRank; ++axis) {
    if (selection[axis].indices) result = lookup(result, selection[axis].indices, axis);
  }
  return result;
}

Array assign(const Array& target, const Selection& selection, const Array& value) {
  require(is_complex(target->type) || !is_complex(value->type), AF_ERR_TYPE, "cannot assign ", name_of(value->type),
          " values to an array of ", name_of(target->type));
  const Shape extents =
      checked({{selection[0].count(), selection[1].count(), selection[2].count(), selection[3].count()}});
  if (extents.elements() == 0 || value->elements() == 0) return target;
  const Array ready = cast(fitted(value, extents), target->type);
  Layout region = Layout::contiguous(target->shape);
  for (int a = 0; a < kRank; ++a) {
    if (selection[a].indices) {
      region.look_up(a, table_of(selection[a].indices, target->shape[a]), extents[a]);
    } else {
      region.slice(a, selection[a].slice);
    }
  }
  return make_write(target, region, extents, ready);
}

Array assign_flat(const Array& target, const Selector& selector, const Array& value) {
  const Shape& shape = target->shape;
  const Index count = shape.elements();
  const bool fills = value->elements() == selector.count();
  const bool is_all = !selector.indices && selector.slice.step == 1 && selector.count() == count;
  // Shared memory takes the values where it lies, whatever its strides.
  if (target->is_exposed() && is_all && (fills || value->elements() == 1)) {
    return assign(target, everything(shape), fills ? reshape(value, shape) : value);
  }
  Selection selection = everything(column(count));
  selection[0] = selector;
  const Array values = fills ? flat(value) : value;
  if (!target->is_exposed() || Layout(target->layout).reshape(shape, column(count))) {
    return reshape(assign(flat(target), selection, values), shape);
  }
  selection[0].indices = offsets_of(*target, index(positions(column(count)), selection));
  const Shape span = column(target->layout.span(shape).second + 1);
  assign(make_load(target->buffer, target->type, span, Layout::contiguous(span)), selection, values);
  return clone(*target);
}

}  // namespace jfire
