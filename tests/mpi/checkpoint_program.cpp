// The program that test_checkpoint_files.py runs.
//
// usage: checkpoint_program count PATH EXTENT STEPS | copy FROM TO NAME...
#include <unistd.h>

#include <cstdio>
#include <deque>
#include <filesystem>
#include <jfire/mpi_checkpoint.hpp>

namespace {

using namespace jf::mpi;

/// Element (i, j) is i + 1000 j + step.
void count(const Comm& comm, const std::string& path, dim_t n, int steps) {
  const Grid grid(comm, af::dim4(n, n + 1), GridOptions(2, 1, false));
  const auto index = [&](int axis) { return af::range(grid.blockDims(), axis, f64) + grid.blockBegin()[axis]; };
  Field u(grid, f64);
  u.setBlock(index(0) + 1000 * index(1));

  double step = 0;
  Checkpoint state(comm);
  state.add("u", u).add("step", step);
  if (std::filesystem::exists(path)) state.read(path);
  while (step < steps) {
    u.setBlock(u.block() + 1);
    step += 1;
    state.write(path);
  }
}

void copy(const Comm& comm, const char* from, const char* to, const std::vector<std::string>& names) {
  Checkpoint state(comm);
  std::deque<Field> fields;
  for (const std::string& name : names) {
    const auto [dims, type] = state.inspect(from, name);
    state.add(name, fields.emplace_back(Grid(comm, dims), type));
    if (comm.rank() == 0) std::printf("type %d\n", type);
  }
  state.read(from);
  state.write(to);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int status = 0;
  try {
    const Comm comm(MPI_COMM_WORLD);
    std::printf("process %d\n", getpid());
    std::fflush(stdout);
    if (argv[1] == std::string("count")) {
      count(comm, argv[2], std::stoi(argv[3]), std::stoi(argv[4]));
    } else {
      copy(comm, argv[2], argv[3], {argv + 4, argv + argc});
    }
  } catch (const af::exception& error) {
    std::printf("%s\n", error.what());
    std::fflush(stdout);
    status = 1;
  }
  MPI_Finalize();
  return status;
}
