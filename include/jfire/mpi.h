/// @file
/// Arrays across MPI ranks. Link the CMake target jfire::mpi.
///
/// Unless it says otherwise, a function that takes a communicator is collective: all its ranks call it, in the same
/// order. If an argument is wrong on one rank, or differs where it must not, the call fails on all of them.
#pragma once

#include <jfire.h>
#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The library's own duplicate of a communicator. One thread at a time may use it.
typedef void* jf_mpi_comm;

/// As a root: every rank.
#define JF_MPI_ALL (-1)

/// Duplicates an intracommunicator. The caller initializes and finalizes MPI.
AFAPI af_err jf_mpi_create_comm(jf_mpi_comm* out, MPI_Comm comm);

/// The same for a Fortran handle.
AFAPI af_err jf_mpi_create_comm_f(jf_mpi_comm* out, MPI_Fint comm);

/// Waits for no other rank, and is safe after MPI_Finalize. Null does nothing.
AFAPI af_err jf_mpi_release_comm(jf_mpi_comm comm);

/// This process's rank. Not collective.
AFAPI af_err jf_mpi_get_rank(int* rank, jf_mpi_comm comm);

/// The number of ranks. Not collective.
AFAPI af_err jf_mpi_get_size(int* size, jf_mpi_comm comm);

/// Sends an array with its type and shape, and returns once rank `to` has taken it with jf_mpi_recv. Only those two
/// ranks take part, and they fail together.
AFAPI af_err jf_mpi_send(jf_mpi_comm comm, af_array in, int to);

/// The array that rank `from` sends.
AFAPI af_err jf_mpi_recv(af_array* out, jf_mpi_comm comm, int from);

/// Every rank sends to one and receives from one, which may be itself. With MPI_PROC_NULL it sends nothing, or gets an
/// empty array.
AFAPI af_err jf_mpi_sendrecv(af_array* out, jf_mpi_comm comm, af_array in, int to, int from);

/// The root's `in` on every rank. Other ranks' `in` is ignored.
AFAPI af_err jf_mpi_broadcast(af_array* out, jf_mpi_comm comm, af_array in, int root);

/// Combines the ranks' arrays, of one type and shape, element by element. The result is on `root`, which may be
/// JF_MPI_ALL. Other ranks get an empty array.
AFAPI af_err jf_mpi_reduce(af_array* out, jf_mpi_comm comm, af_array in, af_binary_op op, int root);

/// Cuts the root's `in` along `dim` into a part for each rank, as evenly as a grid does.
AFAPI af_err jf_mpi_scatter(af_array* out, jf_mpi_comm comm, af_array in, int dim, int root);

/// Joins the ranks' arrays along `dim`, on a root as in jf_mpi_reduce. Their extents along it may differ.
AFAPI af_err jf_mpi_gather(af_array* out, jf_mpi_comm comm, af_array in, int dim, int root);

/// Every rank scatters `in` along `cut`, and joins the parts that it gets along `join`.
AFAPI af_err jf_mpi_alltoall(af_array* out, jf_mpi_comm comm, af_array in, int cut, int join);

/// How a global shape is cut into one block for each rank. A distributed array is a grid and, on each rank, an ordinary
/// *local array*: the block, with its halo on both sides of each axis. Calls that only read the block also take it
/// bare.
typedef void* jf_mpi_grid;

/// Zeros give the defaults.
typedef struct {
  dim_t halo[4];     ///< The width on each side; any width.
  int ranks[4];      ///< Along each axis, or 0 to have it chosen. They are numbered as by MPI_Cart_create.
  bool periodic[4];  ///< Whether the halo wraps around. If not, exchanges leave what is outside the array alone.
  bool faces_only;   ///< Exchanges leave out the halo's edges and corners.
} jf_mpi_grid_options;

/// A grid for the global shape `dims`. Along an axis, extents differ by at most 1, and the longer blocks come first.
/// `options` may be null.
AFAPI af_err jf_mpi_create_grid(jf_mpi_grid* out, jf_mpi_comm comm, unsigned ndims, const dim_t* dims,
                                const jf_mpi_grid_options* options);

/// A grid for blocks that the caller has cut: `dims` is the shape of this rank's, without halos. `options` gives the
/// ranks along every axis.
AFAPI af_err jf_mpi_create_grid_from_blocks(jf_mpi_grid* out, jf_mpi_comm comm, unsigned ndims, const dim_t* dims,
                                            const jf_mpi_grid_options* options);

/// Null does nothing.
AFAPI af_err jf_mpi_release_grid(jf_mpi_grid grid);

/// The four global extents, and the options with the ranks filled in.
AFAPI af_err jf_mpi_get_grid(dim_t* dims, jf_mpi_grid_options* options, jf_mpi_grid grid);

/// The four global indices at which a rank's block begins, and its four extents.
AFAPI af_err jf_mpi_locate_block(dim_t* begin, dim_t* dims, jf_mpi_grid grid, int rank);

/// A local array of zeros.
AFAPI af_err jf_mpi_create_local(af_array* out, jf_mpi_grid grid, af_dtype type);

/// The block of a local array, as a view. `shift` is null, or four offsets that move it into the halo.
AFAPI af_err jf_mpi_get_block(af_array* out, jf_mpi_grid grid, af_array local, const dim_t* shift);

/// Assigns `values` to the block of `local`, in place.
AFAPI af_err jf_mpi_set_block(af_array local, jf_mpi_grid grid, af_array values);

/// The local arrays of the root's `global`, with zeros in their halos. Other ranks' `global` is ignored.
AFAPI af_err jf_mpi_scatter_blocks(af_array* local, jf_mpi_comm comm, jf_mpi_grid grid, af_array global, int root);

/// The global array on `root`, which may be JF_MPI_ALL. Other ranks get an empty array.
AFAPI af_err jf_mpi_gather_blocks(af_array* global, jf_mpi_comm comm, jf_mpi_grid grid, af_array local, int root);

/// Fills the halo of `local`, in place, from the blocks around it.
AFAPI af_err jf_mpi_exchange(jf_mpi_comm comm, jf_mpi_grid grid, af_array local);

/// Starts to send the block's present values, and waits for no rank. So a wrong `grid` or `local` is reported by
/// jf_mpi_end_exchanges. Other calls may come between the two.
AFAPI af_err jf_mpi_begin_exchange(jf_mpi_comm comm, jf_mpi_grid grid, af_array local);

/// Ends all `count` exchanges that have begun, and fills the halos of `locals`, which are in the same order. If it
/// fails, the exchanges are dropped.
AFAPI af_err jf_mpi_end_exchanges(jf_mpi_comm comm, unsigned count, const af_array* locals);

/// The sum, product, minimum or maximum of a distributed array: one element, with the same bits on all ranks. With a
/// null grid, of all elements of the ranks' arrays, which may have any shapes.
AFAPI af_err jf_mpi_reduce_blocks(af_array* out, jf_mpi_comm comm, jf_mpi_grid grid, af_array local, af_binary_op op);

/// As jf_mpi_reduce_blocks, for the sum of the products of the conjugate of `lhs` with `rhs`.
AFAPI af_err jf_mpi_dot(af_array* out, jf_mpi_comm comm, jf_mpi_grid grid, af_array lhs, af_array rhs);

/// A local array of draws as from af_randu, with zeros in its halo. Each depends only on the seed and on its place in
/// the global array, so not on the ranks or the back end. Not collective.
AFAPI af_err jf_mpi_randu(af_array* out, jf_mpi_grid grid, af_dtype type, unsigned long long seed);

/// The same for draws as from af_randn.
AFAPI af_err jf_mpi_randn(af_array* out, jf_mpi_grid grid, af_dtype type, unsigned long long seed);

#ifdef __cplusplus
}

#include <jfire/mpi.hpp>
#endif
