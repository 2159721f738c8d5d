#include "core/ops/elementwise.hpp"

#include "core/error.hpp"

namespace jfire {
namespace {

/// The type of a row's value for each type that it is compiled for.
Type result_of(Op op, Type code) {
  Type result = code;
  visit_row(op, code, [&](auto row, auto tag) {
    using T = typename decltype(tag)::type;
    result = type_of<decltype(row.apply(T{}, T{}))>;
  });
  return result;
}

/// Compares an integer that may be negative with a u64.
Array compare_signs(Op op, const Array& a, const Array& b) {
  const bool signed_first = is_in(a->type, kSigned);
  const Array& signed_one = signed_first ? a : b;
  const Array as_unsigned = compute(op, u64, a, b);
  const bool if_negative = op == Op::not_equal || (op != Op::equal && signed_first);
  return if_negative ? (signed_one < 0.0) | as_unsigned : (0.0 <= signed_one) & as_unsigned;
}

}  // namespace

Array cast(const Array& a, Type type) { return a->type == type ? a : make_operation(Op::cast, type, a); }

Array compute(Op op, Type type, const Array& a, const Array& b) {
  const Type working = arithmetic_type(type);
  const Type code = code_type(op, working);
  require(is_in(code, info(op).types) || a->elements() == 0, AF_ERR_TYPE, info(op).name, " is not defined for ",
          name_of(type));
  const Type given = result_of(op, code);
  const Type result = given == code ? working : given;
  if (working == type && a->type == type && (!b || b->type == type)) return make_operation(op, result, a, b);
  const auto operand = [&](const Array& x) { return x ? cast(cast(x, type), working) : x; };
  const Array value = make_operation(op, result, operand(a), operand(b));
  return given == code ? cast(value, type) : value;
}

Array binary(Op op, const Array& a, const Array& b) { return compute(op, promote(a->type, b->type), a, b); }

Array function(Op op, const Array& a, const Array& b) {
  return compute(op, floating(b ? promote(a->type, b->type) : a->type), a, b);
}

Array compare(Op op, const Array& a, const Array& b) {
  const Type type = promote(a->type, b->type);
  if (is_complex(type) && (op == Op::less || op == Op::less_equal)) {
    return binary(op, compute(Op::abs, type, a), compute(Op::abs, type, b));
  }
  if (is_in(type, kUnsigned) && (is_in(a->type, kSigned) || is_in(b->type, kSigned))) {
    return type == u64 ? compare_signs(op, a, b) : compute(op, type == u32 ? s64 : s32, a, b);
  }
  return compute(op, type, a, b);
}

Array logical(Op op, const Array& a, const Array& b) { return compute(op, b8, a, b); }

Array classify(Op op, const Array& a) {
  return is_floating(a->type) ? compute(op, a->type, a) : constant(0, b8, a->shape);
}

Array select(const Array& condition, const Array& yes, const Array& no) {
  const Type type = promote(yes->type, no->type);
  return make_operation(Op::select, type, cast(condition, b8), cast(yes, type), cast(no, type));
}

Array is_zero(const Array& a) { return a == 0.0; }

Array bit_not(const Array& a) { return a->type == b8 ? is_zero(a) : binary(Op::bit_xor_, a, constant(-1, a->type)); }

Array exp(const Array& a) {
  if (!is_complex(a->type)) return function(Op::exp, a);
  // Made of real functions, which vectorise. A factor of 0 gives 0, whatever it multiplies.
  const Array size = function(Op::exp, real(a));
  const Array angle =
      select(is_zero(size) & (classify(Op::is_nan, imag(a)) | classify(Op::is_inf, imag(a))), size, imag(a));
  return complex(size * function(Op::cos, angle), select(is_zero(angle), angle, size * function(Op::sin, angle)));
}

Array power(const Array& base, const Array& exponent) {
  const Type type = promote(base->type, exponent->type);
  // The commonest powers have cheaper forms, within the same error and with the same special values.
  if (exponent->kind == Kind::constant && is_in(type, kReals) &&
      broadcast(base->shape, exponent->shape) == base->shape) {
    const auto n = value_of<double>(exponent->type, exponent->value);
    const Array x = cast(base, type);
    if (n == 1) return x;
    if (n >= 2 && n <= 5 && n == std::trunc(n)) {
      const Array half = power(x, constant(std::trunc(n / 2), type));
      return std::fmod(n, 2) == 0 ? half * half : half * half * x;
    }
    if (n == -1 && is_floating(type)) return 1.0 / x;
    if (n == 0.5) return select(classify(Op::is_inf, x), function(Op::abs, x), function(Op::sqrt, x + 0.0));
  }
  return binary(Op::pow, base, exponent);
}

Array remainder(const Array& a, const Array& b) {
  return binary(is_floating(promote(a->type, b->type)) ? Op::remainder : Op::mod, a, b);
}

Array clamp(const Array& a, const Array& low, const Array& high) {
  const Type type = promote(promote(a->type, low->type), high->type);
  const Array inside = compute(Op::min, type, compute(Op::max, type, a, low), high);
  return is_floating(a->type) ? select(classify(Op::is_nan, a), a, inside) : inside;
}

Array complex(const Array& real, const Array& imag) {
  const Type type = promote(real->type, imag->type);
  require(!is_complex(type), AF_ERR_TYPE, "the parts of a complex number must be real, not ", name_of(type));
  return compute(Op::complex, real_of(complex_of(type)), real, imag);
}

Array real(const Array& a) { return is_complex(a->type) ? compute(Op::real, a->type, a) : a; }

Array imag(const Array& a) {
  return is_complex(a->type) ? compute(Op::imag, a->type, a) : constant(0, a->type, a->shape);
}

Array conj(const Array& a) { return is_complex(a->type) ? compute(Op::conj, a->type, a) : a; }

Array arg(const Array& a) { return is_complex(a->type) ? function(Op::atan2, imag(a), real(a)) : imag(a); }

}  // namespace jfire
