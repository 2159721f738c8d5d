// Runs a program on one thread, a tile of elements at a time. Registers are arrays that stay in the L1 cache.
#pragma once

#include <memory>

#include "core/expr/host/loops.hpp"
#include "core/expr/host/walk.hpp"
#include "core/expr/program.hpp"

namespace jfire::host {

/// No tile that suits a program is longer.
constexpr Index kLongestTile = 4096;

/// The number of elements in a tile that suits the program; a multiple of kPadding.
Index tile_length(const Program& program);

/// Where a call takes `direct`, that is null or a place for the first output's values with room for kPadding more. They
/// go straight there if that saves a copy; `result` tells where they are.
class Machine {
 public:
  /// `capacity` is the most elements that one call may ask for.
  Machine(const Program& program, Index capacity);

  /// Computes the flat positions [begin, begin + count), and prefetches the memory that is `ahead` positions further
  /// on.
  void compute(Index begin, Index count, Index ahead, void* direct = nullptr);

  /// The same for a range inside one row along axis 0, which begins at `position`.
  void compute_row(const Shape& position, Index begin, Index count, Index ahead, void* direct = nullptr);

  /// The same for `rows` runs along axis 0, which follow each other along `axis`. All mappings are plain.
  void compute_patch(const Shape& position, Index count, int axis, Index rows);

  /// The values of an output. kPadding more elements after them may be read.
  const char* result(int output) {
    const Operand& values = registers_[program_.results[output]];
    if (values.mask == 0) spread(output);
    return values.data;
  }

  template <class T>
  const T* read(Index begin, Index count, Index ahead) {
    compute(begin, count, ahead);
    return reinterpret_cast<const T*>(result(0));
  }

  /// Copies the values at any number of flat positions: the first output's to `first`, and the second's, if there is
  /// one, to `second`. Both have room for kPadding more. The next call's range begins `next` positions on, if known.
  void copy(Index begin, Index count, void* first, void* second = nullptr, Index next = 0);

 private:
  static constexpr Index kInlineBytes = 48 << 10;

  /// A source that is not a constant.
  struct Input {
    const Source* source;
    int reg, width;
    bool is_plain, prefetches;
    Index last_in_place;  ///< The greatest offset at which a run may end and still be read where it is.
    bool has_walk;
    Index period, phase, held;  ///< Of a source that repeats, its register holds `held` elements from `phase` on.
    Walk walk;
  };

  char* storage(int reg) const { return storage_ + reg * pitch_; }
  char* room_for(const Input& input, void* direct) const;
  void start(Index count);
  void load_run(Input& input, Index offset, Index stride, Index ahead, void* direct);
  void load_pieces(Input& input, Index begin, Index ahead, void* direct);
  void fill(const Input& input, char* out, Index pitch, Index offset, const Runs& runs) const;
  void draw(const Input& input, Index begin);
  void run(void* direct);
  void spread(int output);

  const Program& program_;
  char* storage_;
  Index capacity_, pitch_;
  Index count_ = 0;
  int input_count_ = 0;
  int ahead_count_ = 0;
  Index lead_;   ///< Bytes to prefetch further ahead than asked.
  Index share_;  ///< 65536 divided by the number of instructions.
  std::unique_ptr<char[]> heap_;
  struct {
    const char* data;
    Index bytes;
  } aheads_[kMaxSources];
  Operand registers_[kMaxNodes];
  Loop loops_[kMaxNodes];
  Loop pairs_[kMaxNodes];  ///< Null, or does an instruction and the next, which alone needs its value.
  Input inputs_[kMaxSources];
  alignas(64) char inline_[kInlineBytes];
};

}  // namespace jfire::host
