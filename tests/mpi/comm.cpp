// Communicators, and the ranks' agreement on errors.
#include "support.hpp"

namespace jfire::test {
namespace {

const dim_t kExtent = 10;

TEST(Comm, OutlivesTheCallersAndKeepsItsRanks) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
  const jf_mpi_comm comm = ask(jf_mpi_create_comm, half);
  MPI_Comm_free(&half);
  EXPECT_EQ(ask(jf_mpi_get_rank, comm), rank / 2);
  EXPECT_EQ(ask(jf_mpi_get_size, comm), (size + 1 - rank % 2) / 2);
  const jf_mpi_grid grid = ask(jf_mpi_create_grid, comm, 1U, &kExtent, nullptr);
  af_array out = nullptr;
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_scatter_blocks(&out, world, grid, nullptr, 0), "another communicator");
  check(jf_mpi_release_comm(comm));
  check(jf_mpi_release_grid(grid));
}

TEST(Comm, HandlesAreChecked) {
  jf_mpi_comm comm = ask(jf_mpi_create_comm, MPI_COMM_WORLD);
  int number = 0;
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_release_grid(comm), "not a live handle");
  check(jf_mpi_release_comm(comm));
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_release_comm(comm), "not a live handle");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_get_rank(&number, &number), "not a live handle");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_get_size(&number, nullptr), "comm is null");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_create_comm(&comm, MPI_COMM_NULL), "null");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_create_comm_f(&comm, 123456), "not a communicator");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_create_comm(is_last() ? nullptr : &comm, MPI_COMM_WORLD), last_rank(),
                 "out is null");
}

TEST(Agreement, NamesWhatDiffers) {
  if (size == 1) return;
  jf_mpi_grid grid = nullptr;
  const dim_t extent = is_last() ? 11 : 10;
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_create_grid(&grid, world, 1, &extent, nullptr), last_rank(), "dims is [11 1 1 1]",
                 "[10 1 1 1] on rank 0");
  if (is_last()) {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_gather_blocks(nullptr, world, nullptr, nullptr, 0), "jf_mpi_create_grid");
  } else {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_create_grid(&grid, world, 1, &extent, nullptr), last_rank(), "gather_blocks");
  }
  EXPECT_EQ(grid, nullptr);
}

}  // namespace
}  // namespace jfire::test
