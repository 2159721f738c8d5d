// Scans and statistics stay accurate when long, offset, empty or single.
#include <gtest/gtest.h>
#include <jfire.h>

#include <cmath>

#include "../support/array.hpp"

namespace jfire::test {
namespace {

/// Alternates between `offset` - 1 and `offset` + 1 along `axis`: the population variance is 1.
Array alternating(const Shape& shape, int axis, double offset, af_dtype type) {
  const Array odd = call(af_bitand, range(shape, axis, s32), constant(1, shape, s32), false);
  return call(af_cast, odd, type) * 2 + (offset - 1);
}

TEST(Variance, IgnoresALargeOffset) {
  for (const auto& [type, offset] : {std::pair{f32, 1e7}, {f64, 1e12}}) {
    for (const int axis : {0, 1}) {
      const Shape shape = axis == 0 ? Shape(200000, 2) : Shape(2, 200000);
      const Array in = evaluated(alternating(shape, axis, offset, type));
      EXPECT_NEAR(values(call(af_var_v2, in, AF_VARIANCE_POPULATION, axis)).at(1), 1, 1e-6) << type;
      EXPECT_NEAR(values(call(af_var_weighted, in, constant(3, shape, type), axis)).at(1), 1, 1e-6) << type;
      EXPECT_NEAR(call_number(af_stdev_all_v2, in, AF_VARIANCE_POPULATION), 1, 1e-6) << type;
      EXPECT_NEAR(call_number(af_corrcoef, in, in * -1), -1, 1e-6) << type;
      EXPECT_DOUBLE_EQ(call_number(af_mean_all, in), offset) << type;
    }
  }
}

TEST(RunningSums, DoNotDrift) {
  constexpr dim_t kLength = 1 << 20;
  const Array tenths = constant(0.1, kLength);
  const Array one_key = constant(0, kLength, s32);
  const Values total = {0.1F * kLength};
  EXPECT_EQ(values(slice(call(af_accum, tenths, 0), {only(-1)})), total);
  EXPECT_EQ(values(slice(call(af_scan_by_key, one_key, tenths, 0, AF_BINARY_ADD, true), {only(-1)})), total);
  EXPECT_EQ(values(call_pair(af_sum_by_key, one_key, tenths, 0).second), total);
}

TEST(ScatterAdd, CountsEveryRepeatedIndex) {
  constexpr dim_t kCount = 300000;
  const Array indices = call(af_mod, range(kCount, 0, s32), constant(3, kCount, s32), false);
  EXPECT_EQ(values(call(jf_scatter_add, range(4), indices, constant(1, kCount), 0)),
            (Values{100000, 100001, 100002, 3}));
}

TEST(EmptyInput, GivesTheMathematicalAnswer) {
  const Array empty = make({}, 0);
  const Array some = column({2, 1, 2});
  for (const Array& result : {call(af_accum, empty, 0), call(af_where, empty), call(af_sort, empty, 0, true),
                              call(af_set_unique, empty, false), call(af_set_intersect, some, empty, false)}) {
    EXPECT_EQ(shape_of(result).elements(), 0);
  }
  EXPECT_EQ(values(call(af_set_union, empty, some, false)), (Values{1, 2}));
  EXPECT_EQ(values(call(jf_searchsorted, empty, some, true)), (Values{0, 0, 0}));
  EXPECT_TRUE(std::isnan(call_number(af_mean_all, empty)));
}

TEST(OneElement, GivesTheMathematicalAnswer) {
  const Array one = column({7});
  EXPECT_EQ(call_number(af_median_all, one), 7);
  EXPECT_EQ(call_number(af_var_all_v2, one, AF_VARIANCE_POPULATION), 0);
  EXPECT_TRUE(std::isnan(call_number(af_var_all_v2, one, AF_VARIANCE_SAMPLE)));
  EXPECT_EQ(values(call(af_scan, one, 0, AF_BINARY_ADD, false)), Values{0});
  EXPECT_EQ(values(call(af_scan, one, 0, AF_BINARY_MUL, false)), Values{1});
  EXPECT_EQ(values(call_pair(af_topk, one, 1, 0, AF_TOPK_MAX).second), Values{0});
}

TEST(LargeArrays, KeepTheirVarianceOverABillionElements) {
  const Array in = call(af_tile, column({1e6 - 1, 1e6 + 1}), 1, 500'000'000, 1, 1);
  EXPECT_NEAR(call_number(af_var_all_v2, in, AF_VARIANCE_POPULATION), 1, 1e-6);
}

TEST(LargeArrays, RefuseAnIndexThatU32CannotHold) {
  constexpr dim_t kLength = (dim_t{1} << 32) + 2;
  const Array last_only = call(af_eq, range(kLength, 0, s64), constant(kLength - 1, kLength, s64), false);
  Array indices;
  EXPECT_NE(af_where(indices.address(), last_only), AF_SUCCESS);
  EXPECT_EQ(values(call_pair(jf_imax, last_only, 0).second), Values{kLength - 1});
}

}  // namespace
}  // namespace jfire::test
