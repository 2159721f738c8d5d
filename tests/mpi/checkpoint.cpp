// Checkpoints within one run. test_checkpoint_files.py has other numbers of ranks, h5py and killed ranks.
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <jfire/mpi_checkpoint.hpp>

#include "support.hpp"

namespace jfire::test {
namespace {

namespace fs = std::filesystem;
using namespace jf::mpi;

class Checkpoints : public testing::Test {
 protected:
  void SetUp() override {
    char name[] = "checkpoints-XXXXXX";
    on_first([&] { EXPECT_NE(mkdtemp(name), nullptr); });
    MPI_Bcast(name, sizeof name, MPI_CHAR, 0, MPI_COMM_WORLD);
    folder = name;
    path = folder / "state.h5";
  }
  void TearDown() override {
    on_first([&] { fs::remove_all(folder); });
  }

  static void on_first(const std::function<void()>& work) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) work();
    MPI_Barrier(MPI_COMM_WORLD);
  }

  af_err write(const std::string& to) { return jf_mpi_write_checkpoint(world, to.c_str(), 1, &entry, 1, &step); }

  void expect_intact() {
    Field back(grid, f64);
    double number = 0;
    Checkpoint(everyone()).add("u", back).add("step", number).read(path);
    EXPECT_TRUE(same(gather(back), values));
    EXPECT_EQ(number, 7);
    on_first([&] { EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1); });
  }

  fs::path folder;
  std::string path;
  const af::array values = sample(af::dim4(300, 200), f64);
  const Grid grid{everyone(), values.dims()};
  Field u = scatter(grid, values);
  jf_mpi_named_array entry{"u", grid.get(), u.local.get(), f64};
  jf_mpi_named_number step{"step", 7};
};

GridOptions cut_along(int axis, dim_t halo) {
  GridOptions options(2, halo, false);
  for (int a = 0; a < 4; ++a) options.ranks[a] = a == axis ? size : 1;
  return options;
}

TEST_F(Checkpoints, ReturnOnAnyGrid) {
  int turn = 0;
  for (const af_dtype type : types()) {
    for (const af::dim4& dims : {af::dim4(7, 5, 3, 2), af::dim4(2, 1, 9), af::dim4(1), af::dim4(3, 0, 1)}) {
      const af::array global = sample(dims, type, ++turn);
      Field out = scatter(Grid(everyone(), dims, cut_along(turn % 3, turn % 2)), global);
      Field in(Grid(everyone(), dims, cut_along(turn / 4 % 4, turn % 5 % 3)), type);
      Checkpoint(everyone()).add("a", out).write(path);
      Checkpoint(everyone()).add("a", in).read(path);
      EXPECT_TRUE(same(in.local, scatter(in.grid, global).local));
      EXPECT_EQ(Checkpoint(everyone()).inspect(path, "a"), std::make_pair(dims, type));
    }
  }
}

TEST_F(Checkpoints, TakeBlocksOfSeveralPiecesViewsAndExpressions) {
  for (const af::dim4& dims : {af::dim4(1100000, 2), af::dim4(1000, 700, 4)}) {
    const af::array global = af::range(af::dim4(dims.elements()), 0, f64);
    const Field plain = scatter(Grid(everyone(), dims, cut_along(dims[2] > 1 ? 2 : 1, 0)), af::moddims(global, dims));
    Field lazy(plain.grid, af::flip(af::flip(plain.local, 0).copy(), 0) + 1), back(Grid(everyone(), dims), f64);
    Checkpoint(everyone()).add("a", lazy).write(path);
    Checkpoint(everyone()).add("a", back).read(path);
    EXPECT_TRUE(same(af::flat(gather(back)), global + 1));
  }
}

TEST_F(Checkpoints, InterleavedBlocksLoseNothing) {
  for (const dim_t others : {3, 600}) {
    const Grid uneven = Grid::fromBlocks(everyone(), af::dim4(is_last() ? 40 : others, 2000), cut_along(0, 0));
    Field out(uneven, af::constant(rank + 1, uneven.blockDims(), f64)), in(uneven, f64);
    Checkpoint(everyone()).add("a", out).write(path);
    Checkpoint(everyone()).add("a", in).read(path);
    EXPECT_TRUE(same(in.local, out.local));
  }
}

TEST_F(Checkpoints, NamesAndPathsStayText) {
  const std::vector<std::string> names = {
      "a/b", "a%2Fb", "/", ".", "..", "%2E", " ", "température 温度", std::string(4096, '/')};
  std::vector<double> numbers(names.size());
  Checkpoint state(everyone());
  for (size_t i = 0; i < names.size(); ++i) state.add(names[i], numbers[i] = 0.1 * i).add(names[i], u);
  const fs::path odd = folder / "run 12:30 %d é" / std::string(255, 'x');
  on_first([&] { fs::create_directory(odd.parent_path()); });
  state.write(odd);
  std::fill(numbers.begin(), numbers.end(), -1);
  state.read(odd);
  for (size_t i = 0; i < names.size(); ++i) EXPECT_EQ(numbers[i], 0.1 * i);
  EXPECT_THROW(state.write(path + '\0' + "x"), af::exception);
}

TEST_F(Checkpoints, KeepLinksAndPermissions) {
  const fs::path link = folder / "latest";
  on_first([&] { fs::create_symlink("state.h5", link); });
  check(write(link));
  on_first([&] { fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write); });
  check(write(link));
  EXPECT_TRUE(fs::is_symlink(link));
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Checkpoints, RefusedWritesLeaveThePreviousOne) {
  check(write(path));
  const char* const to = path.c_str();
  const jf_mpi_named_array twice[] = {entry, entry};
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_write_checkpoint(world, to, 2, twice, 0, nullptr), "two arrays are named 'u'");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_write_checkpoint(world, to, 1, is_last() ? nullptr : &entry, 0, nullptr),
                 last_rank(), "arrays is null");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_write_checkpoint(world, "", 0, nullptr, 0, nullptr), "path is empty");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_write_checkpoint(world, folder.c_str(), 0, nullptr, 0, nullptr), "regular file");
  EXPECT_REFUSED(AF_ERR_RUNTIME, jf_mpi_write_checkpoint(world, (path + "/a").c_str(), 0, nullptr, 0, nullptr),
                 "Not a directory");
  EXPECT_REFUSED(AF_ERR_RUNTIME, jf_mpi_write_checkpoint(world, (folder / "no/a").c_str(), 0, nullptr, 0, nullptr),
                 "No such file");
  if (size > 1) {
    step.value = is_last();
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_write_checkpoint(world, to, 1, &entry, 1, &step), "step is 1, but 0");
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_write_checkpoint(world, is_last() ? "b" : to, 0, nullptr, 0, nullptr), "'b'");
  }
  if (is_last()) entry.local = values.get(), entry.grid = nullptr;
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_write_checkpoint(world, to, 1, &entry, 0, nullptr), "'u'", "grid is null");
  expect_intact();
}

// The limit on rank 0 stops the reservation. On another rank it stops the writing of a block.
TEST_F(Checkpoints, LackOfRoomLeavesThePreviousOne) {
  check(write(path));
  step.value = 8;
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlim_t almost = fs::file_size(path) - 200;  // Inside the last run of elements.
  for (const auto& [limited, bytes] : {std::pair(0, almost), {size - 1, 100}, {size - 1, 100000}, {size - 1, almost}}) {
    const rlimit low{bytes, usual.rlim_max};
    if (rank == limited) setrlimit(RLIMIT_FSIZE, &low);
    EXPECT_REFUSED(AF_ERR_RUNTIME, jf_mpi_write_checkpoint(world, path.c_str(), 1, &entry, 1, &step), path,
                   "rank " + std::to_string(limited));
    setrlimit(RLIMIT_FSIZE, &usual);
    expect_intact();
  }
}

TEST_F(Checkpoints, WrongRequestsChangeNothing) {
  check(write(path));
  const Grid other(everyone(), af::dim4(200, 300));
  const auto refused = [&](af_err code, const jf_mpi_named_array& wrong, const char* cause) {
    jf_mpi_named_array wanted[] = {entry, is_last() ? wrong : entry};
    step.value = -1;
    EXPECT_REFUSED(code, jf_mpi_read_checkpoint(world, path.c_str(), 2, wanted, 1, &step), last_rank(), path, cause);
    EXPECT_EQ(wanted[0].local, entry.local);
    EXPECT_EQ(step.value, -1);
  };
  refused(AF_ERR_ARG, {"step", grid.get(), nullptr, f64}, "'step' is not among its arrays: it has 'u'");
  refused(AF_ERR_ARG, {nullptr, grid.get(), nullptr, f64}, "a name is null");
  refused(AF_ERR_DIFF_TYPE, {"u", grid.get(), nullptr, s64}, "'u': it is f64, not s64");
  refused(AF_ERR_SIZE, {"u", other.get(), nullptr, f64}, "[300 200 1 1], but the grid is for [200 300 1 1]");
}

TEST_F(Checkpoints, BadFilesAreRefusedQuietly) {
  const auto refused = [&](af_err code, const char* cause) {
    testing::internal::CaptureStderr();
    EXPECT_REFUSED(code, jf_mpi_read_checkpoint(world, path.c_str(), 1, &entry, 1, &step), path, cause);
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  };
  refused(AF_ERR_RUNTIME, "No such file");
  check(write(path));
  for (const std::uintmax_t length : {fs::file_size(path) - 1, 1000UL, 20UL, 0UL}) {
    on_first([&] { fs::resize_file(path, length); });
    refused(AF_ERR_RUNTIME, "cut off");
  }
  on_first([&] { std::ofstream(path) << "step,time\n1,0.5\n"; });
  refused(AF_ERR_RUNTIME, "no HDF5 file");
  on_first([&] { fs::remove(path), fs::create_directory(path); });
  refused(AF_ERR_ARG, "not a regular file");
}

}  // namespace
}  // namespace jfire::test
