/* Solves u_t = u_xx + u_yy on the unit square, with u = 0 on the edges, by explicit finite differences.
 * The start is the mode sin(k x) sin(k y), which keeps its shape and decays as exp(-2 k^2 t).
 *
 * usage: heat [cells along each side] */
#include <math.h>

#include "tutorial.h"

enum { STEPS = 500, STEPS_PER_REPORT = 50, CELLS_PER_HALF_WAVE = 32 };

static const double pi = 3.14159265358979323846;
static const double ratio = 0.2;      /* dt / dx^2; the scheme is stable up to 0.25 */
static const double tolerance = 5e-3; /* the scheme's own error at this resolution is 2e-3 */

/* sin(phase * i) for i = 0..points-1, as a column (axis 0) or a row (axis 1). */
static af_array wave(dim_t points, int axis, double phase) {
  dim_t dims[2] = {1, 1};
  dims[axis] = points;
  af_array* i = temporary();
  check(af_range(i, 2, dims, axis, f64));
  return unary(af_sin, mul(scalar(phase, f64), *i));
}

/* The interior of u, moved by (di, dj). It is a view: nothing is copied. Index -1 is the last one. */
static af_array interior(af_array u, int di, int dj) {
  const af_seq window[2] = {{1 + di, -2 + di, 1}, {1 + dj, -2 + dj, 1}};
  af_array* out = temporary();
  check(af_index(out, u, 2, window));
  return *out;
}

/* Takes over u and returns it one time step later. The arithmetic fuses into the assignment. */
static af_array step(af_array u) {
  af_array neighbours = add(add(interior(u, -1, 0), interior(u, 1, 0)), add(interior(u, 0, -1), interior(u, 0, 1)));
  af_array updated = add(mul(scalar(1 - 4 * ratio, f64), interior(u, 0, 0)), mul(scalar(ratio, f64), neighbours));

  const af_seq inside[2] = {{1, -2, 1}, {1, -2, 1}};
  af_array* next = temporary();
  check(af_assign_seq(next, u, 2, inside, updated));
  check(af_release_array(u));
  return keep(*next);
}

int main(int argc, char** argv) {
  const dim_t cells = size_argument(argc, argv, CELLS_PER_HALF_WAVE, 2048);
  const dim_t half_waves = cells / CELLS_PER_HALF_WAVE;
  const double k = pi * (double)half_waves;
  const double dx = 1 / (double)cells;
  const double dt = ratio * dx * dx;
  printf("Heat equation: %lld x %lld cells, %d steps, f64\n", cells, cells, STEPS);

  af_array mode = keep(mul(wave(cells + 1, 0, k * dx), wave(cells + 1, 1, k * dx)));
  af_array u = NULL;
  check(af_copy_array(&u, mode));

  double elapsed = 0;
  bool correct = true;
  for (int done = STEPS_PER_REPORT; done <= STEPS; done += STEPS_PER_REPORT) {
    const double start = seconds();
    for (int i = 0; i < STEPS_PER_REPORT; ++i) {
      u = step(u);
    }
    elapsed += seconds() - start;

    const double amplitude = exp(-2 * k * k * dt * done);
    af_array exact = mul(scalar(amplitude, f64), mode);
    af_array difference = sub(u, exact);
    const double error = sqrt(reduce(af_sum_all, mul(difference, difference)) / reduce(af_sum_all, mul(exact, exact)));
    end_scope();
    correct = correct && error < tolerance;
    printf("  step %3d: peak %.5f, analytic %.5f, relative error %.1e\n", done, reduce(af_max_all, u), amplitude,
           error);
    fflush(stdout);
  }
  check(af_release_array(u));
  check(af_release_array(mode));

  const double updates = (double)(cells - 1) * (double)(cells - 1) * STEPS;
  printf("  %.2f s, %.0f million point updates/s\n", elapsed, updates / elapsed / 1e6);
  puts(correct ? "  OK: matches the analytic solution" : "  FAILED: differs from the analytic solution");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
