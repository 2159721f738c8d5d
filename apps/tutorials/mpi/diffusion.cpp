// Lets a random 3-D field diffuse in a periodic box, then finds the potential of what is left between earthed walls.
// The result does not depend on the number of ranks.
//
// usage: mpiexec -n RANKS diffusion [cells along each side]
#include <jfire/mpi.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

using jf::mpi::Field;
using jf::mpi::Grid;

constexpr int kSteps = 100;
constexpr double kTolerance = 1e-12;

// Each shifted block is a view, so this joins the kernel of whatever uses it.
af::array laplacian(const Field& u) {
  return u.block(-1) + u.block(1) + u.block(0, -1) + u.block(0, 1) + u.block(0, 0, -1) + u.block(0, 0, 1) -
         6 * u.block();
}

Grid cube(const jf::mpi::Comm& comm, dim_t cells, bool periodic) {
  jf::mpi::GridOptions options(3, 1, periodic);  // A halo of 1 on 3 axes.
  options.faces_only = true;
  return Grid(comm, af::dim4(cells, cells, cells), options);
}

Field diffuse(Field u) {
  Field next(u.grid, f64);
  for (int step = 0; step < kSteps; ++step) {
    u.exchange();
    next.setBlock(u.block() + 0.125 * laplacian(u));
    std::swap(u, next);
  }
  return u;
}

double inner(const Field& a, const Field& b) { return dot(a, b).scalar<double>(); }

// Conjugate gradients for -laplacian(x) = source, and the count of iterations. Only the direction needs its halo, which
// stays 0 at the walls.
std::pair<Field, int> solve_poisson(const Field& source) {
  const Grid& grid = source.grid;
  Field x(grid, af::constant(0, grid.blockDims(), f64)), r = source, p(grid, f64);
  p.setBlock(r.local);
  double square = inner(r, r);
  const double goal = kTolerance * kTolerance * square;
  int iterations = 0;
  for (; square > goal && iterations < 10000; ++iterations) {
    p.exchange();
    const Field q(grid, -laplacian(p));
    q.local.eval();
    const double length = square / inner(p, q), before = square;
    x.local += length * p.block();
    r.local -= length * q.local;
    af::eval(x.local, r.local);
    square = inner(r, r);
    p.setBlock(r.local + square / before * p.block());
  }
  p.setBlock(x.local);
  return {p, iterations};
}

bool simulate(dim_t cells) {
  const jf::mpi::Comm comm(MPI_COMM_WORLD);
  const Grid box = cube(comm, cells, true), walled = cube(comm, cells, false);
  const double start = MPI_Wtime();
  const Field u = diffuse(randu(box, f64, 1));
  const double given = sum(randu(box, f64, 1)).scalar<double>(), kept = sum(u).scalar<double>();
  const double middle = MPI_Wtime();

  const Field source(walled, u.block() - 0.5);
  auto [potential, iterations] = solve_poisson(source);
  const double end = MPI_Wtime();
  potential.exchange();
  const Field error(walled, source.local + laplacian(potential));
  const double residual = std::sqrt(inner(error, error) / inner(source, source));
  // Random weights make it depend on where each value lies.
  const double checksum = inner(Field(walled, af::abs(potential.block())), randu(walled, f64, 2));

  if (comm.rank() == 0) {
    const jf_mpi_grid_options options = box.options();
    std::printf("%lld^3 cells on %d x %d x %d ranks\n", cells, options.ranks[0], options.ranks[1], options.ranks[2]);
    std::printf("diffusion: %d steps in %.3f s; mass %.6f before, %.6f after\n", kSteps, middle - start, given, kept);
    std::printf("Poisson: %d iterations in %.3f s; residual %.1e\n", iterations, end - middle, residual);
    std::printf("checksum %#.8g\n", checksum);
  }
  return std::abs(kept - given) <= 1e-12 * given && residual < 100 * kTolerance;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  const dim_t cells = argc > 1 ? std::atoll(argv[1]) : 96;
  bool correct = false;
  try {
    if (cells < 1) throw af::exception("usage: diffusion [cells, at least 1]");
    correct = simulate(cells);
  } catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);  // A plain array call may have failed on this rank alone.
  }
  MPI_Finalize();
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
