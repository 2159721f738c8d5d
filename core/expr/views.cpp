#include "core/expr/views.hpp"

#include <algorithm>

#include "core/expr/evaluate.hpp"
#include "core/expr/graph.hpp"
#include "core/expr/shared.hpp"
#include "core/runtime.hpp"

namespace jfire {
namespace {

constexpr int kMostLoadsViewed = 3;  // Several views of an expression each read all of its loads.

using Fits = FunctionRef<bool(const Node&)>;
using Change = FunctionRef<void(Shape&, Layout&)>;

/// A copy of the expression in which every node has been changed. The root is new, and gets `shape`.
Array rebuild(const Array& array, const Shape& shape, Change change) {
  const auto changed = [&](const Node& node) {
    Array copy = clone(node);
    if (node.kind == Kind::operation) static_cast<Mapping&>(copy->layout) = {};
    change(copy->shape, copy->layout);
    return copy;
  };
  Array root;
  if (array->kind == Kind::operation) {
    const Graph graph(array.get());
    Array copies[kMaxNodes];
    for (const Node* node : graph) {
      root = copies[node->place] = changed(*node);
      for (Array& operand : root->operands) {
        if (operand) operand = copies[operand->place];
      }
    }
  } else {
    root = changed(*array);
  }
  for (int a = 0; a < kRank; ++a) {
    if (root->shape[a] != shape[a]) root->layout.axes[a] = Axis::strided(0);
  }
  root->shape = shape;
  return root;
}

bool takes_view(const Array& array, Fits fits) {
  if (array->kind != Kind::operation) return array->kind != Kind::random && fits(*array);
  if (array->cost > kCostly) return false;
  const Graph graph(array.get());
  const auto loads = std::count_if(graph.begin(), graph.end(), [](const Node* node) { return node->is_load(); });
  return loads <= kMostLoadsViewed &&
         std::all_of(graph.begin(), graph.end(), [&](const Node* node) { return fits(*node); });
}

/// `change` leaves axes of extent 1 alone, since they may be broadcast. `fits` tells which nodes it can change.
Array view(const Array& array, const Shape& shape, Fits fits, Change change) {
  if (shape.elements() == 0 || array->kind == Kind::constant) return make_constant(array->type, shape, array->value);
  return rebuild(takes_view(array, fits) ? array : contiguous(array), shape, change);
}

constexpr auto always = [](const Node&) { return true; };

bool is_plain_along(const Node& node, int axis) {
  return node.kind == Kind::operation || node.layout.axes[axis].is_plain();
}

}  // namespace

Slices whole(const Shape& shape) { return {{{0, 1, shape[0]}, {0, 1, shape[1]}, {0, 1, shape[2]}, {0, 1, shape[3]}}}; }

Shape shape_of(const Slices& slices) { return {{slices[0].count, slices[1].count, slices[2].count, slices[3].count}}; }

Array slice(const Array& array, const Slices& slices) {
  Array result = view(array, shape_of(slices), always, [&](Shape& shape, Layout& layout) {
    for (int a = 0; a < kRank; ++a) {
      if (shape[a] == 1) continue;
      layout.slice(a, slices[a]);
      shape[a] = slices[a].count;
    }
  });
  result->sliced = true;
  return result;
}

Array slice(const Array& array, int axis, const Slice& part) {
  Slices slices = whole(array->shape);
  slices[axis] = part;
  return slice(array, slices);
}

Array lazy_slice(const Array& array, const Slices& slices) {
  return takes_view(array, always) ? slice(array, slices) : Array();
}

Array broadcast_to(const Array& array, const Shape& shape) {
  return array->shape == shape ? array : wrap(array, shape, {});
}

Array permute(const Array& array, const std::array<int, kRank>& order) {
  const auto permuted = [&](const Shape& shape) {
    return Shape{{shape[order[0]], shape[order[1]], shape[order[2]], shape[order[3]]}};
  };
  return view(array, permuted(array->shape), always, [&](Shape& shape, Layout& layout) {
    shape = permuted(shape);
    layout.permute(order.data());
  });
}

Array wrap(const Array& array, const Shape& shape, const Shape& start) {
  if (shape.elements() > array->elements()) prepare_to_repeat(array, shape);
  const auto wraps = [&](const Shape& from, int a) { return from[a] > 1 && (start[a] != 0 || shape[a] != from[a]); };
  const auto fits = [&](const Node& node) {
    bool plain = true;
    for (int a = 0; a < kRank; ++a) plain = plain && (!wraps(node.shape, a) || is_plain_along(node, a));
    return plain;
  };
  return as_rearranged(view(array, shape, fits, [&](Shape& from, Layout& layout) {
    for (int a = 0; a < kRank; ++a) {
      if (!wraps(from, a)) continue;
      layout.wrap(a, from[a], start[a]);
      from[a] = shape[a];
    }
  }));
}

Array look_up(const Array& array, int axis, const BufferRef& table, Index count) {
  const Shape shape = checked(array->shape.with(axis, count));
  if (count > array->shape[axis]) prepare_to_repeat(array, shape);
  const auto fits = [&](const Node& node) { return is_plain_along(node, axis); };
  return as_rearranged(view(array, shape, fits, [&](Shape& from, Layout& layout) {
    if (from[axis] == 1) return;
    layout.look_up(axis, table, count);
    from[axis] = count;
  }));
}

Array reshape(const Array& array, const Shape& shape) {
  if (array->shape == shape) return array;
  if (array->kind == Kind::constant) return make_constant(array->type, shape, array->value);
  if (array->kind == Kind::write) {
    Array relabelled = make_node(Kind::write, array->type, shape);
    relabelled->operands[0] = array->operands[1] ? array : array->operands[0];
    return relabelled;
  }
  const Shape from = array->shape;
  const auto fits = [&](const Node* node) {
    if (node->kind == Kind::constant || node->elements() == 1) return true;
    return node->shape == from && (node->kind == Kind::operation || Layout(node->layout).reshape(from, shape));
  };
  // A copy of a costly expression that the caller holds would be computed beside it.
  const Graph graph(array.get());
  const bool lazy = (array->cost <= kCostly || array->handles == 0) && std::all_of(graph.begin(), graph.end(), fits);
  return rebuild(lazy ? array : contiguous(array), shape, [&](Shape& old, Layout& layout) {
    if (old == from) layout.reshape(from, shape);
    old = old == from ? shape : column(1);
  });
}

Array reinterpret(const Array& array, Type type) {
  if (array->type == type) return array;
  if (array->elements() == 0) return make_empty(type, array->shape);
  Array result = clone(array->is_load() ? *array : *evaluate(array));
  result->type = type;
  return result;
}

Array as_rearranged(Array view) {
  if (is_fusing()) view = as_value(view);
  if (view->is_load()) view->rearranged = !view->is_contiguous() || view->is_exposed();
  view->sliced = false;
  if (view->is_exposed()) evaluate(view);
  return view;
}

}  // namespace jfire
