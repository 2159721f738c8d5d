// Distributed products and solutions beside the single-node calls, which rank 0 makes while the others sleep.
//
// usage: mpi_dense ORDER...
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <jfire/mpi_dense.hpp>
#include <thread>

namespace {

using namespace jf::mpi;

void sleep_until_all_are_here() {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0; !done; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    MPI_Test(&request, &done, MPI_STATUS_IGNORE);
  }
}

/// The median of five runs.
double milliseconds(const std::function<void()>& work) {
  double times[5];
  for (double& time : times) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    work();
    af::sync();
    time = 1e3 * (MPI_Wtime() - start);
    sleep_until_all_are_here();
  }
  std::sort(times, times + 5);
  return times[2];
}

bool compare(const char* name, const Field& like, const std::function<Field()>& spread,
             const std::function<af::array()>& single) {
  const bool is_first = like.grid.comm().rank() == 0;
  Field result = like;
  af::array wanted;
  const double together = milliseconds([&] { result = spread(); });
  const double alone = milliseconds([&] { wanted = is_first ? single() : af::array(); });
  const af::array found = gather(result, 0);
  if (!is_first) return true;
  std::printf("%-6s %5lld: %9.2f ms on the ranks, %9.2f ms on rank 0 alone\n", name, found.dims(0), together, alone);
  return af::norm(found - wanted) <= 1e-8 * af::norm(wanted);
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const Comm comm(MPI_COMM_WORLD);
  bool is_equal = true;
  for (int i = 1; i < argc; ++i) {
    const dim_t n = std::stoi(argv[i]);
    const Grid square(comm, af::dim4(n, n));
    const Field a = randn(square, f64, 1), b = randn(square, f64, 2), y = randn(Grid(comm, af::dim4(n)), f64, 3);
    af::eval(a.local, b.local, y.local);
    const af::array a0 = gather(a, 0), b0 = gather(b, 0), y0 = gather(y, 0);
    const auto product = [&] { return matmul(square, a, b); };
    const auto solution = [&] { return solve(a, y); };
    is_equal &= compare("matmul", b, product, [&] { return af::matmul(a0, b0); });
    is_equal &= compare("solve", y, solution, [&] { return af::solve(a0, y0); });
  }
  if (!is_equal) std::puts("The results differ.");
  MPI_Finalize();
  return !is_equal;
}
