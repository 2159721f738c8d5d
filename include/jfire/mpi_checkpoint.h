/// @file
/// Checkpoints of distributed arrays in HDF5 files. They are in a libjfire_mpi that was built with JFIRE_HDF5.
///
/// All calls are collective, and all ranks give the same path, names and numbers. A name is any text of 1 to 4096
/// bytes. One thread of a process at a time may use HDF5.
#pragma once

#include <jfire/mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  const char* name;
  jf_mpi_grid grid;
  af_array local;  ///< Given to a write. A read sets it to a new local array with zeros in its halo.
  af_dtype type;   ///< What a read expects. A write ignores it.
} jf_mpi_named_array;

typedef struct {
  const char* name;
  double value;
} jf_mpi_named_number;

/// Writes the arrays' blocks and the numbers. The file at `path` is replaced only once the new one is whole on disk.
AFAPI af_err jf_mpi_write_checkpoint(jf_mpi_comm comm, const char* path, unsigned array_count,
                                     const jf_mpi_named_array* arrays, unsigned number_count,
                                     const jf_mpi_named_number* numbers);

/// Sets every `local` and `value`, or none. The grids need only the global shapes that were written. The file may hold
/// more than is asked for.
AFAPI af_err jf_mpi_read_checkpoint(jf_mpi_comm comm, const char* path, unsigned array_count,
                                    jf_mpi_named_array* arrays, unsigned number_count, jf_mpi_named_number* numbers);

/// The four global extents and the type of a stored array.
AFAPI af_err jf_mpi_inspect_checkpoint(dim_t* dims, af_dtype* type, jf_mpi_comm comm, const char* path,
                                       const char* name);

#ifdef __cplusplus
}
#endif
