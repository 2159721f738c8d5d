// Reads a program's values for a host kernel, tile by tile.
#pragma once

#include "core/expr/evaluate.hpp"
#include "core/expr/host/machine.hpp"
#include "core/runtime.hpp"

namespace jfire::host {

class Tiles {
 public:
  explicit Tiles(const Program& program)
      : length_(lesser(tile_length(program), program.shape.elements())), machine(program, length_) {}

  /// Calls f(values, position, count) for the tiles of the flat positions [begin, end).
  template <class T, class F>
  void for_each(Index begin, Index end, const F& f) {
    for (; begin < end; begin += length_) {
      const Index count = lesser(length_, end - begin);
      f(machine.read<T>(begin, count, count), begin, count);
    }
  }

 private:
  Index length_;

 public:
  Machine machine;
};

}  // namespace jfire::host
