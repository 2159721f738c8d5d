// The reductions of <af/algorithm.h>.
#include "core/ops/reduce.hpp"

#include "capi/handles.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/scan.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

/// What to fold, how, and into which type.
struct Fold {
  Op op;
  Array values;
  Type type;
};

Fold count(const Array& a) { return {Op::add, truth(a), u32}; }
Fold all_true(const Array& a) { return {Op::min, cast(a, b8), b8}; }
Fold any_true(const Array& a) { return {Op::max, cast(a, b8), b8}; }
Fold least(const Array& a) { return {Op::min, a, a->type}; }
Fold greatest(const Array& a) { return {Op::max, a, a->type}; }
Fold sum(const Array& a) { return a->type == b8 ? count(a) : Fold{Op::add, a, sum_type(a->type)}; }
Fold product(const Array& a) { return a->type == b8 ? all_true(a) : Fold{Op::mul, a, sum_type(a->type)}; }
Fold product_of_runs(const Array& a) { return {Op::mul, a->type == b8 ? truth(a) : a, sum_type(a->type)}; }

/// Counts may not wrap, as sums of integers do.
Array counted(const Fold& fold, int axis, bool is_count) {
  const Index length = lanes_of(fold.values->shape, axis).length;
  if (!is_count || length <= UINT32_MAX) return reduce(fold.op, fold.values, axis, fold.type);
  return narrow_indices(reduce(fold.op, fold.values, axis, s64), length, fold.type);
}

Array along(decltype(sum) reduction, const Array& a, int axis) {
  const Fold fold = reduction(a);
  // An array that was made without axes has none to reduce, and stays empty.
  if (axis != kAllAxes && a->shape == column(0)) return make_empty(fold.type);
  return counted(fold, axis, fold.type == u32 && (reduction == count || a->type == b8));
}

/// With `wide`, sums and products are not narrowed to ArrayFire's type.
Array of_all(decltype(sum) reduction, const Array& a, bool wide) {
  require(a->elements() > 0 || (reduction != least && reduction != greatest), AF_ERR_ARG, "an empty array of shape ",
          a->shape, " has no extreme");
  if (!wide) return along(reduction, a, kAllAxes);
  const Fold fold = reduction(a);
  return reduce(fold.op, fold.values, kAllAxes,
                fold.op == Op::add || fold.op == Op::mul ? wide_type(fold.type) : fold.type);
}

std::pair<Array, Array> by_key(const Fold& fold, const Array& keys, int dim) {
  return reduce_by_key(fold.op, keys, fold.values, checked_axis(dim), fold.type);
}

af_err extreme_of_all(Op op, double* real, double* imag, unsigned* idx, af_array in, const char* function) {
  return produce_number(
      real, imag,
      [&] {
        NON_NULL(idx);
        const auto [value, place] = find_extreme(op, ARRAY(in), kAllAxes, u32);
        evaluate(value);
        *idx = number<unsigned>(place);
        return value;
      },
      function);
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the last argument is a parameter.
#define REDUCTION(name, reduction, input, ...)                                         \
  af_err name(af_array* out, af_array in, int dim, ##__VA_ARGS__) {                    \
    return produce(out, [&] { return along(reduction, input, checked_axis(dim)); });   \
  }                                                                                    \
  af_err name##_all(double* real, double* imag, af_array in, ##__VA_ARGS__) {          \
    return produce_number(real, imag, [&] { return of_all(reduction, input, true); }); \
  }                                                                                    \
  af_err name##_all_array(af_array* out, af_array in, ##__VA_ARGS__) {                 \
    return produce(out, [&] { return of_all(reduction, input, false); });              \
  }
#define BY_KEY(name, reduction, input, ...)                                                                   \
  af_err name(af_array* keys_out, af_array* vals_out, af_array keys, af_array vals, int dim, ##__VA_ARGS__) { \
    return produce(keys_out, vals_out, [&] { return by_key(reduction(input), ARRAY(keys), dim); });           \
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

BY_KEY(af_sum_by_key, sum, ARRAY(vals))
BY_KEY(af_sum_by_key_nan, sum, replace_nan(ARRAY(vals), nanval), double nanval)
BY_KEY(af_product_by_key, product_of_runs, ARRAY(vals))
BY_KEY(af_product_by_key_nan, product_of_runs, replace_nan(ARRAY(vals), nanval), double nanval)
BY_KEY(af_min_by_key, least, ARRAY(vals))
BY_KEY(af_max_by_key, greatest, ARRAY(vals))
BY_KEY(af_all_true_by_key, all_true, ARRAY(vals))
BY_KEY(af_any_true_by_key, any_true, ARRAY(vals))
BY_KEY(af_count_by_key, count, ARRAY(vals))

#define INDEXED(name, op)                                                                          \
  af_err af_##name(af_array* out, af_array* idx, af_array in, int dim) {                           \
    return produce(out, idx, [&] { return find_extreme(op, ARRAY(in), checked_axis(dim), u32); }); \
  }                                                                                                \
  af_err jf_##name(af_array* out, af_array* idx, af_array in, int dim) {                           \
    return produce(out, idx, [&] { return find_extreme(op, ARRAY(in), axis_or_all(dim), s64); });  \
  }                                                                                                \
  af_err af_##name##_all(double* real, double* imag, unsigned* idx, af_array in) {                 \
    return extreme_of_all(op, real, imag, idx, in, __func__);                                      \
  }
INDEXED(imin, Op::min)
INDEXED(imax, Op::max)

af_err af_max_ragged(af_array* val, af_array* idx, af_array in, af_array ragged_len, int dim) {
  return produce(val, idx, [&] {
    const Array a = ARRAY(in);
    const Array lengths = ARRAY(ragged_len);
    const int axis = checked_axis(dim);
    require(lengths->shape == reduced(a->shape, axis), AF_ERR_ARG, "ragged_len has the shape ", lengths->shape,
            ", which is not one length for each lane along axis ", axis, " of ", a->shape);
    require(is_integer(lengths->type), AF_ERR_TYPE, "ragged_len cannot be ", name_of(lengths->type));
    const Array absent = is_floating(a->type) ? constant(NAN, a->type) : nothing(Op::max, a->type, column(1));
    return find_extreme(Op::max, select(indices(a->shape, axis) < lengths, a, absent), axis, u32);
  });
}
