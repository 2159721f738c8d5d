#include "interop/mpi/dense/cyclic.hpp"

#include <omp.h>

#include <algorithm>
#include <climits>

#include "interop/mpi/dense/scalapack.hpp"
#include "interop/mpi/message.hpp"

namespace jfire::mpi {
namespace {

constexpr dim_t kTile = Cyclic::kTile;

std::mutex in_use;

/// Stretches of indices along one axis.
struct Runs {
  void add(dim_t begin, dim_t end) {
    if (begin >= end) return;
    begins.push_back(static_cast<int>(begin));
    lengths.push_back(static_cast<int>(end - begin));
  }

  std::vector<int> begins, lengths;
};

/// The indices of a box, from its beginning, whose tiles are dealt to one of `count` processes.
Runs dealt_to(int process, int count, dim_t begin, dim_t end) {
  Runs runs;
  const dim_t round = kTile * count;
  for (dim_t tile = begin / round * round + process * kTile; tile < end; tile += round) {
    runs.add(std::max(tile, begin) - begin, std::min(tile + kTile, end) - begin);
  }
  return runs;
}

/// One side of an MPI_Alltoallw: for each rank, some rows of some columns of a column-major matrix.
class Selections {
 public:
  Selections(dim_t width, dim_t height) : width_(width), height_(height) {}
  Selections(const Selections&) = delete;
  ~Selections() {
    for (MPI_Datatype& type : made_) MPI_Type_free(&type);
  }

  void add(const Runs& rows, const Runs& columns) {
    counts.push_back(!rows.begins.empty() && !columns.begins.empty());
    types.push_back(MPI_BYTE);
    if (counts.back() == 0) return;
    const MPI_Datatype element = make(MPI_Type_contiguous, static_cast<int>(width_), MPI_BYTE);
    const MPI_Datatype column = make(MPI_Type_create_resized, pick(rows, element), 0, width_ * height_);
    types.back() = pick(columns, column);
    check_mpi(MPI_Type_commit(&types.back()));
  }

  std::vector<int> counts;
  std::vector<MPI_Datatype> types;

 private:
  template <class Maker, class... Arguments>
  MPI_Datatype make(Maker maker, Arguments... arguments) {
    MPI_Datatype type = MPI_DATATYPE_NULL;
    check_mpi(maker(arguments..., &type));
    return made_.emplace_back(type);
  }

  MPI_Datatype pick(const Runs& runs, MPI_Datatype item) {
    return make(MPI_Type_indexed, static_cast<int>(runs.begins.size()), runs.lengths.data(), runs.begins.data(), item);
  }

  dim_t width_, height_;
  std::vector<MPI_Datatype> made_;
};

}  // namespace

// A second thread is refused: ranks that made their threads wait in different orders would hang.
Processes::Processes(Call& call) : call(call), lock_(in_use, std::try_to_lock) {
  require(lock_.owns_lock(), AF_ERR_RUNTIME, "another thread of this process is using ScaLAPACK");
  const int threads = ask(jf_get_num_threads);
  check_mpi(MPI_Dims_create(call.comm.size, 2, counts));
  std::swap(counts[0], counts[1]);  // Fewer rows make the search for pivots cheaper.
  call.agree();
  context = handle_ = Csys2blacs_handle(call.comm.all);
  Cblacs_gridinit(&context, "R", counts[0], counts[1]);
  threads_before_ = omp_get_max_threads();
  omp_set_num_threads(threads);
}

Processes::~Processes() {
  omp_set_num_threads(threads_before_);
  Cblacs_gridexit(context);
  Cfree_blacs_system_handle(handle_);
}

Cyclic::Cyclic(const Processes& processes, const af::dim4& shape, af_dtype type) : type(type), processes_(processes) {
  for (int a = 0; a < 2; ++a) {
    require(shape[a] <= INT_MAX / 2, AF_ERR_SIZE, text_of(shape), " has an extent of 2^30 or more");
    dims[a] = static_cast<int>(shape[a]);
    local_dims[a] = held(a, shape[a]);
  }
  const dim_t elements = dim_t{local_dims[0]} * local_dims[1];
  require(elements <= INT_MAX, AF_ERR_SIZE, "a rank's share of ", text_of(shape),
          " is beyond ScaLAPACK's 32-bit integers; use more ranks");
  descriptor = {1, processes.context, dims[0], dims[1], kTile, kTile, 0, 0, std::max(local_dims[0], 1)};
  memory_.reset(std::calloc(elements + 1, ask(af_get_size_of, type)));
  if (!memory_) throw std::bad_alloc();
}

Cyclic::Cyclic(const Processes& processes, const Grid& grid, const af::array& block)
    : Cyclic(processes, grid.dims, block.type()) {
  move(grid, Message(block).data, true);
}

af::array Cyclic::to_local(const Grid& grid) const {
  Message message(form_of(grid.block_of(grid.rank).dims, type));
  move(grid, message.data, false);
  return grid.padded(message.received());
}

int Cyclic::held(int axis, dim_t end) const {
  const dim_t round = kTile * processes_.counts[axis];
  const dim_t first = kTile * processes_.coordinate(axis, processes_.call.comm.rank);
  return static_cast<int>(end / round * kTile + std::clamp<dim_t>(end % round - first, 0, kTile));
}

int Cyclic::global(int axis, int local) const {
  const int tile = local / kTile * processes_.counts[axis] + processes_.coordinate(axis, processes_.call.comm.rank);
  return tile * kTile + local % kTile;
}

// What a rank holds of another's block is one rectangle of its own memory.
void Cyclic::move(const Grid& grid, void* block, bool inwards) const {
  const auto width = static_cast<dim_t>(ask(af_get_size_of, type));
  const Box mine = grid.block_of(grid.rank);
  Selections of_block(width, mine.dims[0]), of_tiles(width, local_dims[0]);
  for (int peer = 0; peer < grid.size; ++peer) {
    const Box theirs = grid.block_of(peer);
    Runs dealt[2], kept[2];
    for (int a = 0; a < 2; ++a) {
      if (mine.elements() > 0) {
        dealt[a] =
            dealt_to(processes_.coordinate(a, peer), processes_.counts[a], mine.begin[a], mine.begin[a] + mine.dims[a]);
      }
      if (theirs.elements() > 0) kept[a].add(held(a, theirs.begin[a]), held(a, theirs.begin[a] + theirs.dims[a]));
    }
    of_block.add(dealt[0], dealt[1]);
    of_tiles.add(kept[0], kept[1]);
  }
  const std::vector<int> offsets(grid.size);
  const Selections &from = inwards ? of_block : of_tiles, &to = inwards ? of_tiles : of_block;
  processes_.call.agree();
  check_mpi(MPI_Alltoallw(inwards ? block : data(), from.counts.data(), offsets.data(), from.types.data(),
                          inwards ? data() : block, to.counts.data(), offsets.data(), to.types.data(),
                          processes_.call.comm.all));
}

}  // namespace jfire::mpi
