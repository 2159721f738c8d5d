#include "linalg/product.hpp"

#include <climits>
#include <vector>

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/rearrange.hpp"
#include "core/ops/reduce.hpp"
#include "core/runtime.hpp"

namespace jfire::linalg {
namespace {

/// An array as BLAS addresses it.
struct Stored {
  Array array;
  Operand operand;
  Index strides[2];  ///< Along the batch's axes.
};

Index stride_along(const Array& a, int axis) { return a->shape[axis] > 1 ? a->layout.axes[axis].stride : 0; }

/// The leading dimension of a load whose axis `inner` has adjacent elements, or 0 if it is no such load.
Index leading_dimension(const Array& a, int inner) {
  if (!a->is_load() || !a->layout.is_plain() || stride_along(a, 2) < 0 || stride_along(a, 3) < 0) return 0;
  const Index leading = a->shape[1 - inner] > 1 ? stride_along(a, 1 - inner) : a->shape[inner];
  const bool adjacent = a->shape[inner] == 1 || stride_along(a, inner) == 1;
  return adjacent && leading >= a->shape[inner] && leading <= INT_MAX ? leading : 0;
}

/// Copies only what has no leading dimension, or is conjugated without being transposed in memory.
Stored stored(const Factor& factor) {
  Array a = factor.array;
  if (!leading_dimension(a, 0) && !leading_dimension(a, 1)) a = contiguous(a);
  const int inner = leading_dimension(a, 0) ? 0 : 1;
  const bool transposed = factor.transposed != (inner == 1);
  const bool conjugated = factor.conjugated && is_complex(a->type);
  if (conjugated && !transposed) return stored({copy(factor.value())});
  const Form form = conjugated ? Form::adjoint : transposed ? Form::transposed : Form::plain;
  return {a, {a->data(), leading_dimension(a, inner), 0, form}, {stride_along(a, 2), stride_along(a, 3)}};
}

/// One matrix times a batch of matrices that lie side by side is a single wide product.
void widen(Product& p) {
  const auto side_by_side = [&](const Operand& x) { return x.form == Form::plain && x.stride == x.leading * p.n; };
  if (p.a.stride == 0 && side_by_side(p.b) && side_by_side(p.c) && p.n * p.count <= INT_MAX) {
    p.n *= std::exchange(p.count, 1);
  }
}

/// The vendor's batches have one stride, so two axes that do not merge take a loop over the shorter.
void multiply(const Scalar& alpha, const Factor& a, const Factor& b, const Scalar& beta, const Array& c) {
  const Stored all[] = {stored(a), stored(b), stored({c})};
  const Shape& shape = c->shape;
  bool merges = shape[2] > 1;
  for (const Stored& x : all) merges = merges && x.strides[1] == x.strides[0] * shape[2];
  const int along = !merges && shape[3] > shape[2];
  const Index rounds = merges ? 1 : shape[3 - along];
  for (Index round = 0; round < rounds; ++round) {
    const auto operand = [&](const Stored& x) {
      return Operand{x.operand.data + round * x.strides[1 - along] * width_of(c->type), x.operand.leading,
                     x.strides[along], x.operand.form};
    };
    Product product{c->type,         shape[0],        shape[1],        a.columns(), batch_count(c) / rounds,
                    operand(all[0]), operand(all[1]), operand(all[2]), alpha,       beta};
    widen(product);
    vendor().multiply(product);
  }
}

bool vendor_multiplies(Type type) {
  return is_in(type, kInexact) || (type == f16 && active_backend->id == AF_BACKEND_CUDA);
}

Scalar widened(Type type, const Scalar& scalar) { return type == f16 ? scalar_of(f32, scalar.as<Half>()) : scalar; }

Factor cast(const Factor& factor, Type type) {
  return {jfire::cast(factor.array, type), factor.transposed, factor.conjugated};
}

/// Integers of 32 or 64 bits as f64 digits in base 2^bits, lowest first. Only the last has a sign.
std::vector<Factor> digits(const Factor& factor, int bits) {
  const Type type = width_of(factor.array->type) == 8 ? s64 : s32;
  const Array a = jfire::cast(factor.array, type);
  const auto shifted = [&](int by) { return binary(Op::shift_right, a, constant(by, type)); };
  const Array magnitude = binary(Op::bit_xor_, a, shifted(8 * width_of(type) - 1));
  const auto most = number<Index>(reduce(Op::max, magnitude, kAllAxes, type));
  std::vector<Factor> result;
  for (int low = 0;; low += bits) {
    const bool last = most >> low >> bits == 0;
    const Array digit = last ? shifted(low) : binary(Op::bit_and_, shifted(low), constant((1 << bits) - 1, type));
    result.push_back({jfire::cast(digit, f64), factor.transposed});
    if (last) return result;
  }
}

/// The digits are so short that every sum of their products is exact in f64.
Array integer_product(const Factor& a, const Factor& b, Type type) {
  int bits = 26;
  while (a.columns() > Index{1} << (53 - 2 * bits)) --bits;
  const std::vector<Factor> left = digits(cast(a, type), bits);
  const std::vector<Factor> right = digits(cast(b, type), bits);
  Array sum;
  for (std::size_t i = 0; i < left.size(); ++i) {
    for (std::size_t j = 0; j < right.size(); ++j) {
      const auto shift = static_cast<int>(i + j) * bits;
      if (shift >= 8 * width_of(type)) break;
      const Array term = jfire::cast(jfire::cast(matmul(left[i], right[j]), s64), type);
      sum = evaluate(sum ? sum + binary(Op::shift_left, term, constant(shift, type)) : term);
    }
  }
  return sum;
}

/// A matrix times a vector, or the reverse, as one fused pass over the matrix.
Array summed_product(const Factor& a, const Factor& b, Type type) {
  const bool by_column = b.columns() == 1;
  const Factor matrix = cast(by_column ? a : b, type);
  const int axis = by_column != matrix.transposed;
  const Array vector = cast(by_column ? b : a, type).value();
  const Array terms = matrix.array * (by_column == (axis == 1) ? transpose(vector) : vector);
  return reshape(reduce(Op::add, terms, axis, type), product_shape(a, b));
}

}  // namespace

Array Factor::value() const {
  const Array turned = transposed ? transpose(array) : array;
  return conjugated ? conj(turned) : turned;
}

Type product_type(const Array& a, const Array& b) {
  require(a->type == b->type, AF_ERR_DIFF_TYPE, "the operands have the types ", name_of(a->type), " and ",
          name_of(b->type));
  if (a->type == s8) return f32;
  return is_floating(a->type) ? a->type : sum_type(a->type);
}

Shape common_batch(const Array& a, const Array& b, Index rows, Index columns) {
  for (const int axis : {2, 3}) {
    require(a->shape[axis] == b->shape[axis] || a->shape[axis] == 1 || b->shape[axis] == 1, AF_ERR_BATCH,
            "the batches of the shapes ", a->shape, " and ", b->shape, " do not broadcast");
  }
  return checked(broadcast(batch_like(a, rows, columns), batch_like(b, rows, columns)));
}

Shape product_shape(const Factor& a, const Factor& b) {
  require(a.columns() == b.rows(), AF_ERR_SIZE, "a matrix of ", a.rows(), " by ", a.columns(),
          " cannot multiply one of ", b.rows(), " by ", b.columns());
  require(greater(greater(a.rows(), a.columns()), b.columns()) <= INT_MAX, AF_ERR_SIZE, "the shapes ", a.array->shape,
          " and ", b.array->shape, " have an extent beyond the limit of BLAS, ", INT_MAX);
  return common_batch(a.array, b.array, a.rows(), b.columns());
}

Array matmul(const Factor& a, const Factor& b) {
  const Type type = product_type(a.array, b.array);
  const Shape shape = product_shape(a, b);
  if (shape.elements() == 0 || a.columns() == 0) return constant(0, type, shape);
  if (a.columns() == 1) return evaluate(cast(a, type).value() * cast(b, type).value());
  if (!is_floating(a.array->type)) {
    const auto product = shape[0] == 1 || shape[1] == 1 ? summed_product : integer_product;
    return evaluate(jfire::cast(product(a, b, is_integer(type) ? type : s64), type));
  }
  if (!vendor_multiplies(type)) return evaluate(jfire::cast(matmul(cast(a, f32), cast(b, f32)), type));
  const Array c = allocate(type, shape);
  multiply(scalar_of(arithmetic_type(type), 1), a, b, {}, c);
  return c;
}

Array gemm(const Scalar& alpha, const Factor& a, const Factor& b, const Scalar& beta, const Array& c) {
  const Type type = product_type(a.array, b.array);
  const Shape shape = product_shape(a, b);
  const bool adds = c && value_of<Bool>(type, beta) != Bool{};
  if (vendor_multiplies(a.array->type)) {
    const Array result = adds ? copy(c) : allocate(type, shape);
    if (gemm_in_place(alpha, a, b, adds ? beta : Scalar{}, result)) return result;
  }
  const Type working = arithmetic_type(type);
  const auto times = [&](const Scalar& x, const Array& y) {
    return make_constant(working, column(1), widened(type, x)) * y;
  };
  const Array product = times(alpha, type == f16 ? matmul(cast(a, f32), cast(b, f32)) : matmul(a, b));
  return evaluate(jfire::cast(adds ? product + times(beta, c) : product, type));
}

bool gemm_in_place(const Scalar& alpha, const Factor& a, const Factor& b, const Scalar& beta, const Array& c) {
  if (!vendor_multiplies(a.array->type) || a.columns() == 0 || !leading_dimension(c, 0)) return false;
  multiply(widened(c->type, alpha), a, b, widened(c->type, beta), c);
  return true;
}

Array wide_product(const Array& a, const Array& b) {
  return a->type == f32 || a->type == f16 ? compute(Op::wide_mul, f32, a, b)
                                          : compute(Op::mul, wide_type(a->type), a, b);
}

Array dot(const Array& a, const Array& b) {
  const Type type = product_type(a, b);
  require(a->shape.is_vector() && b->shape.is_vector(), AF_ERR_BATCH, "the shapes ", a->shape, " and ", b->shape,
          " are not both those of vectors");
  require(a->elements() == b->elements(), AF_ERR_SIZE, "the vectors have ", a->elements(), " and ", b->elements(),
          " elements");
  return reduce(Op::add, wide_product(flat(a), flat(b)), kAllAxes, wide_type(type));
}

}  // namespace jfire::linalg
