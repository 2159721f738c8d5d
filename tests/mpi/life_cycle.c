/* Calls before MPI_Init, in a forked child and after MPI_Finalize. */
#define _POSIX_C_SOURCE 200809L
#include <arrayfire.h>
#include <jfire/mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXPECT(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(EXIT_FAILURE)))

int main(int argc, char** argv) {
  jf_mpi_comm comm = NULL;
  jf_mpi_grid grid = NULL, other = NULL;
  const dim_t extent = 10;
  const jf_mpi_grid_options options = {.halo = {1}};
  int flag = 0;
  EXPECT(jf_mpi_create_comm(&comm, MPI_COMM_WORLD) == AF_ERR_RUNTIME && !comm);
  EXPECT(jf_mpi_create_comm_f(&comm, 0) == AF_ERR_RUNTIME && !comm);
  EXPECT(MPI_Initialized(&flag) == MPI_SUCCESS && !flag);

  MPI_Init(&argc, &argv);
  EXPECT(jf_mpi_create_comm(&comm, MPI_COMM_WORLD) == AF_SUCCESS);
  EXPECT(jf_mpi_release_comm(comm) == AF_SUCCESS);
  EXPECT(MPI_Finalized(&flag) == MPI_SUCCESS && !flag);
  EXPECT(jf_mpi_create_comm_f(&comm, MPI_Comm_c2f(MPI_COMM_WORLD)) == AF_SUCCESS);
  EXPECT(jf_mpi_create_grid(&grid, comm, 1, &extent, &options) == AF_SUCCESS);

  if (fork() == 0) {
    _exit(jf_mpi_create_grid(&other, comm, 1, &extent, NULL) != AF_ERR_RUNTIME || jf_mpi_release_comm(comm));
  }
  EXPECT(wait(&flag) > 0 && flag == 0);

  af_array local = NULL;
  EXPECT(jf_mpi_create_local(&local, grid, f32) == AF_SUCCESS);
  EXPECT(jf_mpi_begin_exchange(comm, grid, local) == AF_SUCCESS);
  MPI_Finalize();
  EXPECT(jf_mpi_end_exchanges(comm, 1, &local) == AF_ERR_RUNTIME);

  EXPECT(jf_mpi_create_grid(&other, comm, 1, &extent, NULL) == AF_ERR_RUNTIME && !other);
  EXPECT(jf_mpi_release_comm(comm) == AF_SUCCESS);
  EXPECT(jf_mpi_release_grid(grid) == AF_SUCCESS);
  EXPECT(jf_mpi_create_comm(&comm, MPI_COMM_WORLD) == AF_ERR_RUNTIME);
  return EXIT_SUCCESS;
}
