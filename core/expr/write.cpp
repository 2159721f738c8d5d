#include "core/expr/write.hpp"

#include <vector>

#include "core/expr/evaluate.hpp"
#include "core/expr/graph.hpp"
#include "core/expr/shared.hpp"
#include "core/expr/views.hpp"

namespace jfire {
namespace {

/// Every write looks at each reader of its buffer, so only this many small ones may stay.
constexpr int kMostBystanders = 16;

/// For each node of a value's graph, whether anything but that value can reach it.
class Privacy {
 public:
  explicit Privacy(Node* value) : graph_(value) {
    std::fill_n(private_refs_, graph_.size(), 0);
    private_refs_[value->place] = 1;
    for (int place = graph_.size() - 1; place >= 0; --place) {
      if (!is_private(graph_[place])) continue;
      for (const Array& operand : graph_[place]->operands) {
        if (operand) ++private_refs_[operand->place];
      }
    }
  }

  /// The references to a node that will be gone with the value.
  int refs_to(const Node* node) const { return graph_.holds(node) ? private_refs_[node->place] : 0; }
  bool is_private(const Node* node) const { return refs_to(node) == node->refs; }
  bool is_read(const Node* node) const { return graph_.holds(node); }

 private:
  Graph graph_;
  int private_refs_[kMaxNodes];
};

/// Moves readers out of the way of a write through `place` into the target's buffer. False, with nothing changed, if
/// that would cost more than a copy of the target.
bool clear_the_way(const Node& write, const Mapping& place) {
  const Node& target = *write.operands[0];
  const Privacy privacy(write.operands[1].get());
  const auto [low, high] = place.span(write.region);
  std::vector<Array> movers;
  Index moved = 0;
  int bystanders = 0;
  for (Node* reader = target.buffer->readers; reader; reader = reader->next_reader) {
    const int outside = reader->refs - privacy.refs_to(reader) - (reader == &target);
    if (outside == 0 && !privacy.is_read(reader)) continue;
    if (outside == 0 && reader->shape == write.region && place.is_plain() &&
        place.same_as(reader->layout, write.region)) {
      continue;  // Each element is read just before it is replaced.
    }
    const auto [first, last] = reader->layout.span(reader->shape);
    if ((last < low || first > high) &&
        (++bystanders <= kMostBystanders || reader->elements() * 8 > target.elements())) {
      continue;
    }
    moved += reader->elements();
    if (reader == &target || moved > target.elements() / 2) return false;
    movers.emplace_back(reader);
  }
  for (const Array& reader : movers) detach(reader);
  return true;
}

/// The region as slices of the target, if it is a box without gaps.
bool as_box(const Node& write, Slices& box) {
  const Shape& shape = write.operands[0]->shape;
  const Layout dense = Layout::contiguous(shape);
  Index rest = write.layout.offset;
  for (int a = 0; a < kRank; ++a) {
    box[a] = {rest % shape[a], 1, write.region[a]};
    rest /= shape[a];
    if (write.region[a] > 1 && !(write.layout.axes[a] == dense.axes[a])) return false;
    if (box[a].begin + box[a].count > shape[a]) return false;
  }
  return true;
}

/// Fills a new buffer with the target's values, perhaps leaving out those that are about to be replaced.
void copy_the_rest(const Node& write, const Buffer& buffer) {
  const Array& target = write.operands[0];
  Slices box;
  if (write.region.elements() < greater<Index>(target->elements() / 4, 4096) || !as_box(write, box)) {
    return store(target, target->shape, buffer, Layout::contiguous(target->shape));
  }
  Slices slab = whole(target->shape);
  for (int a = kRank - 1; a >= 0; --a) {
    const Index end = box[a].begin + box[a].count;
    for (const Slice side : {Slice{0, 1, box[a].begin}, Slice{end, 1, target->shape[a] - end}}) {
      if (side.count == 0) continue;
      slab[a] = side;
      Layout layout = Layout::contiguous(target->shape);
      for (int b = 0; b < kRank; ++b) layout.slice(b, slab[b]);
      store(slice(target, slab), shape_of(slab), buffer, layout);
    }
    slab[a] = box[a];
  }
}

void carry_out(Node& write) {
  const Array& target = write.operands[0];
  const Array& value = write.operands[1];
  if (value->shape != write.region) prepare_to_repeat(value, write.region);
  if (target->cost > kCostly) evaluate(target);

  if (target->is_contiguous() && target->buffer->takes_writes()) {
    Mapping place = write.layout;
    place.offset += target->layout.offset;
    if (clear_the_way(write, place)) {
      store(value, write.region, *target->buffer, place);
      return write.become_load(target->buffer, Layout::contiguous(write.shape, target->layout.offset));
    }
  }
  BufferRef buffer = make_buffer(write.bytes());
  copy_the_rest(write, *buffer);
  store(value, write.region, *buffer, write.layout);
  write.become_load(std::move(buffer), Layout::contiguous(write.shape));
}

}  // namespace

Array make_write(const Array& target, const Layout& region, const Shape& extents, const Array& value) {
  if (target->is_exposed()) return write_through(*target, region, extents, value), clone(*target);
  Array write = make_node(Kind::write, target->type, target->shape);
  write->operands[0] = target;
  write->operands[1] = as_value(value);
  write->layout = region;
  write->region = extents;
  return write;
}

void settle(const Array& array) {
  if (array->kind != Kind::write) return;
  if (array->operands[1]) return carry_out(*array);
  const Array& source = array->operands[0];  // The array is another write, reshaped.
  if (source->kind == Kind::write) carry_out(*source);
  const Array dense = contiguous(source);
  array->become_load(dense->buffer, Layout::contiguous(array->shape, dense->layout.offset));
}

}  // namespace jfire
