// An array is a node in a graph of pending work. Its value never changes; evaluating it turns it into a load.
#pragma once

#include <memory>

#include "core/expr/program.hpp"
#include "core/views/layout.hpp"

namespace jfire {

using Array = Ref<Node>;

void destroy(Node* node) noexcept;

struct Node {
  int refs = 0;
  int handles = 0;  ///< The references that the caller holds.
  Backend* backend = active_backend;
  Kind kind;
  Op op;
  Generator generator;
  /// A load that stands for a copy, such as a transpose. Evaluating it makes the copy.
  bool rearranged = false;
  /// A load that selects from another array's buffer.
  bool sliced = false;
  Type type;
  Type code;  ///< The type whose code an operation runs.
  Shape shape;
  Array operands[3];  ///< Of extent 1 or the node's on each axis. For a write, the target and the value.
  BufferRef buffer;   ///< What a load reads. For other kinds, memory set aside for the result, if any.
  Layout layout;      ///< For a write, the region of the target, as if that were contiguous.
  Shape region;       ///< The extents of that region.
  Scalar value;
  std::shared_ptr<const void> matrix;  ///< What a sparse node stands for.

  // Upper bounds for the expression under this node, which count shared nodes again.
  int size = 1, sources = 1, cost = 0;
  Index pinned = 0;  ///< Bytes of buffers.

  int fusions = 0;  ///< How often it has been computed without being stored.
  Node* next_reader = nullptr;
  Node* previous_reader = nullptr;
  std::uint64_t walk = 0;  ///< The last Graph that met it, and its place there.
  int place;

  Index elements() const { return shape.elements(); }
  Index bytes() const { return elements() * width_of(type); }
  bool is_load() const { return kind == Kind::load; }
  bool is_sparse() const { return kind == Kind::sparse; }
  bool is_contiguous() const { return is_load() && layout.is_contiguous(shape); }
  bool is_exposed() const { return is_load() && buffer->exposed; }
  /// The first element of a load.
  template <class T = char>
  T* data() const {
    return reinterpret_cast<T*>(buffer->data + layout.offset * width_of(type));
  }

  /// Drops what the node was made of, and reads the buffer instead.
  void become_load(BufferRef source, Layout where) noexcept;
};

Array make_node(Kind kind, Type type, const Shape& shape);

/// A copy of a node that no handle holds, with the same operands.
Array clone(const Node& node);

Array make_load(BufferRef buffer, Type type, const Shape& shape, Layout layout);

/// A contiguous array with undefined values, for a kernel to fill.
Array allocate(Type type, const Shape& shape);

Array make_constant(Type type, const Shape& shape, Scalar value);

/// An array without elements. It has no buffer.
inline Array make_empty(Type type, const Shape& shape = column(0)) { return make_constant(type, shape, {}); }

/// Each element is its own offset in the layout, as s32 if all fit and s64 if not.
Array make_index(const Shape& shape, const Layout& layout);

/// u32 or u64 elements of a random stream, from element `first` on, which begins a group.
Array make_random(Type type, const Shape& shape, Generator generator, std::uint64_t key, Index first);

/// Records an operation on operands of the types that it is compiled for, and broadcasts them.
Array make_operation(Op op, Type result, const Array& a, const Array& b = {}, const Array& c = {});

/// Whether only one reference can reach a load's buffer, so that a write to it changes no other value.
bool is_alone(const Node& load);

/// Operations of this cost are worth a trip to memory rather than being done twice.
constexpr int kCostly = 12;

}  // namespace jfire
