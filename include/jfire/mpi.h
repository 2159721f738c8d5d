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

#ifdef __cplusplus
}
#endif
