// How a global shape is cut into blocks.
#pragma once

#include <array>

#include "interop/mpi/arrays.hpp"

namespace jfire::mpi {

using Coordinates = std::array<int, 4>;

/// The boxes of a local array that travel, in this order, in one message to or from a rank.
struct Route {
  int peer;
  std::vector<Box> boxes;
  dim_t elements;
};

struct Grid {
  Coordinates coordinates_of(int number) const;
  int rank_at(const Coordinates& coordinates) const;
  /// Where a rank's block lies in the global array.
  Box block_of(int number) const;

  /// The shape of this rank's local arrays, and where the block lies in them.
  af::dim4 local_dims() const;
  Box interior() const;
  void check_made_on(const Comm& given) const;
  void check_local(const af::dim4& given, const char* name) const;

  /// The block of a local array, or the array itself if it is a bare block.
  af::array block_in(af_array local, const char* name) const;
  /// A local array with zeros around the block.
  af::array padded(const af::array& block) const;

  af::dim4 dims;
  jf_mpi_grid_options options{};
  std::vector<dim_t> cuts[4];  ///< Where the blocks along each axis begin, and then the extent.
  const void* comm = nullptr;  ///< Its identity.
  int rank = 0, size = 0;
  std::string description;             ///< The same on all ranks, and for equal grids.
  std::vector<Route> sends, receives;  ///< Of a halo exchange, by ascending peer. This rank may be among them.
};

/// A grid that has to be of the call's communicator, and the same on all ranks.
std::shared_ptr<const Grid> grid_of(Call& call, jf_mpi_grid handle);

/// Where the part with this index begins, when an extent is cut evenly.
inline dim_t even_cut(dim_t extent, int parts, int index) {
  return extent / parts * index + std::min<dim_t>(extent % parts, index);
}

}  // namespace jfire::mpi
