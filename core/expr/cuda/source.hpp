// A program as CUDA C++.
#pragma once

#include "core/expr/pattern.hpp"

namespace jfire::cuda {

/// False if the program needs functions of complex numbers, which only the interpreter has.
bool can_compile(const Program& program);

/// The kernel `run`. Its parameters are the Job, then each Source, then each output.
std::string source_of(const Pattern& pattern, const portable::Form& form);

}  // namespace jfire::cuda
