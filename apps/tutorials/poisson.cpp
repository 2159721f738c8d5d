// Sparse algebra: solves -u'' = 1 on (0, 1), with u = 0 at both ends, by conjugate gradients.
#include <arrayfire.h>

#include <cstdio>

using namespace af;

int main() {
  const int n = 200;
  const double h = 1.0 / (n + 1);

  // The second difference, as triplets: the diagonal, then what lies below and above it.
  const array i = range(dim4(n), 0, s32), before = i(seq(n - 1)), after = before + 1;
  const array values = join(0, constant(2, n, f64), constant(-1, 2 * (n - 1), f64)) / (h * h);
  const array a = sparse(n, n, values, join(0, i, after, before), join(0, i, before, after), AF_STORAGE_COO);

  jf::solverOptions options{};
  options.tolerance = 1e-10;
  jf::solverReport report;
  const array u = jf::cg(a, constant(1, n, f64), options, &report);

  const array x = (i + 1).as(f64) * h;
  const double error = max<double>(abs(u - x * (1 - x) / 2));
  std::printf("%lld iterations, residual %.1e, largest error %.1e\n", report.iterations, report.residual, error);
  return report.status == JF_SOLVER_CONVERGED && error < 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
