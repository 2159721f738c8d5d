// The scans, sorts, sets and statistics that support/properties.cpp checks.
#include <jfire.h>

#include "../support/operation.hpp"

namespace jfire::test {
namespace {

/// Keys in runs of three along `axis`.
Array runs(const Shape& shape, int axis) {
  return call(af_div, range(shape, axis, s32), constant(3, shape, s32), false);
}

Array weights_for(af_array in) { return range(shape_of(in)) + 1; }

af_err by_key(af_array* keys, af_array* out, af_array in, decltype(&af_sum_by_key) reduce, int axis) {
  return reduce(keys, out, runs(shape_of(in)[axis], 0), in, axis);
}

af_err scan_by_key(af_array* out, af_array in, int axis, af_binary_op op, bool inclusive) {
  return af_scan_by_key(out, runs(shape_of(in), axis), in, axis, op, inclusive);
}

af_err max_ragged(af_array* out, af_array* indices, af_array in) {
  Shape lanes = shape_of(in);
  lanes[0] = 1;
  return af_max_ragged(out, indices, in, constant(2, lanes, u32), 0);
}

af_err sort_by_itself(af_array* keys, af_array* out, af_array in, unsigned axis) {
  return af_sort_by_key(keys, out, in, in, axis, false);
}

af_err weighted(af_array* out, af_array in, decltype(&af_mean_weighted) statistic) {
  return statistic(out, in, weights_for(in), 0);
}

af_err meanvar(af_array* mean, af_array* variance, af_array in) {
  return af_meanvar(mean, variance, in, weights_for(in), AF_VARIANCE_POPULATION, 1);
}

af_err correlate(double* real, double* imaginary, af_array in) {
  return af_corrcoef(real, imaginary, in, call(af_shift, in, 1, 0, 0, 0));
}

af_err quantiles(af_array* out, af_array in, int axis) {
  const double levels[] = {0.1, 0.75};
  return jf_quantile(out, in, 2, levels, axis);
}

af_err search(af_array* out, af_array in) {
  return jf_searchsorted(out, column({0, 1, 3, 3, 5}, query(af_get_type, in)), in, true);
}

af_err scatter_add(af_array* out, af_array in) { return jf_scatter_add(out, in, runs(shape_of(in)[0], 0), in, 0); }

af_err unique_inverse(af_array* counts, af_array* inverse, af_array in) {
  Array unique;
  return jf_unique(unique.address(), counts, inverse, in);
}

}  // namespace

const std::vector<Operation>& operations() {
  static const std::vector<Operation> list = {
      OPERATION(paired, af_imin, 0),
      OPERATION(paired, jf_imax, 1),
      OPERATION(paired, by_key, af_sum_by_key, 0),
      OPERATION(paired, by_key, af_min_by_key, 1),
      OPERATION(paired, max_ragged),
      OPERATION(unary, af_accum, 0),
      OPERATION(unary, af_accum, 1),
      OPERATION(unary, af_scan, 0, AF_BINARY_MAX, false),
      OPERATION(unary, scan_by_key, 0, AF_BINARY_ADD, true),
      OPERATION(unary, scan_by_key, 1, AF_BINARY_MUL, false),
      OPERATION(unary, af_where),
      OPERATION(unary, af_diff1, 1),
      OPERATION(unary, af_diff2, 0),
      OPERATION(unary, af_sort, 0, true),
      OPERATION(paired, af_sort_index, 1, false),
      OPERATION(paired, sort_by_itself, 0),
      OPERATION(paired, af_topk, 3, 0, AF_TOPK_MAX),
      OPERATION(unary, af_set_unique, false),
      OPERATION(binary, af_set_union, false),
      OPERATION(binary, af_set_intersect, false),
      OPERATION(unary, af_histogram, 5, 0.0, 4.0),
      OPERATION(unary, af_mean, 1),
      OPERATION(unary, af_var_v2, AF_VARIANCE_SAMPLE, 0),
      OPERATION(unary, af_stdev_v2, AF_VARIANCE_POPULATION, 1),
      OPERATION(unary, weighted, af_mean_weighted),
      OPERATION(unary, weighted, af_var_weighted),
      OPERATION(paired, meanvar),
      OPERATION(binary, af_cov_v2, AF_VARIANCE_SAMPLE),
      OPERATION(unary, af_median, 1),
      OPERATION(whole, af_mean_all),
      OPERATION(whole, af_var_all_v2, AF_VARIANCE_SAMPLE),
      OPERATION(whole, af_median_all),
      OPERATION(whole, correlate),
      OPERATION(unary, quantiles, 0),
      OPERATION(unary, search),
      OPERATION(unary, scatter_add),
      OPERATION(paired, unique_inverse),
  };
  return list;
}

}  // namespace jfire::test
