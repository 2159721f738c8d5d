// Halo exchange, against a plain loop over the global array.
#include <random>

#include "support.hpp"

namespace jfire::test {
namespace {

using jf::mpi::Field;
using jf::mpi::Grid;
using jf::mpi::GridOptions;

/// This rank's local array with every cell inside the global array filled in, or only the block. The rest are
/// `before`'s.
af::array wanted_local(const Grid& grid, const af::array& global, const af::array& before, bool with_halo) {
  if (before.isempty()) return before;
  const std::vector<char> all = bytes_of(global);
  std::vector<char> bytes = bytes_of(before);
  const jf_mpi_grid_options options = grid.options();
  const af::dim4 shape = before.dims(), dims = grid.dims(), begin = grid.blockBegin(), block = grid.blockDims();
  const dim_t width = static_cast<dim_t>(af::getSizeOf(global.type()));
  for (dim_t i = 0; i < shape.elements(); ++i) {
    dim_t place = 0, stride = width, rest = i, halo_axes = 0;
    bool exists = true;
    for (int a = 0; a < 4; rest /= shape[a], stride *= dims[a++]) {
      const dim_t offset = rest % shape[a] - options.halo[a];
      halo_axes += offset < 0 || offset >= block[a];
      const dim_t at = options.periodic[a] ? (begin[a] + offset + 100 * dims[a]) % dims[a] : begin[a] + offset;
      exists = exists && at >= 0 && at < dims[a];
      place += at * stride;
    }
    const dim_t most = !with_halo ? 0 : options.faces_only ? 1 : 4;
    if (exists && halo_axes <= most) std::copy_n(&all[place], width, &bytes[i * width]);
  }
  return af::array(ask(af_create_array, bytes.data(), 4U, shape.get(), global.type()));
}

/// A field with junk in its halo, and what an exchange should make of it.
struct Case {
  Case(const Grid& grid, af_dtype type, int seed = 0) : field(grid, type) {
    const af::array global = sample(grid.dims(), type, seed), junk = sample(field.local.dims(), type, 99 + rank);
    field.local = wanted_local(grid, global, junk, false);
    wanted = wanted_local(grid, global, junk, true);
  }

  Field field;
  af::array wanted;
};

TEST(Halo, FillsAnyWidthOnAnyGrid) {
  std::mt19937 random(5);
  const std::vector<af_dtype> all = types();
  for (int round = 0; round < (all.size() == 1 ? 4 : 200); ++round) {
    const int axes = 1 + round % 4;
    af::dim4 dims(1);
    GridOptions options;
    for (int a = 0; a < axes; ++a) {
      dims[a] = 1 + random() % 6;
      options.halo[a] = random() % (axes < 3 ? 8 : 3);
      options.periodic[a] = random() % 2 == 0;
    }
    options.faces_only = random() % 4 == 0;
    if (random() % 2 == 0) options.ranks[random() % axes] = size == 4 && axes > 1 && dims[1] > 1 ? 2 : size;
    if (options.ranks[0] == 2 && size == 4) options.ranks[1] = 2;
    Case c(Grid(everyone(), dims, options), all[round % all.size()], round);
    Field other = c.field;
    const std::vector<char> before = bytes_of(other.local);
    c.field.exchange();
    EXPECT_TRUE(same(c.field.local, c.wanted)) << "round " << round;
    EXPECT_EQ(bytes_of(other.local), before);
    other.beginExchange();
    endExchanges(other);
    EXPECT_TRUE(same(other.local, c.wanted)) << "round " << round;
  }
}

TEST(Halo, BeginsWithoutWaitingAndSendsThePresentValues) {
  const Grid grid(everyone(), {9000, 8}, GridOptions(2, 1, true));
  Case first(grid, f64, 1), second(grid, f64, 2), third(grid, f64, 3);
  if (rank > 0) everyone().recv(rank - 1);  // Only after the rank before has begun.
  first.field.beginExchange();
  second.field.beginExchange();
  if (!is_last()) everyone().send(af::array(), rank + 1);
  const af::array block = first.field.block().copy();
  first.field.setBlock(-block);
  third.field.exchange();
  endExchanges(first.field, second.field);
  first.field.setBlock(block);
  for (const Case* c : {&first, &second, &third}) EXPECT_TRUE(same(c->field.local, c->wanted));
}

TEST(Halo, WritesToTheCallersMemoryInAnyLayout) {
  if (af::getActiveBackend() != AF_BACKEND_CPU) return;
  const Case c(Grid(everyone(), {7, 9}, GridOptions(2, 2, true)), f64);
  const af::dim4 dims = c.wanted.dims();
  const dim_t by_rows[4] = {dims[1], 1, 0, 0};
  std::vector<double> memory(dims.elements());
  jf::evalInto(memory.data(), c.field.local, by_rows);
  Field(c.field.grid, jf::borrow(memory.data(), dims, by_rows)).exchange();
  EXPECT_TRUE(same(af::array(dims[1], dims[0], memory.data()), c.wanted.T()));

  const af::array fixed = is_last() ? jf::borrow<const double>(memory.data(), dims) : c.field.local;
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_exchange(world, c.field.grid.get(), fixed.get()), last_rank(), "read-only");
}

TEST(Halo, AFaultOnOneRankFailsOnAllAndLeavesNoMessage) {
  for (const dim_t rows : {5, 30000}) {  // Sent at once, and only when a receive matches.
    GridOptions options(2, 1, true);
    options.ranks[1] = size;
    const Grid grid(everyone(), {rows, 8}, options);
    Case c(grid, f64), next(grid, f64, 1);
    const af_array good = c.field.local.get();
    const af::array before = c.field.local.copy(), small = sample(2, f64), single = sample(before.dims(), f32);
    const auto begin = [&](af_array odd) { check(jf_mpi_begin_exchange(world, grid.get(), is_last() ? odd : good)); };

    EXPECT_REFUSED(AF_ERR_SIZE, jf_mpi_exchange(world, grid.get(), is_last() ? small.get() : good), last_rank());
    begin(nullptr);
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_end_exchanges(world, 1, &good), last_rank(), "local is null");
    begin(good);
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_end_exchanges(world, 1, is_last() ? nullptr : &good), last_rank());
    if (!is_last()) begin(good);
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_end_exchanges(world, 1, &good), last_rank(), "0 exchanges");
    if (size > 1) {
      const af_array mixed = is_last() ? single.get() : good;
      begin(mixed);
      EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_end_exchanges(world, 1, &mixed), last_rank(), "f32", "f64");
    }
    EXPECT_TRUE(same(c.field.local, before));
    next.field.beginExchange();
    endExchanges(next.field);
    EXPECT_TRUE(same(next.field.local, next.wanted));
  }
}

TEST(Halo, ExchangesOutliveARankInAnotherCall) {
  if (size == 1) return;
  Case c(Grid(everyone(), 8, GridOptions(1, 1, true)), f64);
  const af_array local = c.field.local.get();
  af_array out = nullptr;
  c.field.beginExchange();
  if (is_last()) {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_broadcast(&out, world, local, 0), "jf_mpi_end_exchanges");
  } else {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_end_exchanges(world, 1, &local), last_rank(), "jf_mpi_broadcast");
  }
  endExchanges(c.field);
  EXPECT_TRUE(same(c.field.local, c.wanted));
}

TEST(Halo, ACommunicatorMayBeReleasedInMidExchange) {
  const jf::mpi::Comm comm(MPI_COMM_WORLD);
  Field(Grid(comm, 8, GridOptions(1, 1, true)), f64).beginExchange();
  EXPECT_TRUE(same(comm.broadcast(sample(3, f64, rank)), sample(3, f64)));
}

TEST(Halo, AStepNeedsOnlyTheBlocksAndTheirHalos) {
  if (af::getActiveBackend() != AF_BACKEND_CPU) return;
  const auto held = [] {
    size_t bytes = 0, other = 0;
    af::deviceMemInfo(&bytes, &other, &other, &other);
    return static_cast<double>(bytes);
  };
  af::deviceGC();
  const double before = held();
  const Grid grid(everyone(), {96, 96, 96}, GridOptions(3, 1, true));
  Field u = randu(grid, f64, 1), next(grid, f64);
  for (int step = 0; step < 4; ++step) {
    u.exchange();
    next.setBlock(u.block(-1) + u.block(1) + u.block(0, -1) + u.block(0, 1) + u.block(0, 0, -1) + u.block(0, 0, 1));
    std::swap(u, next);
  }
  EXPECT_GT(dot(u, u).scalar<double>(), 0);
  const double halo = static_cast<double>(u.local.bytes() - u.block().bytes());
  EXPECT_LE(held() - before, 2.0 * u.local.bytes() + 2.5 * halo);  // The pool keeps all that was ever in use.
}

}  // namespace
}  // namespace jfire::test
