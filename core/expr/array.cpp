#include "core/expr/array.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/expr/evaluator.hpp"
#include "core/expr/graph.hpp"
#include "core/expr/shared.hpp"

namespace jfire {
namespace {

constexpr int kMostCost = 1 << 20;
constexpr Index kHarmlessBytes = 32 << 20;

void stop_reading(Node& node) noexcept {
  if (!node.is_load()) return;
  (node.previous_reader ? node.previous_reader->next_reader : node.buffer->readers) = node.next_reader;
  if (node.next_reader) node.next_reader->previous_reader = node.previous_reader;
}

void add_up_operands(Node& node) {
  node.size = 1;
  node.sources = 0;
  node.pinned = 0;
  node.cost = info(node.op).cost * (is_complex(node.code) ? 3 : 1);
  for (const Array& operand : node.operands) {
    if (!operand) break;
    node.size += operand->size;
    node.sources += operand->sources;
    node.pinned += operand->pinned;
    node.cost = lesser(node.cost + operand->cost, kMostCost);
  }
}

/// A buffer with many readers counts as held: evaluating one of them would not free it.
bool is_held(const Buffer& buffer) {
  if (buffer.original) return true;  // The caller holds what a snapshot shows.
  int count = 0;
  for (const Node* reader = buffer.readers; reader; reader = reader->next_reader) {
    if (reader->handles > 0 || ++count > kMaxNodes) return true;
  }
  return false;
}

/// Replaces the node's bounds with exact counts. Returns the bytes of the buffers that only pending work keeps alive.
Index recount(Node& node, const Graph& graph) {
  node.size = graph.size();
  node.sources = graph.sources();
  node.pinned = 0;
  Index orphaned = 0;
  const Buffer* seen[kMaxSources];
  const Buffer** end = seen;
  for (const Node* leaf : graph) {
    if (!leaf->is_load() || std::find(seen, end, leaf->buffer.get()) != end) continue;
    *end++ = leaf->buffer.get();
    node.pinned += leaf->buffer->bytes;
    if (!is_held(*leaf->buffer)) orphaned += leaf->buffer->bytes;
  }
  return orphaned;
}

/// Evaluates parts of a new node's expression until it fits one program and pins little memory.
void bound(const Array& node) {
  const Index allowance = kHarmlessBytes + 3 * node->bytes();
  while (node->size > kMaxNodes || node->sources > kMaxSources || node->pinned > allowance) {
    if (Graph graph; graph.add(node.get())) {
      if (recount(*node, graph) > allowance) evaluate(node);
      return;
    }
    const auto size = [](const Array& operand) { return operand ? operand->size : 0; };
    evaluate(*std::max_element(node->operands, node->operands + 3,
                               [&](const Array& a, const Array& b) { return size(a) < size(b); }));
    add_up_operands(*node);
  }
}

}  // namespace

void destroy(Node* node) noexcept {
  // Freeing a node frees its operands. They queue up here rather than on the stack.
  static Node* queue = nullptr;
  static bool draining = false;
  stop_reading(*node);
  node->next_reader = std::exchange(queue, node);
  if (std::exchange(draining, true)) return;
  while (queue) delete std::exchange(queue, queue->next_reader);
  draining = false;
}

void Node::become_load(BufferRef source, Layout where) noexcept {
  stop_reading(*this);
  kind = Kind::load;
  rearranged = sliced = false;
  buffer = std::move(source);
  layout = std::move(where);
  previous_reader = nullptr;
  next_reader = std::exchange(buffer->readers, this);
  if (next_reader) next_reader->previous_reader = this;
  size = sources = 1;
  cost = 0;
  pinned = buffer->bytes;
  for (Array& operand : operands) operand = {};
}

bool is_alone(const Node& load) {
  return load.refs == 1 && load.buffer->readers == &load && !load.next_reader && load.buffer->takes_writes();
}

Array make_node(Kind kind, Type type, const Shape& shape) {
  Array node(new Node);
  node->kind = kind;
  node->type = type;
  node->shape = shape;
  return node;
}

Array clone(const Node& node) {
  if (node.is_load()) {
    Array copy = make_load(node.buffer, node.type, node.shape, node.layout);
    copy->rearranged = node.rearranged;
    copy->sliced = node.sliced;
    return copy;
  }
  Array copy = make_node(node.kind, node.type, node.shape);
  if (node.kind == Kind::operation) {
    copy->op = node.op;
    copy->code = node.code;
    std::copy_n(node.operands, 3, copy->operands);
  } else {
    copy->generator = node.generator;
    copy->value = node.value;
    copy->layout = node.layout;
  }
  copy->size = node.size;
  copy->sources = node.sources;
  copy->cost = node.cost;
  copy->pinned = node.pinned;
  return copy;
}

Array make_load(BufferRef buffer, Type type, const Shape& shape, Layout layout) {
  Array node = make_empty(type, shape);
  if (shape.elements() > 0) node->become_load(std::move(buffer), std::move(layout));
  return node;
}

Array allocate(Type type, const Shape& shape) {
  if (checked(shape).elements() == 0) return make_empty(type, shape);
  return make_load(make_buffer(shape.elements() * width_of(type)), type, shape, Layout::contiguous(shape));
}

Array make_constant(Type type, const Shape& shape, Scalar value) {
  Array node = make_node(Kind::constant, type, shape);
  node->generator = {};
  node->value = value;
  static_cast<Mapping&>(node->layout) = {};
  return node;
}

Array make_index(const Shape& shape, const Layout& layout) {
  if (shape.elements() == 0) return make_empty(s32, shape);
  const auto [low, high] = layout.span(shape);
  Array node = make_constant(low >= INT32_MIN && high <= INT32_MAX ? s32 : s64, shape, {});
  node->kind = Kind::index;
  node->layout = layout;
  return node;
}

Array make_random(Type type, const Shape& shape, Generator generator, std::uint64_t key, Index first) {
  if (shape.elements() == 0) return make_empty(type, shape);
  Array node = make_constant(type, shape, Scalar::of(key));
  node->kind = Kind::random;
  node->generator = generator;
  node->layout = Layout::contiguous(shape, first);
  node->cost = kCostly + 1;
  return node;
}

Array make_operation(Op op, Type result, const Array& a, const Array& b, const Array& c) {
  Shape shape = a->shape;
  if (b) shape = broadcast(shape, b->shape);
  if (c) shape = broadcast(shape, c->shape);
  if (shape.elements() == 0) return make_empty(result, shape);

  const Type code = code_type(op, op == Op::select ? result : a->type);
  const Array* const operands[] = {&a, b ? &b : &a, c ? &c : &a};
  bool constant = true;
  bool exposed = false;
  for (const Array* operand : operands) {
    constant = constant && (*operand)->kind == Kind::constant;
    exposed = exposed || (*operand)->is_exposed();
    if ((*operand)->shape != shape) prepare_to_repeat(*operand, shape);
  }
  if (exposed && is_fusing()) return make_operation(op, result, as_value(a), as_value(b), as_value(c));
  // A device's mathematical functions may round otherwise than the host's.
  if (constant && (!on_device() || (info(op).cost < kCostly && !is_complex(code)))) {
    const Scalar values[] = {a->value, (*operands[1])->value, (*operands[2])->value};
    return make_constant(result, shape, evaluator().apply(op, code, result, values));
  }
  if (on_device() && !evaluator().has(op, code, result)) throw HostOnly{};

  Array node = make_node(Kind::operation, result, shape);
  node->op = op;
  node->code = code;
  node->operands[0] = a;
  node->operands[1] = b;
  node->operands[2] = c;
  add_up_operands(*node);
  bound(node);
  if (exposed) evaluate_like_operands(node);
  return node;
}

}  // namespace jfire
