#include "interop/mpi/grid.hpp"

#include <algorithm>
#include <limits>

#include "interop/mpi/routes.hpp"

namespace jfire::mpi {
namespace {

constexpr dim_t kMostElements = dim_t{1} << 56;

void check_size(const af::dim4& dims, const char* name) {
  double elements = 1;
  for (int a = 0; a < 4; ++a) {
    require(dims[a] >= 0, AF_ERR_SIZE, name, ' ', text_of(dims), " has a negative extent");
    elements *= static_cast<double>(std::max<dim_t>(dims[a], 1));
  }
  require(elements <= static_cast<double>(kMostElements), AF_ERR_SIZE, name, ' ', text_of(dims),
          " has more than 2^56 elements");
}

af::dim4 shape_from(unsigned ndims, const dim_t* dims) {
  require(ndims >= 1 && ndims <= 4, AF_ERR_ARG, "ndims is ", ndims, ", not from 1 to 4");
  const af::dim4 shape(ndims, NON_NULL(dims));
  check_size(shape, "the shape");
  return shape;
}

template <class Number>
af::dim4 four(const Number (&numbers)[4]) {
  return af::dim4(numbers[0], numbers[1], numbers[2], numbers[3]);
}

std::string options_text(const jf_mpi_grid_options& options) {
  return "ranks " + text_of(four(options.ranks)) + " halo " + text_of(four(options.halo)) + " periodic " +
         text_of(four(options.periodic)) + (options.faces_only ? " faces only" : "");
}

/// A grid with checked options and no cuts yet.
std::shared_ptr<Grid> start_grid(Call& call, unsigned ndims, const jf_mpi_grid_options* given) {
  auto grid = std::make_shared<Grid>();
  grid->comm = call.comm.identity;
  grid->rank = call.comm.rank;
  grid->size = call.comm.size;
  jf_mpi_grid_options& options = grid->options;
  if (given) options = *given;
  for (unsigned a = 0; a < 4; ++a) {
    require(options.halo[a] >= 0 && options.halo[a] <= kMostElements, AF_ERR_ARG, "the halo of axis ", a, " is ",
            options.halo[a]);
    require(options.ranks[a] >= 0, AF_ERR_ARG, "axis ", a, " has ", options.ranks[a], " ranks");
    if (a >= ndims && options.ranks[a] == 0) options.ranks[a] = 1;
  }
  call.same("options", options_text(options));
  return grid;
}

/// Deals ranks to the free axes so that the largest block, with a layer for each cut side, is smallest. Of equals it
/// takes the one that cuts later axes, whose faces are contiguous.
struct RankSearch {
  void deal(int axis, int left, double volume) {
    if (axis == 4) {
      if (left == 1 && volume < least) least = volume, best = tried;
      return;
    }
    const int fixed = grid.options.ranks[axis];
    for (int count = 1; count <= left; ++count) {
      if (left % count != 0 || (fixed != 0 && count != fixed)) continue;
      tried[axis] = count;
      const dim_t extent = even_cut(grid.dims[axis], count, 1) + (count > 1 ? 2 : 0);
      deal(axis + 1, left / count, volume * static_cast<double>(extent));
    }
  }

  const Grid& grid;
  Coordinates tried{}, best{};
  double least = std::numeric_limits<double>::infinity();
};

void choose_ranks(Grid& grid) {
  RankSearch search{grid};
  search.deal(0, grid.size, 1);
  require(search.best[0] != 0, AF_ERR_ARG, "ranks ", text_of(four(grid.options.ranks)), " cannot make a grid of ",
          grid.size);
  std::copy(search.best.begin(), search.best.end(), grid.options.ranks);
}

void cut_as(Grid& grid, const std::vector<Form>& blocks) {
  for (int a = 0; a < 4; ++a) {
    grid.cuts[a] = {0};
    for (Coordinates at{}; at[a] < grid.options.ranks[a]; ++at[a]) {
      grid.dims[a] = grid.cuts[a].back() + blocks[grid.rank_at(at)].dims[a];
      require(grid.dims[a] <= kMostElements, AF_ERR_SIZE, "the global shape has more than 2^56 elements");
      grid.cuts[a].push_back(grid.dims[a]);
    }
  }
  check_size(grid.dims, "the global shape");
  const af::dim4 given = blocks[grid.rank].shape(), wanted = grid.block_of(grid.rank).dims;
  require(given == wanted, AF_ERR_SIZE, "the block is ", text_of(given), ", but those in line with it make it ",
          text_of(wanted));
}

void publish(jf_mpi_grid* out, Call& call, const std::shared_ptr<Grid>& grid) {
  NON_NULL(out);
  check_size(grid->local_dims(), "the local array");
  plan_routes(*grid);
  std::uint64_t cuts = 0;
  for (const auto& axis : grid->cuts) {
    for (const dim_t cut : axis) cuts = cuts * 1000003 + cut;
  }
  grid->description = text_of(grid->dims) + " with " + options_text(grid->options) + " cuts #" + std::to_string(cuts);
  call.commit();
  *out = Handles<Grid>::add(grid);
}

}  // namespace

Coordinates Grid::coordinates_of(int number) const {
  Coordinates at{};
  for (int a = 3; a >= 0; number /= options.ranks[a--]) at[a] = number % options.ranks[a];
  return at;
}

int Grid::rank_at(const Coordinates& coordinates) const {
  int number = 0;
  for (int a = 0; a < 4; ++a) number = number * options.ranks[a] + coordinates[a];
  return number;
}

Box Grid::block_of(int number) const {
  const Coordinates at = coordinates_of(number);
  Box box;
  for (int a = 0; a < 4; ++a) {
    box.begin[a] = cuts[a][at[a]];
    box.dims[a] = cuts[a][at[a] + 1] - box.begin[a];
  }
  return box;
}

af::dim4 Grid::local_dims() const {
  af::dim4 shape = block_of(rank).dims;
  for (int a = 0; a < 4; ++a) shape[a] += 2 * options.halo[a];
  return shape;
}

Box Grid::interior() const { return {four(options.halo), block_of(rank).dims}; }

void Grid::check_made_on(const Comm& given) const {
  require(comm == given.identity, AF_ERR_ARG, "grid was made on another communicator");
}

void Grid::check_local(const af::dim4& given, const char* name) const {
  if (given == local_dims()) return;
  fail(AF_ERR_SIZE, name, " is ", text_of(given), ", but the block with its halos is ", text_of(local_dims()));
}

af::array Grid::block_in(af_array local, const char* name) const {
  af::array array = dense(local, name);
  if (array.dims() == interior().dims) return array;
  check_local(array.dims(), name);
  return part_of(array, interior());
}

af::array Grid::padded(const af::array& block) const {
  if (local_dims() == block.dims()) return block;
  af::array local = af::constant(0, local_dims(), block.type());
  assign(local.get(), interior(), block);
  local.eval();
  return local;
}

std::shared_ptr<const Grid> grid_of(Call& call, jf_mpi_grid handle) {
  std::shared_ptr<const Grid> grid = Handles<Grid>::at(handle, "grid");
  grid->check_made_on(call.comm);
  call.same("grid", grid->description);
  return grid;
}

}  // namespace jfire::mpi

using namespace jfire;
using namespace jfire::mpi;

af_err jf_mpi_create_grid(jf_mpi_grid* out, jf_mpi_comm comm, unsigned ndims, const dim_t* dims,
                          const jf_mpi_grid_options* options) {
  return collective(comm, [&](Call& call) {
    const af::dim4 shape = shape_from(ndims, dims);
    call.same("dims", text_of(shape));
    const auto grid = start_grid(call, ndims, options);
    grid->dims = shape;
    choose_ranks(*grid);
    for (int a = 0; a < 4; ++a) {
      const int parts = grid->options.ranks[a];
      for (int i = 0; i <= parts; ++i) grid->cuts[a].push_back(even_cut(shape[a], parts, i));
    }
    publish(out, call, grid);
  });
}

af_err jf_mpi_create_grid_from_blocks(jf_mpi_grid* out, jf_mpi_comm comm, unsigned ndims, const dim_t* dims,
                                      const jf_mpi_grid_options* options) {
  return collective(comm, [&](Call& call) {
    const Form mine = form_of(shape_from(ndims, dims), u8);
    const auto grid = start_grid(call, ndims, NON_NULL(options));
    for (int a = 0; a < 4; ++a) require(grid->options.ranks[a] > 0, AF_ERR_ARG, "axis ", a, " has no number of ranks");
    choose_ranks(*grid);
    call.agree();
    cut_as(*grid, call.comm.gather(mine));
    publish(out, call, grid);
  });
}

af_err jf_mpi_release_grid(jf_mpi_grid grid) {
  return local_call([&] { Handles<Grid>::remove(grid, "grid"); });
}

af_err jf_mpi_get_grid(dim_t* dims, jf_mpi_grid_options* options, jf_mpi_grid grid) {
  return local_call([&] {
    require(dims && options, AF_ERR_ARG, "an output is null");
    const auto known = Handles<Grid>::at(grid, "grid");
    std::copy_n(known->dims.get(), 4, dims);
    *options = known->options;
  });
}

af_err jf_mpi_locate_block(dim_t* begin, dim_t* dims, jf_mpi_grid grid, int rank) {
  return local_call([&] {
    require(begin && dims, AF_ERR_ARG, "an output is null");
    const auto known = Handles<Grid>::at(grid, "grid");
    require(rank >= 0 && rank < known->size, AF_ERR_ARG, "rank is ", rank, ", not from 0 to ", known->size - 1);
    const Box block = known->block_of(rank);
    std::copy_n(block.begin.get(), 4, begin);
    std::copy_n(block.dims.get(), 4, dims);
  });
}
