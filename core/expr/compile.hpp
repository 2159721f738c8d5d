// Turns expressions into register programs.
#pragma once

#include "core/expr/graph.hpp"

namespace jfire {

/// An expression, and where its values go. Without a buffer they are left for the program's user to take.
struct Output {
  Node* value;
  const Buffer* buffer;
  const Mapping* mapping;
};

/// Compiles the values, all of which are in the graph and broadcast to `shape`. The program borrows their buffers.
void compile(Program& program, const Graph& graph, const Shape& shape, const Output* outputs, int count);

}  // namespace jfire
