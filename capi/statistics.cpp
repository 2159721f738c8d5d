// <af/statistics.h>, af_histogram and jf_quantile.
#include "core/ops/statistics.hpp"

#include "capi/handles.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/sort.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

bool is_sample(const af_var_bias& bias) {
  const int number = number_of(bias);
  require(number >= AF_VARIANCE_DEFAULT && number <= AF_VARIANCE_POPULATION, AF_ERR_ARG, "bias is ", number,
          ", not a kind of variance");
  return number == AF_VARIANCE_SAMPLE;
}

/// A statistic in the type that ArrayFire gives it for this input.
Array typed(const Array& statistic, af_array in) { return cast(statistic, statistic_type(PEEK(in)->type)); }

Array covariance(af_array X, af_array Y, bool sample) {
  const Array x = ARRAY(X);
  const Array y = ARRAY(Y);
  require(x->shape == y->shape, AF_ERR_ARG, "X has the shape ", x->shape, " and Y ", y->shape);
  const Type type = promote(statistic_type(x->type), statistic_type(y->type));
  require(!is_complex(type), AF_ERR_TYPE, "X and Y must be real, not ", name_of(type));
  return cast(Population(x, 0).covariance(Population(y, 0), sample), type);
}

int first_long_axis(const Shape& shape) {
  for (int axis = 0; axis < kRank; ++axis) {
    if (shape[axis] > 1) return axis;
  }
  return 0;
}

}  // namespace

// Each defines a function along an axis and one of all elements, from the value for `axis`.
// NOLINTBEGIN(bugprone-macro-parentheses): the last arguments are parameters.
#define STATISTIC(along, of_all, value, ...)                              \
  af_err along(af_array* out, af_array in, ##__VA_ARGS__, dim_t dim) {    \
    return produce(out, [&] {                                             \
      const int axis = checked_axis(dim);                                 \
      return typed(value, in);                                            \
    });                                                                   \
  }                                                                       \
  af_err of_all(double* real, double* imag, af_array in, ##__VA_ARGS__) { \
    const int axis = kAllAxes;                                            \
    return produce_number(real, imag, [&] { return value; });             \
  }
// NOLINTEND(bugprone-macro-parentheses)

STATISTIC(af_mean, af_mean_all, Array(Population(ARRAY(in), axis).mean()))
STATISTIC(af_mean_weighted, af_mean_all_weighted, Array(Population(ARRAY(in), axis, ARRAY(weights)).mean()),
          af_array weights)
STATISTIC(af_var, af_var_all, Population(ARRAY(in), axis).variance(isbiased), bool isbiased)
STATISTIC(af_var_v2, af_var_all_v2, Population(ARRAY(in), axis).variance(is_sample(bias)), af_var_bias bias)
STATISTIC(af_var_weighted, af_var_all_weighted, Population(ARRAY(in), axis, ARRAY(weights)).variance(false),
          af_array weights)
STATISTIC(af_stdev, af_stdev_all, function(Op::sqrt, Population(ARRAY(in), axis).variance(false)))
STATISTIC(af_stdev_v2, af_stdev_all_v2, function(Op::sqrt, Population(ARRAY(in), axis).variance(is_sample(bias))),
          af_var_bias bias)
STATISTIC(af_median, af_median_all, quantiles(ARRAY(in), {0.5}, axis))

af_err af_meanvar(af_array* mean, af_array* var, af_array in, af_array weights, af_var_bias bias, dim_t dim) {
  return produce(mean, var, [&] {
    const bool weighted = weights && PEEK(weights)->elements() > 0;
    const int axis = dim == -1 ? first_long_axis(PEEK(in)->shape) : checked_axis(dim);
    const Population population(ARRAY(in), axis, weighted ? ARRAY(weights) : Array());
    return std::pair(typed(population.mean(), in), typed(population.variance(is_sample(bias)), in));
  });
}

af_err af_cov(af_array* out, af_array X, af_array Y, bool isbiased) {
  return produce(out, [&] { return covariance(X, Y, isbiased); });
}

af_err af_cov_v2(af_array* out, af_array X, af_array Y, af_var_bias bias) {
  return produce(out, [&] { return covariance(X, Y, is_sample(bias)); });
}

af_err af_corrcoef(double* realVal, double* imagVal, af_array X, af_array Y) {
  return produce_number(realVal, imagVal, [&] {
    require(PEEK(X)->shape == PEEK(Y)->shape, AF_ERR_ARG, "X has the shape ", PEEK(X)->shape, " and Y ",
            PEEK(Y)->shape);
    require(!is_complex(PEEK(X)->type) && !is_complex(PEEK(Y)->type), AF_ERR_TYPE, "X and Y must be real");
    const Population x(ARRAY(X), kAllAxes);
    const Population y(ARRAY(Y), kAllAxes);
    const Array spread = function(Op::sqrt, x.variance(false)) * function(Op::sqrt, y.variance(false));
    return clamp(x.covariance(y, false) / spread, constant(-1, f64), constant(1, f64));
  });
}

af_err jf_quantile(af_array* out, af_array in, unsigned count, const double* q, int dim) {
  return produce(out, [&] {
    require(count > 0, AF_ERR_ARG, "count is 0");
    const std::vector<double> levels(NON_NULL(q), q + count);
    for (const double level : levels)
      require(level >= 0 && level <= 1, AF_ERR_ARG, "the level ", level, " is not in [0, 1]");
    return typed(quantiles(ARRAY(in), levels, axis_or_all(dim)), in);
  });
}

af_err af_histogram(af_array* out, af_array in, unsigned nbins, double minval, double maxval) {
  return produce(out, [&] { return histogram(ARRAY(in), nbins, minval, maxval); });
}
