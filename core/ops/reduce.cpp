#include "core/ops/reduce.hpp"

#include "core/expr/evaluate.hpp"
#include "core/expr/evaluator.hpp"
#include "core/ops/elementwise.hpp"

namespace jfire {
namespace {

/// The fold of no elements.
Array nothing(Op op, Type type, const Shape& shape) {
  if (op == Op::add || op == Op::mul) return constant(op == Op::mul, type, shape);
  if (is_complex(type) && op == Op::max) return constant(0, type, shape);
  constexpr double infinity = std::numeric_limits<double>::infinity();
  return type == b8 ? constant(op == Op::min, b8, shape) : constant(op == Op::min ? infinity : -infinity, type, shape);
}

}  // namespace

Shape reduced(const Shape& shape, int axis) { return axis == kAllAxes ? column(1) : shape.with(axis, 1); }

Array reduce(Op op, const Array& a, int axis, Type result) {
  const Shape shape = reduced(a->shape, axis);
  if (a->elements() == 0) return nothing(op, result, shape);
  if (a->shape == shape) return cast(a, result);
  Lanes lanes = lanes_of(a->shape, axis);
  Array values = cast(a, arithmetic_type(a->type));
  while (true) {
    const Index parts = evaluator().parts(lanes);
    const Type accumulator = accumulator_of(op, values->type);
    const Array out = parts == 1 ? allocate(result, shape) : allocate(accumulator, column(lanes.count() * parts));
    evaluator().reduce(Plan(values), {op, lanes, parts, accumulator, out->type, out->data()});
    if (parts == 1) return out;
    values = out;
    lanes.length = parts;
  }
}

Type sum_type(Type type) {
  if (type == f16) return f32;
  return width_of(type) >= 4 ? type : is_in(type, kSigned) ? s32 : u32;
}

Type wide_type(Type type) { return accumulator_of(Op::mul, arithmetic_type(type)); }

Array truth(const Array& a) {
  const bool is_clean = a->kind == Kind::operation && a->op != Op::select;  // Other b8 elements may be any byte.
  return cast(a->type == b8 && !is_clean ? a != 0.0 : cast(a, b8), u8);
}

Array replace_nan(const Array& a, double value) {
  if (!is_floating(a->type)) return a;
  return select(classify(Op::is_nan, a), constant(value, sum_type(a->type)), a);
}

}  // namespace jfire
