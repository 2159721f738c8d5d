// The plain reductions of <af/algorithm.h>, each along an axis, to a number, and to an array of one element.
#include "core/ops/reduce.hpp"

#include "capi/handles.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

// `wide` asks for the result before it is narrowed to ArrayFire's type.

Array count(const Array& a, int axis, bool wide) {
  if (wide || lanes_of(a->shape, axis).length <= UINT32_MAX) return reduce(Op::add, truth(a), axis, wide ? u64 : u32);
  const Array counts = count(a, axis, true);
  const auto most = first_element(reduce(Op::max, counts, kAllAxes, u64)).as<std::uint64_t>();
  require(most <= UINT32_MAX, AF_ERR_SIZE, "the count ", most, " does not fit u32: use af_count_all");
  return cast(counts, u32);
}

Array all_true(const Array& a, int axis, bool) { return reduce(Op::min, truth(a), axis, b8); }
Array any_true(const Array& a, int axis, bool) { return reduce(Op::max, truth(a), axis, b8); }
Array least(const Array& a, int axis, bool) { return reduce(Op::min, a, axis, a->type); }
Array greatest(const Array& a, int axis, bool) { return reduce(Op::max, a, axis, a->type); }

Array sum(const Array& a, int axis, bool wide) {
  if (a->type == b8) return count(a, axis, wide);
  return reduce(Op::add, a, axis, wide ? wide_type(a->type) : sum_type(a->type));
}

Array product(const Array& a, int axis, bool wide) {
  if (a->type == b8) return all_true(a, axis, wide);
  return reduce(Op::mul, a, axis, wide ? wide_type(a->type) : sum_type(a->type));
}

/// An array that was made without axes has none to reduce, and stays empty.
Array along(decltype(sum) reduction, const Array& a, int dim) {
  const Array result = reduction(a, checked_axis(dim), false);
  return a->shape == column(0) ? make_empty(result->type) : result;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument is a parameter.
#define REDUCTION(name, reduction, input, ...)                                       \
  af_err name(af_array* out, af_array in, int dim, ##__VA_ARGS__) {                  \
    return produce(out, [&] { return along(reduction, input, dim); });               \
  }                                                                                  \
  af_err name##_all(double* real, double* imag, af_array in, ##__VA_ARGS__) {        \
    return produce_number(real, imag, [&] { return reduction(input, kAllAxes, true); }); \
  }                                                                                  \
  af_err name##_all_array(af_array* out, af_array in, ##__VA_ARGS__) {               \
    return produce(out, [&] { return reduction(input, kAllAxes, false); });          \
  }
// NOLINTEND(bugprone-macro-parentheses)

REDUCTION(af_sum, sum, ARRAY(in))
REDUCTION(af_sum_nan, sum, replace_nan(ARRAY(in), nanval), double nanval)
REDUCTION(af_product, product, ARRAY(in))
REDUCTION(af_product_nan, product, replace_nan(ARRAY(in), nanval), double nanval)
REDUCTION(af_min, least, ARRAY(in))
REDUCTION(af_max, greatest, ARRAY(in))
REDUCTION(af_all_true, all_true, ARRAY(in))
REDUCTION(af_any_true, any_true, ARRAY(in))
REDUCTION(af_count, count, ARRAY(in))
