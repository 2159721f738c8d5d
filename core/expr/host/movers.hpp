// SIMD loops that move or make elements, compiled once for each element width.
#pragma once

#include "core/expr/philox.hpp"

namespace jfire::host {

/// Elements at i * stride + r * row_stride, for i < count and r < rows. With a table, i stands for table[i * step], and
/// likewise r.
struct Runs {
  Index count, stride;
  Index rows, row_stride;
  const Index* table = nullptr;
  Index step = 0;
  const Index* row_table = nullptr;
  Index row_step = 0;

  bool is_plain() const { return !table && !row_table; }
};

/// The other side of each is rows of neighbouring elements, which start `pitch` elements apart.
struct Movers {
  /// With stride 0 it may write 64 bytes past the end.
  void (*gather)(void* out, Index pitch, const void* in, const Runs& runs);
  void (*scatter)(void* out, const Runs& runs, const void* in, Index pitch);
  /// Writes the offsets of the elements, from `first`, as integers of this width. It may write 64 bytes more.
  void (*enumerate)(void* out, Index pitch, Index first, const Runs& runs);
};

const Movers& movers(int width);

/// Copies without bringing the destination into the cache. `finish_streams` makes the bytes visible to other threads.
void stream(void* out, const void* in, Index bytes);
void finish_streams();

/// Writes whole groups of a random stream.
void generate(void* out, Generator generator, std::uint64_t key, Index first_group, Index groups);

}  // namespace jfire::host
