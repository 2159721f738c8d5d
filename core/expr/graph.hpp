// The distinct nodes under some roots, listed so that operands come before their users.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// Only the newest Graph is valid, since each writes its places into the nodes.
class Graph {
 public:
  Graph() : walk_(++walks_) {}
  explicit Graph(Node* root) : Graph() { add(root); }

  /// False, and the graph is useless, if the result would not fit one program.
  bool add(Node* root) {
    Node* stack[kMaxNodes];
    int depth = 0;
    if (root->walk != walk_) stack[depth++] = root;
    while (depth > 0) {
      Node* node = stack[depth - 1];
      // The largest operand goes first, which keeps the fewest registers waiting.
      Node* next = nullptr;
      for (const Array& operand : node->operands) {
        if (operand && operand->walk != walk_ && (!next || operand->size > next->size)) next = operand.get();
      }
      if (next) {
        if (size_ + depth == kMaxNodes) return false;
        stack[depth++] = next;
        continue;
      }
      sources_ += node->kind != Kind::operation;
      if (size_ == kMaxNodes || sources_ > kMaxSources) return false;
      node->walk = walk_;
      node->place = size_;
      nodes_[size_++] = node;
      --depth;
    }
    return true;
  }

  bool holds(const Node* node) const { return node->walk == walk_; }
  int size() const { return size_; }
  int sources() const { return sources_; }
  Node* operator[](int place) const { return nodes_[place]; }
  Node* const* begin() const { return nodes_; }
  Node* const* end() const { return nodes_ + size_; }

 private:
  static inline std::uint64_t walks_ = 0;
  std::uint64_t walk_;
  int size_ = 0, sources_ = 0;
  Node* nodes_[kMaxNodes];
};

}  // namespace jfire
