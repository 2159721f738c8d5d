/// @file
/// The functions of <af/statistics.h>. A `dim` of -1 is the first axis whose extent is not 1, and the templates take
/// all elements.
#pragma once

#include <af/cxx/results.hpp>

namespace af {

inline array mean(const array& in, dim_t dim = -1) { return jf::detail::make(af_mean, in, jf::detail::axis(in, dim)); }
inline array mean(const array& in, const array& weights, dim_t dim = -1) {
  return jf::detail::make(af_mean_weighted, in, weights, jf::detail::axis(in, dim));
}
inline array var(const array& in, varBias bias, dim_t dim = -1) {
  return jf::detail::make(af_var_v2, in, bias, jf::detail::axis(in, dim));
}
inline array var(const array& in, const array& weights, dim_t dim = -1) {
  return jf::detail::make(af_var_weighted, in, weights, jf::detail::axis(in, dim));
}
inline array stdev(const array& in, varBias bias, dim_t dim = -1) {
  return jf::detail::make(af_stdev_v2, in, bias, jf::detail::axis(in, dim));
}
inline array median(const array& in, dim_t dim = -1) {
  return jf::detail::make(af_median, in, jf::detail::axis(in, dim));
}
inline array cov(const array& X, const array& Y, varBias bias) { return jf::detail::make(af_cov_v2, X, Y, bias); }

inline void meanvar(array& mean, array& var, const array& in, const array& weights,
                    varBias bias = AF_VARIANCE_POPULATION, dim_t dim = -1) {
  using jf::detail::out;
  jf::detail::check(af_meanvar(out(mean), out(var), in.get(), weights.get(), bias, jf::detail::axis(in, dim)));
}
inline void topk(array& values, array& indices, const array& in, int k, int dim = -1,
                 topkFunction order = AF_TOPK_MAX) {
  jf::detail::check(af_topk(jf::detail::out(values), jf::detail::out(indices), in.get(), k, dim, order));
}

template <class T>
T mean(const array& in) {
  return jf::detail::number<T>(af_mean_all, in);
}
template <class T>
T mean(const array& in, const array& weights) {
  return jf::detail::number<T>(af_mean_all_weighted, in, weights);
}
template <class T>
T var(const array& in, varBias bias) {
  return jf::detail::number<T>(af_var_all_v2, in, bias);
}
template <class T>
T var(const array& in, const array& weights) {
  return jf::detail::number<T>(af_var_all_weighted, in, weights);
}
template <class T>
T stdev(const array& in, varBias bias) {
  return jf::detail::number<T>(af_stdev_all_v2, in, bias);
}
template <class T>
T median(const array& in) {
  return jf::detail::number<T>(af_median_all, in);
}
template <class T>
T corrcoef(const array& X, const array& Y) {
  return jf::detail::number<T>(af_corrcoef, X, Y);
}

// In these older forms `isbiased` asks for the statistic of a sample.
AF_DEPRECATED("pass an af_var_bias")
inline array var(const array& in, bool isbiased = false, dim_t dim = -1) {
  return var(in, isbiased ? AF_VARIANCE_SAMPLE : AF_VARIANCE_POPULATION, dim);
}
AF_DEPRECATED("pass an af_var_bias")
inline array stdev(const array& in, dim_t dim = -1) { return stdev(in, AF_VARIANCE_POPULATION, dim); }
AF_DEPRECATED("pass an af_var_bias")
inline array cov(const array& X, const array& Y, bool isbiased = false) {
  return cov(X, Y, isbiased ? AF_VARIANCE_SAMPLE : AF_VARIANCE_POPULATION);
}
template <class T>
AF_DEPRECATED("pass an af_var_bias")
T var(const array& in, bool isbiased = false) {
  return var<T>(in, isbiased ? AF_VARIANCE_SAMPLE : AF_VARIANCE_POPULATION);
}
template <class T>
AF_DEPRECATED("pass an af_var_bias")
T stdev(const array& in) {
  return stdev<T>(in, AF_VARIANCE_POPULATION);
}

}  // namespace af
