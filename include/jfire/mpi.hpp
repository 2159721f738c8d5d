/// @file
/// The C++ face of <jfire/mpi.h>, which says what each call does. Failures throw af::exception.
#pragma once

#include <arrayfire.h>
#include <jfire/mpi.h>

#include <memory>

namespace jf {
namespace mpi {

/// Copies share one duplicate of the caller's communicator. They may outlive MPI_Finalize.
class Comm {
 public:
  explicit Comm(MPI_Comm comm) : handle_(detail::ask(jf_mpi_create_comm, comm), jf_mpi_release_comm) {}

  jf_mpi_comm get() const { return handle_.get(); }
  int rank() const { return detail::ask(jf_mpi_get_rank, get()); }
  int size() const { return detail::ask(jf_mpi_get_size, get()); }

  void send(const af::array& in, int to) const { detail::check(jf_mpi_send(get(), in.get(), to)); }
  af::array recv(int from) const { return detail::make(jf_mpi_recv, get(), from); }
  af::array sendrecv(const af::array& in, int to, int from) const {
    return detail::make(jf_mpi_sendrecv, get(), in, to, from);
  }
  af::array broadcast(const af::array& in, int root = 0) const {
    return detail::make(jf_mpi_broadcast, get(), in, root);
  }
  af::array reduce(const af::array& in, af::binaryOp op = AF_BINARY_ADD, int root = JF_MPI_ALL) const {
    return detail::make(jf_mpi_reduce, get(), in, op, root);
  }
  af::array scatter(const af::array& in, int dim, int root = 0) const {
    return detail::make(jf_mpi_scatter, get(), in, dim, root);
  }
  af::array gather(const af::array& in, int dim, int root = JF_MPI_ALL) const {
    return detail::make(jf_mpi_gather, get(), in, dim, root);
  }
  af::array alltoall(const af::array& in, int cut, int join) const {
    return detail::make(jf_mpi_alltoall, get(), in, cut, join);
  }

 private:
  std::shared_ptr<void> handle_;
};

/// Options that start from the defaults.
struct GridOptions : jf_mpi_grid_options {
  GridOptions() : jf_mpi_grid_options() {}
  /// The same halo on the first `ndims` axes.
  GridOptions(unsigned ndims, dim_t width, bool wraps) : GridOptions() {
    for (unsigned a = 0; a < ndims && a < 4; ++a) halo[a] = width, periodic[a] = wraps;
  }
};

class Grid {
 public:
  Grid(const Comm& comm, const af::dim4& dims, const jf_mpi_grid_options& options = GridOptions())
      : Grid(detail::ask(jf_mpi_create_grid, comm.get(), axes(dims, options), dims.get(), &options), comm) {}

  /// `block` is the shape of this rank's, without halos. Axes whose ranks are 0 are not cut.
  static Grid fromBlocks(const Comm& comm, const af::dim4& block, jf_mpi_grid_options options) {
    for (int& ranks : options.ranks) ranks = ranks == 0 ? 1 : ranks;
    return Grid(detail::ask(jf_mpi_create_grid_from_blocks, comm.get(), 4U, block.get(), &options), comm);
  }

  jf_mpi_grid get() const { return handle_.get(); }
  const Comm& comm() const { return comm_; }

  af::dim4 dims() const { return described().first; }
  jf_mpi_grid_options options() const { return described().second; }
  af::dim4 blockBegin() const { return blockBegin(comm_.rank()); }
  af::dim4 blockBegin(int rank) const { return located(rank).first; }
  af::dim4 blockDims() const { return blockDims(comm_.rank()); }
  af::dim4 blockDims(int rank) const { return located(rank).second; }

 private:
  Grid(jf_mpi_grid handle, const Comm& comm) : comm_(comm), handle_(handle, jf_mpi_release_grid) {}

  /// Up to the last that is longer than 1 or has a halo.
  static unsigned axes(const af::dim4& dims, const jf_mpi_grid_options& options) {
    unsigned count = 4;
    while (count > 1 && dims[count - 1] == 1 && options.halo[count - 1] == 0) --count;
    return count;
  }

  std::pair<af::dim4, GridOptions> described() const {
    std::pair<af::dim4, GridOptions> both;
    detail::check(jf_mpi_get_grid(both.first.get(), &both.second, get()));
    return both;
  }

  std::pair<af::dim4, af::dim4> located(int rank) const {
    std::pair<af::dim4, af::dim4> both;
    detail::check(jf_mpi_locate_block(both.first.get(), both.second.get(), get(), rank));
    return both;
  }

  Comm comm_;
  std::shared_ptr<void> handle_;
};

/// A distributed array: a grid, and this rank's block with its halo.
struct Field {
  Field(const Grid& on, af::array values) : grid(on), local(std::move(values)) {}
  /// Zeros.
  explicit Field(const Grid& on, af::dtype type = f32) : Field(on, detail::make(jf_mpi_create_local, on.get(), type)) {}

  /// A view of the block, moved into the halo by the offsets.
  af::array block(dim_t d0 = 0, dim_t d1 = 0, dim_t d2 = 0, dim_t d3 = 0) const {
    return detail::make(jf_mpi_get_block, grid.get(), local, af::dim4(d0, d1, d2, d3).get());
  }
  void setBlock(const af::array& values) { detail::check(jf_mpi_set_block(local.get(), grid.get(), values.get())); }

  void exchange() { detail::check(jf_mpi_exchange(grid.comm().get(), grid.get(), local.get())); }
  void beginExchange() const { detail::check(jf_mpi_begin_exchange(grid.comm().get(), grid.get(), local.get())); }

  Grid grid;
  af::array local;
};

/// Ends all exchanges that have begun. The fields are in the order in which they did.
template <class... Fields>
void endExchanges(Field& first, Fields&... others) {
  const af_array locals[] = {first.local.get(), others.local.get()...};
  detail::check(jf_mpi_end_exchanges(first.grid.comm().get(), 1 + sizeof...(others), locals));
}

inline Field scatter(const Grid& grid, const af::array& global, int root = 0) {
  return {grid, detail::make(jf_mpi_scatter_blocks, grid.comm().get(), grid.get(), global, root)};
}
inline af::array gather(const Field& in, int root = JF_MPI_ALL) {
  return detail::make(jf_mpi_gather_blocks, in.grid.comm().get(), in.grid.get(), in.local, root);
}

inline Field randu(const Grid& grid, af::dtype type, unsigned long long seed) {
  return {grid, detail::make(jf_mpi_randu, grid.get(), type, seed)};
}
inline Field randn(const Grid& grid, af::dtype type, unsigned long long seed) {
  return {grid, detail::make(jf_mpi_randn, grid.get(), type, seed)};
}

/// Each of these is an array of one element.
inline af::array reduce(const Field& in, af::binaryOp op) {
  return detail::make(jf_mpi_reduce_blocks, in.grid.comm().get(), in.grid.get(), in.local, op);
}
inline af::array sum(const Field& in) { return reduce(in, AF_BINARY_ADD); }
inline af::array product(const Field& in) { return reduce(in, AF_BINARY_MUL); }
inline af::array min(const Field& in) { return reduce(in, AF_BINARY_MIN); }
inline af::array max(const Field& in) { return reduce(in, AF_BINARY_MAX); }
inline af::array dot(const Field& lhs, const Field& rhs) {
  return detail::make(jf_mpi_dot, lhs.grid.comm().get(), lhs.grid.get(), lhs.local, rhs.local);
}

}  // namespace mpi
}  // namespace jf
