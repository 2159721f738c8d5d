// Grids, scatter and gather.
#include "support.hpp"

namespace jfire::test {
namespace {

using Owner = std::shared_ptr<void>;

Owner grid_for(const af::dim4& dims, const jf_mpi_grid_options& options = {}) {
  return {ask(jf_mpi_create_grid, world, 4U, dims.get(), &options), jf_mpi_release_grid};
}

/// A rank's block, cut out by a plain loop.
af::array block_of(const af::array& global, jf_mpi_grid grid) {
  af::dim4 begin, dims;
  check(jf_mpi_locate_block(begin.get(), dims.get(), grid, rank));
  if (dims.elements() == 0) return af::array(dims, global.type());
  const std::vector<char> all = bytes_of(global);
  const dim_t width = static_cast<dim_t>(af::getSizeOf(global.type()));
  std::vector<char> bytes;
  for (dim_t i = 0; i < dims.elements(); ++i) {
    dim_t place = 0, stride = width, rest = i;
    for (int a = 0; a < 4; rest /= dims[a], stride *= global.dims(a++)) place += (begin[a] + rest % dims[a]) * stride;
    bytes.insert(bytes.end(), all.begin() + place, all.begin() + place + width);
  }
  return af::array(ask(af_create_array, bytes.data(), 4U, dims.get(), global.type()));
}

void expect_round_trip(const af::array& global, jf_mpi_grid grid) {
  const af::array local(ask(jf_mpi_scatter_blocks, world, grid, is_last() ? global.get() : nullptr, size - 1));
  const af::array block(ask(jf_mpi_get_block, grid, local, nullptr));
  EXPECT_TRUE(same(block, block_of(global, grid)));
  EXPECT_TRUE(same(af::array(ask(jf_mpi_gather_blocks, world, grid, local, JF_MPI_ALL)), global));
  const af::array gathered(ask(jf_mpi_gather_blocks, world, grid, block, size / 2));
  EXPECT_TRUE(same(gathered, rank == size / 2 ? global : af::array(af::dim4(0), global.type())));
}

TEST(Grid, ScatterAndGatherKeepEveryType) {
  for (const af::dim4& dims : {af::dim4(7), af::dim4(2), af::dim4(5, 7), af::dim4(3, 2, 5, 3), af::dim4(0, 3)}) {
    for (const dim_t halo : {0, 2}) {
      const Owner grid = grid_for(dims, {{halo, halo / 2}, {}, {}, false});
      for (const af_dtype type : types()) expect_round_trip(sample(dims, type), grid.get());
    }
  }
}

TEST(Grid, TakesViewsExpressionsAndEmptyBlocks) {
  const Owner grid = grid_for({2, 5}, {{1, 1}, {size}, {}, false});
  expect_round_trip(sample({5, 4}, f64).T()(af::seq(3, 0, -2), af::span), grid.get());
  expect_round_trip(sample({2, 5}, f64) * 2 + 1, grid.get());
}

TEST(Grid, NumbersRanksAsMpiAndCutsTheLongAxes) {
  const Owner grid = grid_for({101, 101, 2});
  af::dim4 dims, begin;
  jf_mpi_grid_options options;
  check(jf_mpi_get_grid(dims.get(), &options, grid.get()));
  EXPECT_EQ(options.ranks[0], size == 4 ? 2 : 1);
  EXPECT_EQ(options.ranks[0] * options.ranks[1], size);
  MPI_Comm cart = MPI_COMM_NULL;
  int periods[2] = {}, at[2] = {};
  MPI_Cart_create(MPI_COMM_WORLD, 2, options.ranks, periods, 0, &cart);
  MPI_Cart_coords(cart, rank, 2, at);
  MPI_Comm_free(&cart);
  check(jf_mpi_locate_block(begin.get(), dims.get(), grid.get(), rank));
  for (int a = 0; a < 2; ++a) EXPECT_EQ(begin[a], at[a] * (100 / options.ranks[a] + 1));
}

TEST(Grid, TakesTheCallersBlocks) {
  const jf_mpi_grid_options options{{1, 1}, {1, size}, {}, false};
  dim_t dims[2] = {3, rank == 1 ? 0 : rank + 1};
  const Owner grid(ask(jf_mpi_create_grid_from_blocks, world, 2U, dims, &options), jf_mpi_release_grid);
  expect_round_trip(sample({3, size * (size + 1) / 2 - (size > 1 ? 2 : 0)}, f64), grid.get());
  if (size == 1) return;
  jf_mpi_grid out = nullptr;
  dims[0] += is_last();
  EXPECT_REFUSED(AF_ERR_SIZE, jf_mpi_create_grid_from_blocks(&out, world, 2, dims, &options), last_rank(), "in line");
}

TEST(Grid, RefusesOnAllRanksWhatIsWrongOnOne) {
  const auto create = [](dim_t extent, jf_mpi_grid_options options) {
    jf_mpi_grid out = nullptr;
    const dim_t dims[2] = {is_last() ? extent : 5, 1};
    return jf_mpi_create_grid(&out, world, 2, dims, is_last() ? &options : nullptr);
  };
  EXPECT_REFUSED(AF_ERR_SIZE, create(-1, {}), last_rank(), "negative");
  EXPECT_REFUSED(AF_ERR_ARG, create(5, {{-1}, {}, {}, false}), last_rank(), "halo");
  EXPECT_REFUSED(AF_ERR_ARG, create(5, {{}, {7}, {}, false}), last_rank(), "cannot make a grid");
  EXPECT_REFUSED(AF_ERR_SIZE, create(5, {{1 << 30}, {}, {true}, false}), last_rank(), "so wide");

  const Owner owner = grid_for(8);
  const jf_mpi_grid grid = owner.get();
  const af::array global = sample(8, f64), other = sample(9, f64), local = block_of(global, grid);
  af_array out = nullptr;
  EXPECT_REFUSED(AF_ERR_SIZE, jf_mpi_scatter_blocks(&out, world, grid, other.get(), size - 1), last_rank(), "[9 1");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_scatter_blocks(&out, world, grid, nullptr, size - 1), last_rank(),
                 "global is null");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_scatter_blocks(&out, world, is_last() ? nullptr : grid, global.get(), 0),
                 last_rank(), "grid is null");
  EXPECT_REFUSED(AF_ERR_SIZE, jf_mpi_gather_blocks(&out, world, grid, (is_last() ? other : local).get(), 0),
                 last_rank());
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_gather_blocks(&out, world, grid, local.get(), is_last() ? size : 0), last_rank());
  if (size > 1) {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_gather_blocks(&out, world, grid, local.get(), rank), "rank 1: root is 1");
    const af::array mixed = sample(local.dims(), is_last() ? s32 : f64);
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_gather_blocks(&out, world, grid, mixed.get(), 0), last_rank(), "s32", "f64");
  }
  EXPECT_EQ(out, nullptr);
  expect_round_trip(global, grid);
}

}  // namespace
}  // namespace jfire::test
