// A rank's rows of a sparse matrix, and the elements of a vector that its product needs from other ranks.
#pragma once

#include "interop/mpi/message.hpp"

namespace jfire::mpi {

class Matrix {
 public:
  /// Commits the call.
  Matrix(Call& call, const af::array& values, const af::array& starts, const af::array& columns);

  /// Checks that the matrix belongs to the call's communicator, and that the array is this rank's part of a vector.
  void check_vector(Call& call, const af::array& vector, const char* name) const;

  af::array multiply(Call& call, const af::array& x) const;

  /// The entries in this rank's own columns.
  const af::array& block() const { return block_; }

 private:
  /// Consecutive elements of a message's buffer.
  struct Run {
    int peer;
    dim_t first, count;
  };

  void split(const af::array& values, const std::vector<dim_t>& starts, const std::vector<dim_t>& columns, dim_t first,
             const std::vector<dim_t>& ghosts);
  void plan_messages(Call& call, const std::vector<dim_t>& cuts, const std::vector<dim_t>& ghosts);

  const void* comm_;
  dim_t number_ = 0;  ///< The same on all ranks, and another for each matrix of the communicator.
  af_dtype type_;
  dim_t height_ = 0;
  af::array block_;
  /// The other entries, with a row for each of `border_rows_` and a column for each element that is received.
  af::array border_, border_rows_;
  af::array sent_rows_;
  std::vector<Run> sends_, receives_;
};

}  // namespace jfire::mpi
