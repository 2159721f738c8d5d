// The operations and types in OpenCL C, which has no templates and so cannot take their own definitions.
#pragma once

#include "core/expr/pattern.hpp"

namespace jfire::opencl {

/// b8 and f16 are the integers with their bits.
const char* c_name(Type type);

bool is_spelled(Op op, Type code);

/// Whether a device that follows IEEE 754 gives the host's bits.
bool is_exact(Op op, Type code);

/// Writes a function `name` of three operands.
void define(Text& text, const std::string& name, Op op, Type code, Type result);

/// Writes `draw_<generator>`, which gives the word at a position of a random stream.
void define(Text& text, Generator generator);

}  // namespace jfire::opencl
