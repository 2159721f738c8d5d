// A cycle of a method solves for a correction, from a residual of norm 1. Between cycles the true residual is computed,
// and only that decides the outcome. Coefficients stay in arrays, so an iteration waits for a device once.
#include "sparse/krylov.hpp"

#include <complex>
#include <vector>

#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/rearrange.hpp"
#include "core/ops/reduce.hpp"
#include "linalg/product.hpp"
#include "sparse/rows.hpp"

namespace jfire::sparse {
namespace {

using Number = std::complex<double>;

constexpr int kMostIdleCycles = 3;  // In a row, without a new least residual.
constexpr double kDiverged = 1e16;

std::vector<Number> numbers(const std::vector<Array>& rows) { return to_host<Number>(cast(join(rows, 1), c64)); }

/// Overwrites a vector that nothing else refers to.
void update(const Array& vector, const Array& value) {
  if (vector->elements() > 0) store(value, vector->shape, *vector->buffer, vector->layout);
}

/// Minimises |e1 - H y| for a Hessenberg matrix H that grows by columns, with Givens rotations.
class LeastSquares {
 public:
  explicit LeastSquares(double epsilon) : epsilon_(epsilon) {}

  /// False, and no change, if the column depends on the others.
  bool add(std::vector<Number> column) {
    const std::size_t k = columns_.size();
    double size = 0;
    for (const Number& element : column) size = std::hypot(size, std::abs(element));
    for (std::size_t i = 0; i < k; ++i) rotate(rotations_[i], column[i], column[i + 1]);
    const double pivot = std::hypot(std::abs(column[k]), std::abs(column[k + 1]));
    if (!(pivot > epsilon_ * size)) return false;
    rotations_.emplace_back(column[k] / pivot, column[k + 1] / pivot);
    column[k] = pivot;
    columns_.push_back(std::move(column));
    right_.emplace_back();
    rotate(rotations_[k], right_[k], right_[k + 1]);
    return true;
  }

  double residual() const { return std::abs(right_.back()); }

  std::vector<Number> solution() const {
    std::vector<Number> y(right_.begin(), right_.end() - 1);
    for (std::size_t j = y.size(); j-- > 0;) {
      y[j] /= columns_[j][j];
      for (std::size_t i = 0; i < j; ++i) y[i] -= columns_[j][i] * y[j];
    }
    return y;
  }

 private:
  using Rotation = std::pair<Number, Number>;

  static void rotate(const Rotation& by, Number& upper, Number& lower) {
    const Number old = upper;
    upper = std::conj(by.first) * old + std::conj(by.second) * lower;
    lower = by.first * lower - by.second * old;
  }

  double epsilon_;
  std::vector<std::vector<Number>> columns_;
  std::vector<Rotation> rotations_;
  std::vector<Number> right_{1.0};
};

/// One run of a method, from one true residual to the next.
class Cycle {
 public:
  Cycle(const System& system, const Stopping& stopping, jf_solver_report& report, const Array& residual)
      : system_(system), stopping_(stopping), report_(report), r_(copy(residual)) {}

  Array cg() {
    const Array x = zeros();
    const Array p = copy(precondition(r_));
    for (Array rho = dot(r_, p);;) {
      const Array q = system_.multiply(p);
      const Array alpha = coefficient(rho / dot(p, q));
      update(x, x + alpha * p);
      update(r_, r_ - alpha * q);
      const Array square = dot(r_, r_);
      if (!goes_on(std::sqrt(number<double>(square)))) return x;
      const Array z = precondition(r_);
      const Array next = system_.precondition ? dot(r_, z) : square;
      update(p, z + coefficient(next / rho) * p);
      rho = next;
    }
  }

  Array bicgstab() {
    const auto ratio = [](const Array& a, const Array& b) { return select(is_zero(b), b, a / b); };
    const Array x = zeros();
    const Array shadow = copy(r_), p = copy(r_);
    for (Array rho = dot(shadow, r_);;) {
      const Array y = contiguous(precondition(p));
      const Array v = system_.multiply(y);
      const Array alpha = coefficient(ratio(rho, dot(shadow, v)));
      update(r_, r_ - alpha * v);
      const Array z = contiguous(precondition(r_));
      const Array t = system_.multiply(z);
      const Array omega = coefficient(ratio(dot(t, r_), dot(t, t)));
      update(x, x + alpha * y + omega * z);
      update(r_, r_ - omega * t);
      const Array next = dot(shadow, r_);
      const std::vector<Number> seen = numbers({dot(r_, r_), next, omega});
      const double norm = std::sqrt(seen[0].real());
      const bool breaks_down = std::abs(seen[1]) <= epsilon() * epsilon() * norm || seen[2] == 0.0;
      if (!goes_on(norm) || breaks_down) return x;
      update(p, r_ + coefficient(next / rho * alpha / omega) * (p - omega * v));
      rho = next;
    }
  }

  Array gmres() {
    const Index most =
        lesser<Index>(lesser(stopping_.restart, system_.size), stopping_.max_iterations - report_.iterations);
    const Array basis = allocate(r_->type, checked(r_->shape.with(1, most)));
    const auto first = [&](Index count) { return slice(basis, 1, {0, 1, count}); };
    LeastSquares problem(epsilon());
    Array w = r_;
    double norm = 1;
    for (Index k = 0; k < most; ++k) {
      const Array v = slice(basis, 1, {k, 1, 1});
      update(v, w * (1 / norm));
      w = system_.multiply(precondition(v));
      std::vector<Number> column = orthogonalise(first(k + 1), w);
      norm = column.back().real();
      const bool grew = problem.add(std::move(column));
      if (!goes_on(problem.residual()) || !grew || norm == 0) break;
    }
    const std::vector<Number> y = problem.solution();
    if (y.empty()) return zeros();
    const auto count = static_cast<Index>(y.size());
    return precondition(combine(first(count), upload(y.data(), c64, {{1, count, 1, 1}})));
  }

  bool is_cancelled() const { return cancelled_; }

 private:
  double epsilon() const { return is_double(r_->type) ? 0x1p-53 : 0x1p-24; }
  Array zeros() const { return copy(constant(0, r_->type, r_->shape)); }
  Array dot(const Array& a, const Array& b) const { return system_.dot(a, b); }
  Array precondition(const Array& v) const { return system_.precondition ? system_.precondition(v) : v; }
  Array coefficient(const Array& value) const { return evaluate(cast(value, r_->type)); }
  Array combine(const Array& basis, const Array& weights) const {
    return reduce(Op::add, basis * coefficient(weights), 1, r_->type);
  }

  /// Classical Gram-Schmidt, repeated where it cancels much. Gives w's parts along the basis, and the norm of the rest.
  std::vector<Number> orthogonalise(const Array& basis, Array& w) const {
    std::vector<Number> column(basis->shape[1] + 1);
    for (int pass = 0; pass < 2; ++pass) {
      const Array parts = dot(basis, w);
      w = evaluate(w - combine(basis, parts));
      const std::vector<Number> seen = numbers({parts, dot(w, w)});
      double removed = 0;
      for (std::size_t i = 0; i + 1 < seen.size(); ++i) {
        column[i] += seen[i];
        removed += std::norm(seen[i]);
      }
      column.back() = std::sqrt(seen.back().real());
      if (seen.back().real() > 0.01 * removed) break;
    }
    return column;
  }

  /// Counts an iteration after which the cycle's residual has this norm.
  bool goes_on(double norm) {
    const double estimate = norm * report_.residual;
    ++report_.iterations;
    cancelled_ = stopping_.progress && !stopping_.progress(report_.iterations, estimate);
    // Below the rounding error the recurrence no longer follows the true residual.
    const bool is_tracking = norm > epsilon() && norm < kDiverged;
    return !cancelled_ && is_tracking && estimate > stopping_.tolerance &&
           report_.iterations < stopping_.max_iterations;
  }

  const System& system_;
  const Stopping& stopping_;
  jf_solver_report& report_;
  Array r_;
  bool cancelled_ = false;
};

}  // namespace

Solution iterate(Method method, const System& system, const Array& b, const Array& guess, const Stopping& stopping) {
  const auto norm_of = [&](const Array& v) { return std::sqrt(number<double>(system.dot(v, v))); };
  const double b_norm = norm_of(b);
  const Array zero = constant(0, b->type, b->shape);
  if (b_norm == 0) return {zero, {JF_SOLVER_CONVERGED, 0, 0}};
  const auto run = method == Method::cg ? &Cycle::cg : method == Method::bicgstab ? &Cycle::bicgstab : &Cycle::gmres;

  Solution now{guess ? guess : zero, {}};
  Solution best{now.x, {{}, 0, INFINITY}};
  const auto finish = [&](const Solution& chosen, jf_solver_status status) {
    return Solution{chosen.x, {status, now.report.iterations, chosen.report.residual}};
  };
  bool cancelled = false;
  for (int idle = 0;;) {
    const Array r = now.x.get() == zero.get() ? b : evaluate(b - system.multiply(now.x));
    const double norm = norm_of(r);
    now.report.residual = norm / b_norm;
    if (now.report.residual <= stopping.tolerance) return finish(now, JF_SOLVER_CONVERGED);
    if (!std::isfinite(norm) || now.report.residual / kDiverged > best.report.residual) {
      return finish(best, JF_SOLVER_BREAKDOWN);
    }
    if (cancelled) return finish(now, JF_SOLVER_CANCELLED);
    if (now.report.iterations == stopping.max_iterations) return finish(now, JF_SOLVER_ITERATION_LIMIT);
    if (now.report.residual < best.report.residual) {
      best = now;
      idle = 0;
    } else if (++idle == kMostIdleCycles) {
      return finish(best, JF_SOLVER_STAGNATED);
    }
    Cycle cycle(system, stopping, now.report, r * (1 / norm));
    now.x = evaluate(now.x + (cycle.*run)() * norm);
    cancelled = cycle.is_cancelled();
  }
}

Array local_dot(const Array& columns, const Array& vector) {
  return reduce(Op::add, linalg::wide_product(conj(columns), vector), 0, wide_type(vector->type));
}

}  // namespace jfire::sparse
