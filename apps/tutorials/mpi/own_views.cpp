// An MPI + Kokkos program with its own communicator, blocks and Views, which hands its halo exchange, a stencil and its
// global sums to the library. It lets a wave decay on a periodic plate, and checks it against the exact rate.
//
// usage: mpiexec -n RANKS own_views
#include <jfire/mpi.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <jfire/kokkos.hpp>

using Plate = Kokkos::View<double**>;

constexpr int kCells = 101, kSteps = 200;
constexpr double kWave = 2 * M_PI / kCells, kRate = 0.2;

// Our own decomposition.
struct Domain {
  Domain() {
    int size = 0, rank = 0, periods[2] = {1, 1}, at[2];
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Dims_create(size, 2, ranks);
    MPI_Cart_create(MPI_COMM_WORLD, 2, ranks, periods, 1, &cart);
    MPI_Comm_rank(cart, &rank);
    MPI_Cart_coords(cart, rank, 2, at);
    for (int a = 0; a < 2; ++a) {
      first[a] = kCells * at[a] / ranks[a];
      cells[a] = kCells * (at[a] + 1) / ranks[a] - first[a];
    }
  }
  Domain(const Domain&) = delete;
  ~Domain() { MPI_Comm_free(&cart); }

  MPI_Comm cart = MPI_COMM_NULL;
  int ranks[2] = {}, first[2] = {}, cells[2] = {};
};

// Our own kernel. The plate has one ghost cell on each side.
Plate wave(const Domain& domain) {
  const Plate u("u", domain.cells[0] + 2, domain.cells[1] + 2);
  const int x = domain.first[0], y = domain.first[1];
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> cells({0, 0}, {domain.cells[0], domain.cells[1]});
  Kokkos::parallel_for(
      "wave", cells, KOKKOS_LAMBDA(int i, int j) { u(i + 1, j + 1) = sin(kWave * (x + i + 2 * (y + j))); });
  return u;
}

jf::mpi::Grid describe(const Domain& domain) {
  jf::mpi::GridOptions options(2, 1, true);
  options.ranks[0] = domain.ranks[0];
  options.ranks[1] = domain.ranks[1];
  return jf::mpi::Grid::fromBlocks(jf::mpi::Comm(domain.cart), {domain.cells[0], domain.cells[1]}, options);
}

// Fills the ghost cells of `from`, and writes `to`, where they lie.
void step(const jf::mpi::Grid& grid, const Plate& from, const Plate& to) {
  jf::mpi::Field u(grid, jf::wrap(from)), next(grid, jf::wrap(to));
  u.exchange();
  jf::fused([&] {
    next.setBlock((1 - 4 * kRate) * u.block() + kRate * (u.block(-1) + u.block(1) + u.block(0, -1) + u.block(0, 1)));
  });
}

bool simulate() {
  const Domain domain;
  const jf::mpi::Grid grid = describe(domain);
  Plate u = wave(domain), next = wave(domain);
  for (int i = 0; i < kSteps; ++i) {
    step(grid, u, next);
    std::swap(u, next);
  }

  const jf::mpi::Field start(grid, jf::wrap(wave(domain))), end(grid, jf::wrap(u));
  const double left = (dot(start, end) / dot(start, start)).scalar<double>();
  const double exact = std::pow(1 - kRate * (4 - 2 * std::cos(kWave) - 2 * std::cos(2 * kWave)), kSteps);
  if (grid.comm().rank() == 0) std::printf("Own Views: %.12f of the wave is left, against %.12f\n", left, exact);
  return std::abs(left - exact) < 1e-12;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  bool correct = false;
  try {
    af::setBackend(jf::backendOf<Kokkos::DefaultExecutionSpace>());
    const Kokkos::ScopeGuard kokkos(argc, argv);
    correct = simulate();
  } catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  }
  MPI_Finalize();
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
