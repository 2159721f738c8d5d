#include "core/expr/shared.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/expr/graph.hpp"

namespace jfire {
namespace {

thread_local int fusion_depth = 0;

/// Stands for this thread.
const void* this_thread() { return &fusion_depth; }

BufferRef snapshot_of(const BufferRef& buffer) {
  for (Buffer* snapshot : snapshots()) {
    if (snapshot->original.get() == buffer.get() && snapshot->taker == this_thread()) return BufferRef(snapshot);
  }
  return make_snapshot(buffer, this_thread());
}

/// The first byte of a load, and the one after its last.
std::pair<const char*, const char*> bytes_of(const Node& load) {
  const Buffer& buffer = *load.buffer;
  if (!load.layout.is_plain()) return {buffer.data, buffer.data + buffer.bytes};
  const auto [first, last] = load.layout.span(load.shape);
  return {buffer.data + first * width_of(load.type), buffer.data + (last + 1) * width_of(load.type)};
}

template <class Test>
std::vector<Array> readers_of(const Buffer& buffer, const Test& test) {
  std::vector<Array> found;
  for (Node* reader = buffer.readers; reader; reader = reader->next_reader) {
    if (test(*reader)) found.emplace_back(reader);
  }
  return found;
}

constexpr auto all = [](const Node&) { return true; };

/// Moves the readers that pass the test to copies, or all readers to one copy of the buffer if that is less.
template <class Test>
void save_readers(const Buffer& snapshot, const Test& test) {
  const Visit visit(*snapshot.backend);
  const std::vector<Array> readers = readers_of(snapshot, test);
  Index bytes = 0;
  for (const Array& reader : readers) bytes = lesser(bytes + reader->bytes(), snapshot.bytes + 1);
  if (bytes <= snapshot.bytes) {
    for (const Array& reader : readers) detach(reader);
    return;
  }
  const BufferRef saved = copy(borrow(snapshot.data, u8, column(snapshot.bytes)))->buffer;
  for (const Array& reader : readers_of(snapshot, all)) {
    const std::pair marks(reader->rearranged, reader->sliced);
    reader->become_load(saved, reader->layout);
    std::tie(reader->rearranged, reader->sliced) = marks;
  }
}

/// Saving a snapshot's readers changes the list of snapshots.
std::vector<BufferRef> held_snapshots() { return std::vector<BufferRef>(snapshots().begin(), snapshots().end()); }

/// Where a region of the target, as if that were contiguous, lies in its buffer.
Layout placed(const Node& target, Layout region) {
  if (target.is_contiguous()) {
    region.offset += target.layout.offset;
    return region;
  }
  const Layout dense = Layout::contiguous(target.shape);
  region.offset = target.layout.at(target.shape.position_of(region.offset));
  for (int a = 0; a < kRank; ++a) {
    region.axes[a].stride = region.axes[a].stride / dense.axes[a].stride * target.layout.axes[a].stride;
  }
  return region;
}

/// From the axis whose elements lie closest together to that where they lie furthest apart.
std::array<int, kRank> axes_by_stride(const Mapping& mapping) {
  std::array<int, kRank> order{0, 1, 2, 3};
  const auto key = [&](int a) { return std::pair(std::abs(mapping.axes[a].stride), a); };
  std::sort(order.begin(), order.end(), [&](int a, int b) { return key(a) < key(b); });
  return order;
}

/// Whether a mapping may give two indices the same element.
bool may_collide(const Mapping& mapping, const Shape& shape) {
  Index reach = 0;
  for (const int a : axes_by_stride(mapping)) {
    const Index stride = std::abs(mapping.axes[a].stride);
    if (shape[a] > 1 && stride <= reach) return true;
    reach += (shape[a] - 1) * stride;
  }
  return false;
}

}  // namespace

void begin_fusion() { ++fusion_depth; }

void end_fusion() {
  require(is_fusing(), AF_ERR_ARG, "this thread has not called jf_begin_fusion");
  if (--fusion_depth > 0) return;
  for (const BufferRef& snapshot : held_snapshots()) {
    if (snapshot->taker == this_thread()) save_readers(*snapshot, all);
  }
}

bool is_fusing() { return fusion_depth > 0; }

Array as_value(Array array) {
  if (!array || !array->is_exposed()) return array;
  if (!is_fusing()) return copy(array);
  return make_load(snapshot_of(array->buffer), array->type, array->shape, array->layout);
}

void evaluate_like_operands(const Array& operation) {
  const Shape& shape = operation->shape;
  const auto is_model = [&](const Array& a) { return a && a->is_exposed() && a->shape == shape; };
  const Array* model = std::find_if(operation->operands, operation->operands + 3, is_model);
  if (model == operation->operands + 3 || (*model)->is_contiguous()) return void(evaluate(operation));
  Layout layout = Layout::contiguous(shape);
  Index stride = 1;
  for (const int a : axes_by_stride((*model)->layout)) {
    if (shape[a] > 1) layout.axes[a].stride = std::exchange(stride, stride * shape[a]);
  }
  BufferRef buffer = make_buffer(operation->bytes());
  store(operation, shape, *buffer, layout);
  operation->become_load(std::move(buffer), std::move(layout));
}

bool overlap(const Node& a, const Node& b) {
  const auto [first, end] = bytes_of(a);
  const auto [low, high] = bytes_of(b);
  return std::less()(low, end) && std::less()(first, high);
}

bool is_awaited(const Node& load) {
  return std::any_of(snapshots().begin(), snapshots().end(), [&](const Buffer* snapshot) {
    return !readers_of(*snapshot, [&](const Node& reader) { return overlap(reader, load); }).empty();
  });
}

void write_through(const Node& target, const Layout& region, const Shape& extents, const Array& value) {
  require(!target.buffer->read_only, AF_ERR_ARG,
          "the array's memory is read-only, or its strides overlap: write to a copy from af_copy_array");
  const Array place = make_load(target.buffer, target.type, extents, placed(target, region));
  const auto is_in_the_way = [&](const Node& node) { return node.is_load() && overlap(node, *place); };
  Array source = value;
  const Graph graph(value.get());
  if (std::any_of(graph.begin(), graph.end(), [&](const Node* node) { return is_in_the_way(*node); })) {
    source = value->is_load() ? copy(value) : evaluate(value);
  }
  for (const BufferRef& snapshot : held_snapshots()) save_readers(*snapshot, is_in_the_way);
  store(source, extents, *place->buffer, place->layout);
}

std::pair<Array, BufferRef> share(void* data, Type type, const Shape& shape, const Shape& strides, bool read_only) {
  if (checked(shape).elements() == 0) return {make_empty(type, shape), wrap_buffer(data, 0, false)};
  const Index width = width_of(type);
  const Index alignment = on_device() ? width : lesser<Index>(width, 8);
  require(data != nullptr, AF_ERR_ARG, "data is null");
  require(reinterpret_cast<std::uintptr_t>(data) % alignment == 0, AF_ERR_ARG, "data is not aligned to ", alignment,
          " bytes, as ", name_of(type), " elements must be");
  constexpr Index kLongestReach = Index{1} << 54;
  Layout layout = Layout::contiguous(shape);
  for (int a = 0; a < kRank; ++a) {
    if (shape[a] == 1) continue;
    const Index most = kLongestReach / (shape[a] - 1);
    require(strides[a] >= -most && strides[a] <= most, AF_ERR_SIZE, "stride ", a, " is ", strides[a],
            ", which reaches beyond any memory");
    layout.axes[a].stride = strides[a];
  }
  const auto [low, high] = layout.span(shape);
  layout.offset = -low;
  BufferRef buffer = wrap_buffer(static_cast<char*>(data) + low * width, (high - low + 1) * width, false);
  buffer->exposed = 1;
  buffer->read_only = read_only || may_collide(layout, shape);
  return {make_load(buffer, type, shape, layout), buffer};
}

}  // namespace jfire
