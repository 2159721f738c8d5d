// Fusion, long accumulations and extreme sizes do not change answers.
#include <gtest/gtest.h>

#include <climits>
#include <cmath>

#include "../support/array.hpp"

namespace jfire::test {
namespace {

TEST(Fusion, KeepsTheRoundingOfACastThereAndBack) {
  const auto through = [](double value, af_dtype type) {
    return values(call(af_cast, call(af_cast, column({value}, f64), type), f64)).at(0);
  };
  EXPECT_EQ(through(0.1, f32), 0.10000000149011612);
  EXPECT_EQ(through(0.1, f16), 0.0999755859375);
  EXPECT_EQ(through(-2.7, s32), -2);
  EXPECT_EQ(through(0.5, b8), 1);
}

TEST(Fusion, RoundsAProductBeforeAddingToIt) {
  const double root = 1 + std::ldexp(1, -30);
  const Array x = evaluated(constant(root, 1000, f64));
  EXPECT_EQ(values(x * x + -(1 + std::ldexp(1, -29))), Values(1000, 0));
}

TEST(Fusion, RoundsAndWrapsAfterEachCall) {
  EXPECT_EQ(values(column({2048}, f16) + 1 + 1), Values{2048});
  EXPECT_EQ(values(column({16777216}) + 1 + 1), Values{16777216});
  EXPECT_EQ(values(call(af_div, column({200}, u8) + 100, column({2}, u8), false)), Values{22});
}

TEST(Fusion, DoesNotSimplifyAwaySpecialValues) {
  const Array special = column({kInfinity, kNaN});
  EXPECT_EQ(values(call(af_isnan, special * 0)), (Values{1, 1}));
  EXPECT_EQ(values(call(af_isnan, special - special)), (Values{1, 1}));
  EXPECT_FALSE(std::signbit(values(column({-0.0}) + 0).at(0)));
}

TEST(Fusion, TellsConstantsApartThatCompareEqual) {
  const Array one = column({1});
  const auto over = [&](double zero) { return call(af_div, one, constant(zero, 1), false); };
  EXPECT_EQ(values(over(0.0) - over(-0.0)), Values{kInfinity});
}

TEST(Integers, NeverPassThroughFloatingPoint) {
  constexpr long long kOdd = (1LL << 62) + 1;
  const Array large = column_of<long long>({kOdd, 2}, s64);
  EXPECT_EQ(read<long long>(large + 2), (std::vector{kOdd + 2, 4LL}));
  EXPECT_EQ(read<long long>(call(af_sum, large, 0)), std::vector{kOdd + 2});
  EXPECT_EQ(read<long long>(call(af_max, large, 0)), std::vector{kOdd});
}

TEST(Integers, NeverTrap) {
  const Array left = column({7, INT_MIN}, s32);
  const Array right = column({0, -1}, s32);
  EXPECT_EQ(values(call(af_div, left, right, false)), (Values{0, INT_MIN}));
  EXPECT_EQ(values(call(af_mod, left, right, false)), (Values{0, 0}));
  EXPECT_EQ(values(call(af_bitshiftr, left, constant(40, 2, s32), false)), (Values{0, -1}));
}

TEST(EmptyArrays, KeepTheirOtherExtents) {
  const Array empty = make({}, {1, 0});
  EXPECT_EQ(shape_of(call(af_tile, empty, 1, 1, 2, 1)), Shape(1, 0, 2));
  EXPECT_EQ(shape_of(call(af_transpose, empty, false)), Shape(0, 1));
  EXPECT_EQ(shape_of(call(af_reorder, empty, 2, 0, 1, 3)), Shape(1, 1, 0));
  EXPECT_EQ(shape_of(empty + column({1, 2, 3})), Shape(3, 0));
  EXPECT_EQ(values(call(af_join, 1, empty, column({4}))), Values{4});
}

TEST(EmptyArrays, ReduceToTheIdentity) {
  const Array empty = make({}, 0);
  EXPECT_EQ(call_number(af_sum_all, empty), 0);
  EXPECT_EQ(call_number(af_product_all, empty), 1);
  EXPECT_EQ(call_number(af_all_true_all, empty), 1);
  EXPECT_EQ(call_number(af_any_true_all, empty), 0);
  EXPECT_EQ(call_number(af_count_all, empty), 0);
}

TEST(Limits, JoinTakesAnyNumberOfArrays) {
  const Array part = column({1, 2});
  const std::vector<af_array> parts(500, part);
  EXPECT_EQ(values(call(af_join_many, 1, parts.size(), parts.data())), values(range({2, 500}) + 1));
}

TEST(Limits, AnExpressionReadsAnyNumberOfArrays) {
  std::vector<Array> terms;
  for (int i = 1; i <= 1000; ++i) terms.push_back(make(Values(300, i), 300));
  Array sum = constant(0, 300);
  for (const Array& term : terms) sum = term + sum;
  EXPECT_EQ(values(sum), Values(300, 500500));
}

TEST(Limits, SharedSubexpressionsAreNotExpanded) {
  Array power = column({1}, f64);
  for (int i = 0; i < 500; ++i) power = power + power;
  EXPECT_EQ(values(power), Values{std::ldexp(1, 500)});
}

TEST(Accumulation, StaysAccurateAlongEachAxis) {
  constexpr dim_t kLength = 1 << 20;
  for (int axis = 0; axis < 4; ++axis) {
    Shape shape = axis == 0 ? Shape(1, 2) : Shape(2);
    shape[axis] = kLength;
    EXPECT_EQ(values(call(af_sum, evaluated(constant(0.1, shape)), axis)), Values(2, 0.1F * kLength)) << axis;
  }
}

TEST(Accumulation, LosesFewDigitsInDoublePrecision) {
  constexpr dim_t kLength = 1 << 22;
  // A running total is off by 6e-11 of the answer.
  EXPECT_NEAR(call_number(af_sum_all, constant(0.1, kLength, f64)) / (0.1 * kLength), 1, 1e-13);
}

TEST(Accumulation, WidensNarrowTypes) {
  for (const af_dtype type : {f16, b8, u8, s8, u16, s16}) {
    EXPECT_EQ(values(call(af_sum, constant(1, 100001, type), 0)), Values{100001}) << type;
  }
}

TEST(LargeArrays, SumPastThePrecisionOfTheirType) { EXPECT_EQ(call_number(af_sum_all, constant(1, 100'000'000)), 1e8); }

TEST(LargeArrays, CountPastTwoToThe31) { EXPECT_EQ(call_number(af_count_all, constant(1, 2'200'000'000, u8)), 2.2e9); }

TEST(LargeArrays, AreIndexedPastTwoToThe32) {
  const Array positions = range(5'000'000'000, 0, s64);
  EXPECT_EQ(values(slice(positions, {seq(-1, 0, -2'000'000'000)})), (Values{5e9 - 1, 3e9 - 1, 1e9 - 1}));
}

}  // namespace
}  // namespace jfire::test
