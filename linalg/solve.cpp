#include "linalg/solve.hpp"

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/rearrange.hpp"
#include "core/ops/reduce.hpp"
#include "core/runtime.hpp"
#include "linalg/factor.hpp"
#include "linalg/kernels.hpp"
#include "linalg/product.hpp"
#include "linalg/scalars.hpp"

namespace jfire::linalg {
namespace {

using Solver = FunctionRef<Array(const Array&)>;

Array in_form(const Array& a, Form form) { return Factor{a, form != Form::plain, form == Form::adjoint}.value(); }

/// Gives the solver right sides with the batch of `a`. Along an axis where only b has a batch, that joins the columns.
Array with_batch_of(const Array& a, const Array& b, Solver solver) {
  const Shape all = common_batch(a, b, b->shape[0], b->shape[1]);
  const Array wide = broadcast_to(b, all);
  if (all == batch_like(a, all[0], all[1])) return solver(wide);
  const bool swaps = a->shape[2] > 1;  // Puts the shared axis next to the columns.
  const std::array<int, kRank> order{0, 1, 2 + swaps, 3 - swaps};
  const Array beside = permute(wide, order);
  const Shape joined = batch_like(a, all[0], all[1] * batch_count(wide) / batch_count(a));
  const Array x = solver(reshape(beside, within_lapack(joined)));
  return contiguous(permute(reshape(x, beside->shape.with(0, x->shape[0])), order));
}

/// `pivot` counts through all the matrices, and is -1 if they are regular.
void refuse_singular(Index pivot, Index order) {
  require(pivot < 0, AF_ERR_ARG, "matrix ", pivot / order, " is singular to working precision, at pivot ",
          pivot % order, "; af_pinverse takes such matrices");
}

Lu regular(Lu lu) {
  refuse_singular(first_lost_pivot(lu), lu.packed->shape[0]);
  return lu;
}

Array solve_regular(const Lu& lu, const Array& b, Form form) {
  return with_batch_of(lu.packed, b, [&](const Array& y) { return vendor().solve_lu(lu, y, form); });
}

Array solve_triangular(const Array& a, const Array& b, const Triangle& triangle) {
  const Array stored = contiguous(a);
  if (!triangle.unit_diagonal) refuse_singular(first_true(diagonal(stored, 0) == 0.0), a->shape[0]);
  return with_batch_of(a, b, [&](const Array& y) { return vendor().solve_triangular(stored, y, triangle); });
}

Array solve_positive_definite(const Array& a, const Array& b) {
  const std::pair<Array, Breakdown> result = cholesky(a, false);
  require(result.second.order == 0, AF_ERR_ARG, "matrix ", result.second.matrix,
          " is not positive definite, from its leading block of order ", result.second.order, " on");
  return with_batch_of(a, b, [&](const Array& y) {
    const Array half = vendor().solve_triangular(result.first, y, {false, false, Form::plain});
    return vendor().solve_triangular(result.first, half, {false, false, Form::adjoint});
  });
}

/// The reciprocals of the singular values, and 0 for those that are negligible.
Array reciprocals(const Array& s, double cutoff) {
  return select(corner(s, 1, 1) * cutoff < s, 1.0 / s, constant(0, s->type));
}

/// For each R, whether some column is nearly a combination of the others, whatever their scales. The diagonal hides
/// that where the last of them has a small weight in it, but a solve with arbitrary right sides then grows.
Array has_dependent_column(const Array& r, double cutoff) {
  const auto sizes = [](const Array& a) { return real(compute(Op::abs, a->type, a)); };
  const Array largest = transpose(reduce(Op::max, sizes(r), 0, real_of(r->type)));
  const Shape shape = r->shape.with(1, 2);
  const Array arbitrary = function(Op::cos, cast(positions({{shape[0], 2, 1, 1}}), f32) * 2.4);
  const Array grown =
      vendor().solve_triangular(r, broadcast_to(cast(arbitrary, r->type), shape), {true, false, Form::plain});
  const Array is_small = sizes(diagonal(r, 0)) <= largest * greater(std::sqrt(epsilon_of(r->type)), cutoff);
  return reduce(Op::max, reduce(Op::max, is_small | (1 / cutoff < sizes(grown) * largest), 1, b8), 0, b8);
}

/// R^-1 b or its adjoint form, through the singular values of R where its columns are nearly dependent.
Array solve_reduced(const Qr& qr, const Array& b, Form form) {
  const Array r = upper_factor(qr, qr.tau->shape[0]);
  const double epsilon = epsilon_of(r->type);
  const auto length = static_cast<double>(qr.packed->shape[0]);
  const double cutoff = epsilon * lesser(2 * length, 16 * std::sqrt(length));  // Above the rounding of R.
  const Array dependent = has_dependent_column(r, cutoff);
  const Array x = vendor().solve_triangular(r, b, {true, false, form});
  if (!any(dependent)) return x;
  const Svd parts = svd(select(dependent, in_form(r, form), constant(0, r->type)), Vectors::thin);
  const Array least = matmul(adjoint(parts.vh), {matmul(adjoint(parts.u), {b}) * reciprocals(parts.s, cutoff)});
  return evaluate(select(dependent, least, x));
}

Array least_squares(const Array& a, const Array& b) {
  const Index rows = a->shape[0];
  const Index columns = a->shape[1];
  const Qr factors = qr(rows > columns ? a : adjoint(a).value());
  return with_batch_of(a, b, [&](const Array& y) {
    const Index count = y->shape[1];
    if (rows > columns) {
      return solve_reduced(factors, corner(vendor().apply_q(factors, y, true), columns, count), Form::plain);
    }
    return apply_q_to_top(factors, solve_reduced(factors, y, Form::adjoint));
  });
}

/// The solution's shape. The right side may be ArrayFire's empty array.
Shape solution_shape(const Factor& a, const Array& b) {
  product_type(a.array, b);
  require(a.rows() == b->shape[0], AF_ERR_SIZE, "the matrix has ", a.rows(), " rows and the right side ", b->shape[0]);
  return common_batch(a.array, b, a.columns(), b->shape[1]);
}

}  // namespace

Array solve(const Array& a, const Array& b, const Structure& structure) {
  const Shape shape = solution_shape({a, structure.form != Form::plain}, b);
  if (structure.kind != Structure::general) square_matrices(a);
  if (a->elements() == 0 || shape.elements() == 0) return constant(0, a->type, shape);
  if (structure.kind == Structure::positive_definite) {
    return solve_positive_definite(structure.form == Form::transposed ? conj(a) : a, b);
  }
  if (structure.kind != Structure::general) {
    return solve_triangular(a, b, {structure.kind == Structure::upper, structure.unit_diagonal, structure.form});
  }
  if (a->shape[0] != a->shape[1]) return least_squares(in_form(a, structure.form), b);
  return solve_regular(regular(lu(a)), b, structure.form);
}

Array solve(const Lu& lu, const Array& b, Form form) {
  const Array a = square_matrices(lu.packed);
  const Shape shape = solution_shape({a}, b);
  if (shape.elements() == 0) return constant(0, a->type, shape);
  const Index n = a->shape[0];
  require(is_integer(lu.pivots->type), AF_ERR_TYPE, "the pivots have the type ", name_of(lu.pivots->type));
  require(lu.pivots->elements() == n * batch_count(a), AF_ERR_SIZE, "pivots of shape ", lu.pivots->shape,
          " do not fit factors of shape ", a->shape);
  const Array pivots = reshape(lu.pivots, batch_like(a, n));
  require(!any((pivots <= indices(pivots->shape, 0)) | (constant(n, s32) < pivots)), AF_ERR_ARG,
          "the pivots are not in LAPACK's form, where pivot k, counted from 1, lies between k and ", n);
  return solve_regular(regular({contiguous(a), contiguous(cast(pivots, s32))}), b, form);
}

Array inverse(const Array& a, const Structure& structure) {
  if (a->elements() == 0) return a;
  if (structure.kind != Structure::general) return solve(a, identity(a->shape, a->type), structure);
  return vendor().invert(regular(lu(in_form(a, structure.form))));
}

Array pseudoinverse(const Array& a, double cutoff) {
  if (a->elements() == 0) return transpose(a);
  const Svd parts = svd(a, Vectors::thin);
  return matmul(adjoint(parts.vh * reciprocals(parts.s, cutoff)), adjoint(parts.u));
}

}  // namespace jfire::linalg
