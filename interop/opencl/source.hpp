// A program as an OpenCL kernel, and that kernel's arguments.
//
// A kernel's threads form a grid of four axes. In a store, that is the program's shape. In a reduction each thread
// folds up to kTerms values that lie a row of the grid apart, so that neighbouring threads read neighbouring values.
#pragma once

#include <vector>

#include "core/expr/pattern.hpp"

namespace jfire::opencl {

constexpr int kTerms = 16;

/// What a kernel takes as constants, besides its program's pattern.
struct Form {
  std::uint8_t rank;  ///< Of the program.
  bool reduces;
  Op op;
  std::uint8_t accumulator, result;
};

struct Job {
  Shape grid;
  Index length;  ///< Of a reduction: the values that belong to each row of the grid.
  void* out;     ///< Of a reduction: one result for each thread.
};

struct Arguments {
  Arguments(const Pattern& pattern, const Form& form, const Job& job);

  std::vector<const void*> buffers;  ///< Addresses, or null.
  std::vector<Index> numbers;

  /// Whether any device takes them. If the numbers alone do not fit, they come in a buffer.
  bool buffers_fit() const { return buffers.size() < kMost; }
  bool numbers_fit() const { return buffers.size() + numbers.size() <= kMost; }

 private:
  static constexpr std::size_t kMost = 1024 / 8;
};

/// The kernel `run`. Its parameters are the buffers, and then the numbers as one.
std::string source_of(const Pattern& pattern, const Form& form, const Job& job);

}  // namespace jfire::opencl
