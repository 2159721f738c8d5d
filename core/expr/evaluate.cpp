#include "core/expr/evaluate.hpp"

#include <algorithm>

#include "core/expr/compile.hpp"
#include "core/expr/evaluator.hpp"
#include "core/runtime.hpp"

namespace jfire {
namespace {

bool needs_work(const Node& node) { return node.elements() > 0 && (!node.is_load() || node.rearranged); }

/// What it costs to produce a node from its operands. A transpose or a lookup reads all over its buffer.
int own_cost(const Node& node) {
  if (node.kind == Kind::operation) return info(node.op).cost;
  if (!node.is_load() || !node.rearranged) return node.cost;
  const Axis& first = node.layout.axes[0];
  const bool scattered = first.table || (node.shape[0] > 1 && std::abs(first.stride) > 1);
  return scattered && node.bytes() <= 2 * node.buffer->bytes ? kCostly / 2 : 0;
}

/// The uppermost node that the caller holds and whose work has been repeated enough to be worth keeping.
Node* worth_keeping(const Graph& graph, const Output* outputs, int count, bool stores_outputs) {
  int wasted[kMaxNodes];
  Node* found = nullptr;
  for (Node* node : graph) {
    int total = node->fusions > 1 ? own_cost(*node) * (node->fusions - 1) : 0;
    for (const Array& operand : node->operands) total += operand ? wasted[operand->place] : 0;
    wasted[node->place] = lesser(total, kCostly);
    if (total < kCostly || node->handles == 0 || node->bytes() > active_backend->capacity() / 8) continue;
    const auto is_output = [&](const Output& output) { return output.value == node; };
    if (!stores_outputs || std::none_of(outputs, outputs + count, is_output)) found = node;
  }
  return found;
}

Graph graph_of(const Output* outputs, int count) {
  Graph graph;
  for (int o = 0; o < count; ++o) graph.add(outputs[o].value);
  return graph;
}

void build(Program& program, const Graph& graph, const Shape& shape, const Output* outputs, int count) {
  for (Node* node : graph) node->fusions += node->fusions < kCostly * 2;
  compile(program, graph, shape, outputs, count);
}

BufferRef result_buffer(const Node& node) {
  return !node.is_load() && node.buffer ? node.buffer : make_buffer(node.bytes());
}

/// Stores one node just as it is.
void keep(const Array& node) {
  BufferRef buffer = result_buffer(*node);
  Layout layout = Layout::contiguous(node->shape);
  const Output output{node.get(), buffer.get(), &layout};
  Program program;
  build(program, Graph(node.get()), node->shape, &output, 1);
  evaluator().store(program);
  node->become_load(std::move(buffer), std::move(layout));
}

/// Compiles the outputs, after storing the parts of them that are worth it.
void plan(Program& program, const Shape& shape, const Output* outputs, int count, bool stores_outputs) {
  while (true) {
    const Graph graph = graph_of(outputs, count);
    Node* node = worth_keeping(graph, outputs, count, stores_outputs);
    if (!node) return build(program, graph, shape, outputs, count);
    keep(Array(node));
  }
}

/// The nodes have one shape and fit one program.
void detach_together(Node* const* nodes, int count) {
  const Shape& shape = nodes[0]->shape;
  const Layout layout = Layout::contiguous(shape);
  BufferRef buffers[kMaxOutputs];
  Output outputs[kMaxOutputs];
  for (int o = 0; o < count; ++o) {
    buffers[o] = result_buffer(*nodes[o]);
    outputs[o] = {nodes[o], buffers[o].get(), &layout};
  }
  Program program;
  plan(program, shape, outputs, count, true);
  evaluator().store(program);
  for (int o = 0; o < count; ++o) nodes[o]->become_load(std::move(buffers[o]), layout);
}

/// Moves a constant, or a load that is larger than its buffer, without writing out what it repeats.
Array move_repeats_to(Backend& backend, const Node& node) {
  const auto moved = [&](const BufferRef& buffer) {
    const Shape all = column(buffer->bytes);
    return move_to(backend, make_load(buffer, u8, all, Layout::contiguous(all)))->buffer;
  };
  const BufferRef buffer = node.is_load() ? moved(node.buffer) : BufferRef();
  Layout layout = node.layout;
  for (int a = 0; a < kRank; ++a) {
    if (layout.axes[a].table) layout.axes[a].table = (layout.tables[a] = moved(layout.tables[a]))->as<Index>();
  }
  const Visit visit(backend);
  if (!buffer) return make_constant(node.type, node.shape, node.value);
  Array view = make_load(buffer, node.type, node.shape, layout);
  view->rearranged = true;
  return view;
}

}  // namespace

const Evaluator& evaluator() {
  if (active_backend->own_evaluator) return *active_backend->own_evaluator;
  return portable_kernels() ? portable_evaluator() : host_evaluator();
}

void detach(const Array& array) {
  Node* node = array.get();
  if (node->elements() > 0) detach_together(&node, 1);
}

const Array& evaluate(const Array& array) {
  if (needs_work(*array)) detach(array);
  return array;
}

void evaluate(const Array* arrays, int count) {
  for (int first = 0; first < count; ++first) {
    Node* group[kMaxOutputs];
    int size = 0;
    Graph graph;
    for (int k = first; k < count && size < kMaxOutputs && needs_work(*arrays[first]); ++k) {
      Node* node = arrays[k].get();
      if (!needs_work(*node) || node->shape != arrays[first]->shape || std::count(group, group + size, node)) continue;
      if (!graph.add(node)) break;
      group[size++] = node;
    }
    if (size > 0) detach_together(group, size);
  }
}

void store(const Array& value, const Shape& shape, const Buffer& buffer, const Mapping& mapping) {
  if (shape.elements() == 0) return;
  if (value->shape != shape) prepare_to_repeat(value, shape);
  const Output output{value.get(), &buffer, &mapping};
  Program program;
  plan(program, shape, &output, 1, false);
  evaluator().store(program);
}

Array copy(const Array& array) {
  Array result = allocate(array->type, array->shape);
  if (result->is_load()) store(array, array->shape, *result->buffer, result->layout);
  return result;
}

Array contiguous(const Array& array) {
  if (array->is_contiguous()) return array;
  return needs_work(*array) ? evaluate(array) : copy(array);
}

void download(const Array& array, void* destination) {
  if (array->elements() == 0) return;
  if (on_device() || (array->is_contiguous() && array->bytes() < 1 << 18)) {
    return active_backend->transfer(destination, contiguous(array)->data(), array->bytes());
  }
  Buffer buffer;
  buffer.data = static_cast<char*>(destination);
  buffer.bytes = array->bytes();
  store(array, array->shape, buffer, Layout::contiguous(array->shape));
}

Array borrow(const void* data, Type type, const Shape& shape) {
  const Index bytes = checked(shape).elements() * width_of(type);
  return make_load(wrap_buffer(const_cast<void*>(data), bytes, false), type, shape, Layout::contiguous(shape));
}

Array upload(const void* data, Type type, const Shape& shape) {
  if (!on_device()) return copy(borrow(data, type, shape));
  Array result = allocate(type, shape);
  if (result->is_load()) active_backend->transfer(result->data(), data, result->bytes());
  return result;
}

Array move_to(Backend& backend, const Array& array) {
  if (&backend == array->backend) return array->is_exposed() ? copy(array) : array;
  if (!backend.is_host && on_device()) {
    const Array between = move_to(host_backend(), array);
    const Visit visit(host_backend());
    return move_to(backend, between);
  }
  if (array->kind == Kind::constant || (array->is_load() && array->buffer->bytes < array->bytes())) {
    return move_repeats_to(backend, *array);
  }
  Backend& device = backend.is_host ? *array->backend : backend;
  const Array dense = contiguous(array);
  const Visit visit(backend);
  Array result = allocate(array->type, array->shape);
  if (result->is_load()) device.transfer(result->data(), dense->data(), result->bytes());
  return result;
}

Scalar first_element(const Array& array) {
  if (array->kind == Kind::constant) return array->value;
  Scalar value{};
  const int width = width_of(array->type);
  if (!array->is_load() || !array->layout.is_plain()) evaluate(array);
  array->buffer->read(&value, array->layout.offset * width, width);
  return value;
}

void prepare_to_repeat(const Array& array, const Shape& shape) {
  constexpr Index kSmall = 4096;  // Below this, another kernel costs more than it saves.
  if (array->cost > kCostly || (array->cost > kCostly / 3 && shape.elements() > kSmall)) evaluate(array);
}

Plan::Plan(const Array& first, const Array& second) : arrays_{first, second} {
  if (second && !Graph(first.get()).add(second.get())) evaluate(first), evaluate(second);
  const Layout layout = Layout::contiguous(first->shape);
  const Output wanted[] = {{first.get(), nullptr, &layout}, {second.get(), nullptr, &layout}};
  plan(*this, first->shape, wanted, second ? 2 : 1, false);
}

}  // namespace jfire
