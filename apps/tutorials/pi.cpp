// Expressions, reductions and timing: estimates pi from random points in a square.
#include <arrayfire.h>

#include <cmath>
#include <cstdio>

static double estimate_pi(dim_t count) {
  const af::array x = af::randu(count), y = af::randu(count);
  const af::array inside = x * x + y * y < 1;  // Nothing is computed yet.
  return 4 * af::mean<double>(inside);         // One pass draws, tests and counts.
}

int main() {
  const dim_t count = 1000000;
  const double pi = estimate_pi(count);
  const double seconds = af::timeit([&] { estimate_pi(count); });
  std::printf("pi is about %.4f, from %lld points in %.2f ms\n", pi, count, 1e3 * seconds);
  return std::fabs(pi - af::Pi) < 0.01 ? EXIT_SUCCESS : EXIT_FAILURE;
}
