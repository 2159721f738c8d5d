// Runs a program on one thread, a tile of elements at a time. Registers are arrays that stay in the L1 cache.
#pragma once

#include <memory>

#include "core/expr/host/loops.hpp"
#include "core/expr/host/walk.hpp"
#include "core/expr/program.hpp"

namespace jfire::host {

/// The number of elements in a tile that suits the program; a multiple of kPadding.
Index tile_length(const Program& program);

class Machine {
 public:
  /// `capacity` is the most elements that one call may ask for.
  Machine(const Program& program, Index capacity);

  /// Fills the sources' registers for the flat positions [begin, begin + count). While the program runs, the memory
  /// that is `ahead` positions further on is prefetched.
  void load(Index begin, Index count, Index ahead);

  /// The same for `rows` runs along axis 0, which follow each other along `axis`. All mappings are plain.
  void load_patch(const Shape& position, Index count, int axis, Index rows);

  /// Runs the instructions. If `direct` is not null, the last one writes there, and may pad its count.
  void run(void* direct = nullptr);

  /// The values of an output. kPadding more elements after them may be read.
  const char* result(int output);

  /// The first output's values at the flat positions [begin, begin + count).
  template <class T>
  const T* read(Index begin, Index count, Index ahead) {
    load(begin, count, ahead);
    run();
    return reinterpret_cast<const T*>(result(0));
  }

  /// Copies the values at any number of flat positions: the first output's to `first`, and the second's, if there is
  /// one, to `second`. Both have room for kPadding more.
  void copy(Index begin, Index count, void* first, void* second = nullptr);

 private:
  static constexpr Index kInlineBytes = 32 << 10;

  char* storage(int reg) const { return storage_ + reg * pitch_; }
  void splat(int reg, const void* value, int width);
  void load_run(int s, Index offset, Index stride, Index ahead);
  void load_pieces(int s, Index begin, Index ahead);
  void fill(int s, char* out, const Piece& piece) const;
  void draw(int s, Index begin);
  void prefetch(int share);

  struct Ahead {
    const char* data;
    Index bytes;
  };
  struct Cached {
    Walk walk;
    bool ready;
    Index period;
    Index phase, count;  ///< What the register holds of a source that repeats.
  };

  const Program& program_;
  char* storage_;
  Index capacity_, pitch_;
  int count_ = 0;
  int ahead_count_ = 0;
  std::unique_ptr<char[]> heap_;
  Operand registers_[kMaxNodes];
  Loop loops_[kMaxNodes];
  Ahead aheads_[kMaxSources];
  Cached cached_[kMaxSources];
  alignas(64) char inline_[kInlineBytes];
};

}  // namespace jfire::host
