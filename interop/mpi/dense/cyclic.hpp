// Matrices in ScaLAPACK's block-cyclic layout, in host memory, and their moves from and to the blocks of a grid.
#pragma once

#include "interop/mpi/grid.hpp"

namespace jfire::mpi {

/// The ranks as a BLACS grid that is as square as can be, numbered along its rows. While it lives, BLAS has the
/// library's number of threads.
class Processes {
 public:
  /// After an agreement of its own.
  explicit Processes(Call& call);
  Processes(const Processes&) = delete;
  ~Processes();

  int coordinate(int axis, int rank) const { return axis == 0 ? rank / counts[1] : rank % counts[1]; }

  Call& call;
  int counts[2] = {0, 0};
  int context = 0;

 private:
  std::unique_lock<std::mutex> lock_;
  int handle_ = 0, threads_before_ = 0;
};

class Cyclic {
 public:
  static constexpr int kTile = 64;

  /// Zeros. No other rank takes part.
  Cyclic(const Processes& processes, const af::dim4& shape, af_dtype type);
  /// The blocks of all ranks, after an agreement.
  Cyclic(const Processes& processes, const Grid& grid, const af::array& block);

  /// This rank's local array on the grid, after an agreement.
  af::array to_local(const Grid& grid) const;

  void* data() const { return memory_.get(); }
  /// How many of the indices below `end` this rank holds along an axis.
  int held(int axis, dim_t end) const;
  /// The global index of one that this rank holds.
  int global(int axis, int local) const;

  const af_dtype type;
  int dims[2] = {}, local_dims[2] = {};
  std::array<int, 9> descriptor{};

 private:
  void move(const Grid& grid, void* block, bool inwards) const;

  const Processes& processes_;
  std::unique_ptr<void, void (*)(void*)> memory_{nullptr, std::free};
};

}  // namespace jfire::mpi
