// Global reductions, random fields and views of blocks.
#include <cmath>

#include "support.hpp"

namespace jfire::test {
namespace {

using jf::mpi::Field;
using jf::mpi::Grid;
using jf::mpi::GridOptions;

TEST(Fields, ReduceAsTheWholeArrayDoes) {
  for (const af::dim4& dims : {af::dim4(5, 3), af::dim4(2), af::dim4(0)}) {
    const Grid grid(everyone(), dims, GridOptions(2, 1, true));
    for (const af_dtype type : types()) {
      const af::array a = sample(dims, type, 1), b = sample(dims, type, 2);
      Field u = scatter(grid, a);
      u.exchange();
      const af::array total(ask(af_sum_all_array, a));
      EXPECT_TRUE(same(sum(u), total));
      EXPECT_TRUE(a.isempty() || same(min(u), af::array(ask(af_min_all_array, a))));
      EXPECT_TRUE(a.isempty() || same(max(Field(grid, u.block())), af::array(ask(af_max_all_array, a))));
      EXPECT_TRUE(dims[0] > 2 || same(product(u), af::array(ask(af_product_all_array, a))));
      const af::array terms = (a.iscomplex() ? af::conjg(a) : a.as(total.type())) * b.as(total.type());
      EXPECT_TRUE(same(dot(u, scatter(grid, b)), af::array(ask(af_sum_all_array, terms)))) << type;
    }
  }
}

TEST(Fields, ReduceWithoutAGridAndKeepAllBits) {
  const long long big = (1LL << 58) + 1;
  const af::array mine = af::constant(big, rank + 1, s64);
  const af::array total(ask(jf_mpi_reduce_blocks, world, nullptr, mine, AF_BINARY_ADD));
  EXPECT_EQ(total.scalar<long long>(), big * size * (size + 1) / 2);
  const af::array lone = af::constant(NAN, is_last() ? 1 : 0, f64);
  EXPECT_TRUE(std::isnan(af::array(ask(jf_mpi_reduce_blocks, world, nullptr, lone, AF_BINARY_MIN)).scalar<double>()));
}

TEST(Fields, DrawsDoNotDependOnTheRanks) {
  const af::dim4 dims(5, 3, 2, 3);
  const Grid alone(jf::mpi::Comm(MPI_COMM_SELF), dims);
  for (int axis = 0; axis < (types().size() == 1 ? 1 : 4); ++axis) {
    GridOptions options(axis, 1, false);
    options.ranks[axis] = size;
    const Grid grid(everyone(), dims, options);
    for (const af_dtype type : types()) {
      const af::array whole = randu(alone, type, 7).local;
      EXPECT_EQ(whole.type(), type);
      EXPECT_TRUE(same(randu(grid, type, 7).local, scatter(grid, whole).local));
      EXPECT_TRUE(!whole.isfloating() || same(gather(randn(grid, type, 7)), randn(alone, type, 7).local));
    }
  }
}

TEST(Fields, DrawsAreThoseOfSplitMix) {
  const auto next = [](unsigned long long& state) {
    unsigned long long z = state += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  };
  unsigned long long seed = 42, state = next(seed) - 0x9e3779b97f4a7c15, wanted[35];
  for (unsigned long long& word : wanted) word = next(state), next(state);
  EXPECT_TRUE(same(gather(randu(Grid(everyone(), {5, 7}), u64, 42)), af::array(5, 7, wanted)));
}

TEST(Fields, DrawsHaveTheirDistributions) {
  if (types().size() == 1) return;
  const Grid grid(everyone(), {400, 250});
  const double bound = 5 / std::sqrt(1e5);
  for (const af_dtype type : {f16, f32, f64, c32, c64}) {
    const auto values = [&](const Field& field) {
      const af::array all = gather(field);
      return (all.iscomplex() ? af::imag(all) : all).as(f64);
    };
    const af::array u = values(randu(grid, type, 1)), n = values(randn(grid, type, 2));
    EXPECT_TRUE(af::allTrue<bool>(u >= 0 && u < 1));
    EXPECT_NEAR(af::mean<double>(u < 0.25), 0.25, bound / 2);
    EXPECT_NEAR(af::mean<double>(n), 0, bound);
    EXPECT_NEAR(af::mean<double>(n * n), 1, bound * 1.5);
    EXPECT_NEAR(af::mean<double>(n < -1), 0.158655, bound / 2);
    EXPECT_NEAR(af::mean<double>(n * af::shift(n, 1)), 0, bound);
    EXPECT_NEAR(af::mean<double>(n * values(randn(grid, type, 3))), 0, bound);
  }
  EXPECT_NEAR(sum(randu(grid, b8, 1)).scalar<unsigned>() / 1e5, 0.5, bound / 2);
}

TEST(Fields, StencilsMatchTheWholeArray) {
  const af::array a = sample({3, 6}, f64);
  GridOptions options(2, 2, true);
  options.ranks[0] = size;
  Field u = scatter(Grid(everyone(), a.dims(), options), a);
  u.exchange();
  u.setBlock(u.block(-2, 1) - u.block(1));
  EXPECT_TRUE(same(gather(u), af::shift(a, 2, -1) - af::shift(a, -1)));
}

TEST(Fields, RefuseWrongArguments) {
  const Grid grid(everyone(), 8, GridOptions(1, 1, true));
  const Field u(grid, f64), v(grid, is_last() ? f32 : f64);
  const af_array local = u.local.get();
  const dim_t shift[4] = {2};
  af_array out = nullptr;
  EXPECT_REFUSED(AF_ERR_DIFF_TYPE, jf_mpi_dot(&out, world, grid.get(), local, v.local.get()), last_rank(), "f32");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_reduce_blocks(&out, world, grid.get(), is_last() ? &out : local, AF_BINARY_ADD),
                 last_rank(), "local is not a live handle");
  if (size > 1) {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_dot(&out, world, is_last() ? nullptr : grid.get(), local, local), "grid is null");
  }
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_get_block(&out, grid.get(), local, shift), "shift");
  EXPECT_REFUSED(AF_ERR_SIZE, jf_mpi_set_block(local, grid.get(), local));
  EXPECT_REFUSED(AF_ERR_TYPE, jf_mpi_randn(&out, grid.get(), s32, 1), "s32");
  EXPECT_REFUSED(AF_ERR_TYPE, jf_mpi_randu(&out, grid.get(), static_cast<af_dtype>(15), 1));
  EXPECT_EQ(out, nullptr);
}

}  // namespace
}  // namespace jfire::test
