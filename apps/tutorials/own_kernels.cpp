// A Kokkos program that keeps its own Views and kernels, and hands some of the work to array calls.
// It heats a plate at random spots, lets the heat spread, and checks that none is lost.
//
// usage: own_kernels [cells along each side]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <jfire/kokkos.hpp>

using Field = Kokkos::View<double**>;

constexpr int kSteps = 200;

// Our own kernel: the ghost cells mirror their neighbours, so that no heat crosses the edges.
void insulate(const Field& u) {
  const int last = static_cast<int>(u.extent(0)) - 1;
  Kokkos::parallel_for(
      "insulate", last + 1, KOKKOS_LAMBDA(int i) {
        if (i == 0 || i == last) return;
        u(0, i) = u(1, i);
        u(i, 0) = u(i, 1);
        u(last, i) = u(last - 1, i);
        u(i, last) = u(i, last - 1);
      });
}

// One kernel of the library's, which reads `from` and writes `to` where they lie.
void diffuse(const Field& from, const Field& to) {
  const af::array u = jf::wrap(from);
  af::array next = jf::wrap(to);
  const af::seq low(0, -3), mid(1, -2), high(2, -1);
  jf::fused([&] { next(mid, mid) = 0.2 * (u(mid, mid) + u(low, mid) + u(high, mid) + u(mid, low) + u(mid, high)); });
}

// Our own kernel over memory that an array owns.
void deposit(const af::array& heat, const Field& u) {
  const auto spots = jf::view<const double**>(heat);
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> cells({0, 0}, {heat.dims(0), heat.dims(1)});
  Kokkos::parallel_for(
      "deposit", cells, KOKKOS_LAMBDA(int i, int j) { u(i + 1, j + 1) += spots(i, j); });
}

bool simulate(int cells) {
  Field u("u", cells + 2, cells + 2), next("next", cells + 2, cells + 2);
  const af::array heat = (af::randu(cells, cells) < 0.01).as(f64);
  deposit(heat, u);
  for (int step = 0; step < kSteps; ++step) {
    insulate(u);
    diffuse(u, next);
    std::swap(u, next);
  }

  const af::array plate = jf::wrap(u)(af::seq(1, -2), af::seq(1, -2));
  const double given = af::sum<double>(heat), kept = af::sum<double>(plate), hottest = af::max<double>(plate);
  std::printf("Own kernels: %d x %d cells, %d steps\n", cells, cells, kSteps);
  std::printf("  heat given %.6f, kept %.6f; hottest cell %.4f\n", given, kept, hottest);
  return std::abs(kept - given) <= 1e-10 * given && hottest < 0.1;
}

int main(int argc, char** argv) try {
  const int cells = argc > 1 ? std::atoi(argv[1]) : 1024;
  if (cells < 32) throw af::exception("usage: own_kernels [cells, at least 32]");
  af::setBackend(jf::backendOf<Kokkos::DefaultExecutionSpace>());
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const bool correct = simulate(cells);
  std::puts(correct ? "  OK: the heat has spread, and is all there" : "  FAILED");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const af::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return EXIT_FAILURE;
}
