// One order for every function: NaN is greatest, the two zeros are equal, and ties keep their input order.
#include <gtest/gtest.h>
#include <jfire.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "../support/array.hpp"

namespace jfire::test {
namespace {

/// Stands for NaN in expected values, which have to compare equal.
constexpr double kNotANumber = 1e30;

Values comparable(af_array array) {
  Values result = values(array);
  std::replace_if(
      result.begin(), result.end(), [](double value) { return std::isnan(value); }, kNotANumber);
  return result;
}

class FloatOrder : public testing::TestWithParam<af_dtype> {
 protected:
  static Array of(const Values& data) { return column(data, GetParam()); }
};

INSTANTIATE_TEST_SUITE_P(Each, FloatOrder, testing::Values(f16, f32, f64));

TEST_P(FloatOrder, SortsNaNLast) {
  const auto [sorted, indices] = call_pair(af_sort_index, of({3, kNaN, 1, 2}), 0, true);
  EXPECT_EQ(comparable(sorted), (Values{1, 2, 3, kNotANumber}));
  EXPECT_EQ(values(indices), (Values{2, 3, 0, 1}));
}

TEST_P(FloatOrder, PutsNaNOfEitherSignAboveInfinity) {
  const Array in = of({-kNaN, kInfinity, kNaN, -kInfinity});
  EXPECT_EQ(comparable(call(af_sort, in, 0, true)), (Values{-kInfinity, kInfinity, kNotANumber, kNotANumber}));
  EXPECT_EQ(values(call_pair(af_sort_index, in, 0, false).second), (Values{0, 2, 1, 3}));
  EXPECT_EQ(values(call_pair(af_sort_by_key, in, range(4), 0, true).second), (Values{3, 1, 0, 2}));
  EXPECT_EQ(values(call_pair(af_topk, in, 3, 0, AF_TOPK_STABLE_MAX).second), (Values{0, 2, 1}));
  EXPECT_EQ(values(call_pair(af_topk, in, 2, 0, AF_TOPK_MIN).second), (Values{3, 1}));
}

TEST_P(FloatOrder, TreatsBothZerosAsATie) {
  const Array in = of({0.0, -0.0, 0.0, -0.0});
  for (const bool ascending : {true, false}) {
    EXPECT_EQ(values(call_pair(af_sort_index, in, 0, ascending).second), (Values{0, 1, 2, 3}));
  }
  EXPECT_EQ(values(call_pair(af_imin, in, 0).second), Values{0});
  EXPECT_EQ(values(call(af_set_unique, in, false)), Values{0});
}

TEST_P(FloatOrder, IndexedExtremesSkipNaNAndTakeTheFirstTie) {
  const Array in = of({kNaN, 5, 1, kNaN, 1, 5});
  EXPECT_EQ(values(call_pair(af_imin, in, 0).second), Values{2});
  EXPECT_EQ(values(call_pair(af_imax, in, 0).second), Values{1});
  EXPECT_EQ(values(call_pair(jf_imax, in, -1).second), Values{1});
}

TEST_P(FloatOrder, SetsAndSearchesCountNaNAsOneGreatestValue) {
  const Array in = of({kNaN, 2, kNaN, 1, 2});
  Array unique;
  Array counts;
  check(jf_unique(unique.address(), counts.address(), nullptr, in));
  EXPECT_EQ(comparable(unique), (Values{1, 2, kNotANumber}));
  EXPECT_EQ(values(counts), (Values{1, 2, 2}));
  EXPECT_EQ(comparable(call(af_set_unique, in, false)), comparable(unique));
  EXPECT_EQ(values(call(jf_searchsorted, unique, of({kNaN, kInfinity}), false)), (Values{2, 2}));
  EXPECT_EQ(values(call(jf_searchsorted, unique, of({kNaN, kInfinity}), true)), (Values{3, 2}));
}

TEST_P(FloatOrder, NaNSpoilsOnlyTheMedianOfItsOwnLane) {
  const Array in = make({1, kNaN, 3, 6, 4, 5}, {3, 2}, GetParam());
  EXPECT_EQ(comparable(call(af_median, in, 0)), (Values{kNotANumber, 5}));
}

TEST(IndexSort, IsStableInBothDirectionsAtAnyLength) {
  std::minstd_rand generator;
  for (const size_t length : {9, 700, 100003}) {
    Values keys(length);
    for (double& key : keys) key = generator() % 5;
    for (const bool ascending : {true, false}) {
      Values expected(length);
      std::iota(expected.begin(), expected.end(), 0);
      std::stable_sort(expected.begin(), expected.end(),
                       [&](size_t a, size_t b) { return ascending ? keys[a] < keys[b] : keys[a] > keys[b]; });
      for (const af_dtype type : {u8, f32, s64}) {
        const Array in = column(keys, type);
        EXPECT_EQ(values(call_pair(af_sort_index, in, 0, ascending).second), expected) << type;
        EXPECT_EQ(values(call_pair(af_sort_by_key, in, range(length), 0, ascending).second), expected) << type;
      }
    }
  }
}

TEST(TopK, TakesAnyCountAlongAnyAxis) {
  const Values expected = values(range(300) * -1 + 999);
  for (int axis = 0; axis < 4; ++axis) {
    Shape shape;
    shape[axis] = 1000;
    const auto [top, indices] = call_pair(af_topk, range(shape, axis), 300, axis, AF_TOPK_MAX);
    EXPECT_EQ(shape_of(top)[axis], 300);
    EXPECT_EQ(values(top), expected);
    EXPECT_EQ(values(indices), expected);
  }
}

TEST(WideIntegers, CompareExactly) {
  constexpr long long kBase = 1LL << 62;
  using Longs = std::vector<long long>;
  const Array in = column_of(Longs{kBase + 2, kBase + 3, kBase + 1, kBase + 2}, s64);
  EXPECT_EQ(values(call_pair(af_imin, in, 0).second), Values{2});
  EXPECT_EQ(values(call_pair(af_imax, in, 0).second), Values{1});
  EXPECT_EQ(values(call_pair(af_sort_index, in, 0, true).second), (Values{2, 0, 3, 1}));
  EXPECT_EQ(read<long long>(call_pair(af_topk, in, 1, 0, AF_TOPK_MIN).first), Longs{kBase + 1});
  EXPECT_EQ(read<long long>(call(af_set_unique, in, false)), (Longs{kBase + 1, kBase + 2, kBase + 3}));
  EXPECT_EQ(read<long long>(call(af_scan, in, 0, AF_BINARY_MAX, true)).back(), kBase + 3);
}

}  // namespace
}  // namespace jfire::test
