// SIMD loops that move or make elements, compiled once for each element width.
#pragma once

#include "core/expr/philox.hpp"

namespace jfire::host {

/// `rows` runs of `count` elements. Strides are in elements.
struct Runs {
  Index count, stride;
  Index rows, row_stride;
};

struct Movers {
  /// Copies runs to rows that start `pitch` elements apart. With stride 0 it may write 64 bytes past the end.
  void (*gather)(void* out, Index pitch, const void* in, Runs runs);
  /// Copies packed elements to runs.
  void (*scatter)(void* out, Runs runs, const void* in);
  /// out[i] = in[table[i * step] * stride]
  void (*look_up)(void* out, const void* in, const Index* table, Index step, Index stride, Index count);
  /// out[table[i * step] * stride] = in[i]
  void (*place)(void* out, const void* in, const Index* table, Index step, Index stride, Index count);
  /// Writes the offsets of the runs' elements, from `first`, as integers of this width.
  void (*enumerate)(void* out, Index first, Runs runs);
};

const Movers& movers(int width);

/// Copies without bringing the destination into the cache. `finish_streams` makes the bytes visible to other threads.
void stream(void* out, const void* in, Index bytes);
void finish_streams();

/// Writes whole groups of a random stream.
void generate(void* out, Generator generator, std::uint64_t key, Index first_group, Index groups);

}  // namespace jfire::host
