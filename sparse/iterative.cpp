#include "sparse/iterative.hpp"

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/reduce.hpp"
#include "linalg/factor.hpp"
#include "sparse/kernels.hpp"
#include "sparse/operations.hpp"

namespace jfire::sparse {
namespace {

void check_finite(const Array& a, const char* name) {
  require(linalg::is_finite(a), AF_ERR_ARG, name, " holds NaN or infinity");
}

void check_guess(const Array& guess, const Array& b) {
  if (!guess) return;
  require(guess->type == b->type, AF_ERR_DIFF_TYPE, "the guess is ", name_of(guess->type), " and b is ",
          name_of(b->type));
  require(guess->shape == b->shape, AF_ERR_SIZE, "the guess has the shape ", guess->shape, " and b ", b->shape);
  check_finite(guess, "the guess");
}

void check_type(Type type) {
  require(is_in(type, kInexact), AF_ERR_TYPE, "solvers take f32, f64, c32 or c64, not ", name_of(type));
}

double largest_in(const Array& vector) {
  return greater(0.0, number<double>(reduce(Op::max, function(Op::abs, vector), 0, f64)));
}

/// Divides b by a power of two near its largest element, which with its inverse is a normal number of the type.
Solution solve_scaled(Method method, const System& system, const Array& b, double largest, const Array& guess,
                      const Stopping& stopping) {
  const int bound = is_double(b->type) ? 1020 : 124;
  const double scale = largest == 0 ? 1 : std::ldexp(1.0, lesser(greater(std::ilogb(largest), -bound), bound));
  const auto scaled = [&](const Array& v) { return v ? jfire::copy(v * (1 / scale)) : v; };
  const auto [x, report] = iterate(method, system, scaled(b), scaled(guess), stopping);
  return {x * scale, report};
}

}  // namespace

void check_system(const Matrix& a, const Array& b) {
  check_type(a.type());
  linalg::product_type(a.parts.values, b);
  require(a.height == a.width, AF_ERR_SIZE, "the sparse matrix has the shape ", a.shape(), ", which is not square");
  require(b->shape[0] == a.height, AF_ERR_SIZE, "b has the shape ", b->shape, ", but the matrix has ", a.height,
          " rows");
  if (!a.factors) check_finite(a.parts.values, "the matrix");
  check_finite(b, "b");
}

void check_solution(const Array& x) {
  require(linalg::is_finite(x), AF_ERR_ARG, "the solution overflows ", name_of(x->type));
}

Operator make_preconditioner(jf_preconditioner kind, const Rows& a) {
  if (kind == JF_PRECONDITIONER_NONE) return {};
  return kind == JF_PRECONDITIONER_JACOBI ? jacobi(a) : incomplete_lu(a);
}

Solution solve_system(Method method, const Operator& multiply, const Operator& precondition, const Combine& combine,
                      const Array& b, const Array& guess, const Stopping& stopping) {
  check_type(b->type);
  check_finite(b, "b");
  check_guess(guess, b);
  const auto over_all = [&](Op op, double value) { return combine ? combine(&value, 1, op) : void(), value; };
  const auto dot = [&](const Array& columns, const Array& vector) {
    Array mine = local_dot(columns, vector);
    if (!combine) return mine;
    std::vector<double> parts(mine->bytes() / sizeof(double));
    download(mine, parts.data());
    combine(parts.data(), static_cast<Index>(parts.size()), Op::add);
    return upload(parts.data(), mine->type, mine->shape);
  };
  const auto size = static_cast<Index>(over_all(Op::add, static_cast<double>(b->elements())));
  const auto [x, report] = solve_scaled(method, {size, multiply, precondition, dot}, flat(b),
                                        over_all(Op::max, largest_in(flat(b))), guess ? flat(guess) : guess, stopping);
  check_solution(evaluate(x));
  return {reshape(x, b->shape), report};
}

Solution solve_iteratively(Method method, const Matrix& a, const Array& b, const Array& guess,
                           jf_preconditioner preconditioner, const Stopping& stopping) {
  check_system(a, b);
  check_guess(guess, b);
  Solution all{allocate(b->type, b->shape), {JF_SOLVER_CONVERGED, 0, 0}};
  if (b->elements() == 0) return all;

  const Rows& rows = a.by_rows();
  // Of a small system's kernels only some would be shared, and its vectors would move between the cores' caches.
  const OneThread threads(a.height * width_of(a.type()) <= 1 << 18 && rows.entries() <= 1 << 18);
  const System system{a.height, [&](const Array& x) { return multiply(rows, x); },
                      make_preconditioner(preconditioner, rows), local_dot};

  const Index count = b->elements() / a.height;
  const auto column_of = [&](const Array& m, Index j) {
    return slice(reshape(m, {{a.height, count, 1, 1}}), 1, {j, 1, 1});
  };
  for (Index j = 0; j < count; ++j) {
    const Array right = column_of(b, j);
    Stopping rest = stopping;
    if (all.report.status == JF_SOLVER_CANCELLED) rest.max_iterations = 0;
    const auto [x, report] =
        solve_scaled(method, system, right, largest_in(right), guess ? column_of(guess, j) : guess, rest);
    store(x, x->shape, *all.x->buffer, column_of(all.x, j)->layout);
    all.report = {greater(all.report.status, report.status), all.report.iterations + report.iterations,
                  greater(all.report.residual, report.residual)};
  }
  check_solution(all.x);
  return all;
}

}  // namespace jfire::sparse
