// Arrays are values: no write changes what another handle or a pending expression sees.
#include <af/internal.h>
#include <gtest/gtest.h>

#include "../support/array.hpp"

namespace jfire::test {
namespace {

/// Each way to change an f32 array holding 1, 1, 2, 2 in two columns, and the values that it gives.
struct Write {
  const char* name;
  void (*apply)(Array&);
  Values result;
};

std::ostream& operator<<(std::ostream& stream, const Write& write) { return stream << write.name; }

void write_from_host(Array& array) {
  const float data[] = {10, 10, 20, 20};
  check(af_write_array(array, data, sizeof data, afHost));
}

void write_prefix(Array& array) {
  const float first = 10;
  check(af_write_array(array, &first, sizeof first, afHost));
}

void assign_in_place(Array& array) { assign(array, {only(1), af_span}, constant(7, {1, 2})); }

void assign_to_new_handle(Array& array) { array = assigned(array, {af_span, only(0)}, constant(7, 2)); }

void replace(Array& array) { check(af_replace_scalar(array, make({1, 0, 0, 1}, {2, 2}, b8), 9)); }

void transpose(Array& array) { check(af_transpose_inplace(array, false)); }

void write_through_pointer(Array& array) {
  const float five = 5;
  copy_bytes(query(af_get_device_ptr, array), &five, sizeof five, 3 * sizeof five);
  check(af_unlock_array(array));
}

class Writes : public testing::TestWithParam<Write> {
 protected:
  static void write_and_check(Array& target) {
    GetParam().apply(target);
    EXPECT_EQ(values(target), GetParam().result);
  }

  const Values original = {1, 1, 2, 2};
};

INSTANTIATE_TEST_SUITE_P(Each, Writes,
                         testing::Values(Write{"FromHost", write_from_host, {10, 10, 20, 20}},
                                         Write{"Prefix", write_prefix, {10, 1, 2, 2}},
                                         Write{"AssignInPlace", assign_in_place, {1, 7, 2, 7}},
                                         Write{"AssignToNewHandle", assign_to_new_handle, {7, 7, 2, 2}},
                                         Write{"Replace", replace, {1, 9, 9, 2}},
                                         Write{"Transpose", transpose, {1, 2, 1, 2}},
                                         Write{"DevicePointer", write_through_pointer, {1, 1, 2, 5}}),
                         testing::PrintToStringParamName());

TEST_P(Writes, LeaveARetainedHandleAndAPendingSum) {
  Array target = make(original, {2, 2});
  const Array retained = target;
  const Array sum = target + 1;
  write_and_check(target);
  EXPECT_EQ(values(retained), original);
  EXPECT_EQ(values(sum), (Values{2, 2, 3, 3}));
}

TEST_P(Writes, LeaveAnExpressionThatIsTheOnlyOtherReader) {
  Array target = make(original, {2, 2});
  const Array sum = target + 1;
  write_and_check(target);
  EXPECT_EQ(values(sum), (Values{2, 2, 3, 3}));
}

TEST_P(Writes, LeaveViewsOfTheTarget) {
  Array target = make(original, {2, 2});
  const Array row = slice(target, {only(1), af_span});
  const Array flat = call(af_flat, target);
  write_and_check(target);
  EXPECT_EQ(values(row), (Values{1, 2}));
  EXPECT_EQ(values(flat), original);
}

TEST_P(Writes, ToAViewLeaveItsParent) {
  const Values outer = {0, 2, 2, 0, 1, 1};
  const Array parent = make(outer, {3, 2});
  Array view = slice(parent, {seq(1, 2), seq(1, 0, -1)});
  write_and_check(view);
  EXPECT_EQ(values(parent), outer);
}

TEST_P(Writes, ToATiledArrayChangeOneCopyOfEachElement) {
  Array tiled = call(af_tile, make({1, 2}, {1, 2}), 2, 1, 1, 1);
  write_and_check(tiled);
}

TEST_P(Writes, ToAnExpressionLeaveThoseBuiltOnIt) {
  Array target = range({2, 2}, 1) + 1;
  const Array doubled = target * 2;
  write_and_check(target);
  EXPECT_EQ(values(doubled), (Values{2, 2, 4, 4}));
}

TEST_P(Writes, LeaveAnAssignmentThatReadsTheTarget) {
  Array target = make(original, {2, 2});
  const Array wider = assigned(evaluated(constant(0, {2, 3})), {af_span, seq(1, 2)}, target);
  write_and_check(target);
  EXPECT_EQ(values(wider), (Values{0, 0, 1, 1, 2, 2}));
}

TEST(Assignment, ToAViewKeepsTheViewsOtherElements) {
  const Array parent = evaluated(range({5, 5}));
  Array view = slice(parent, {seq(0, 3), af_span});
  view = assigned(view, {only(0), only(0)}, constant(1234, 1));
  EXPECT_EQ(values(slice(view, {af_span, seq(0, 1)})), (Values{1234, 1, 2, 3, 0, 1, 2, 3}));
  EXPECT_EQ(values(parent), values(range({5, 5})));
}

TEST(Assignment, AcceptsTrailingAxesOfLengthOne) {
  Array flags = constant(1, 6, b8);
  assign(flags, {seq(2, 3), af_span}, column({0, 0}, b8));
  EXPECT_EQ(values(flags), (Values{1, 1, 0, 0, 1, 1}));
}

TEST(Assignment, LeavesTheOldHandleWhicheverIsReadFirst) {
  for (const bool old_first : {true, false}) {
    const Array old = column({1, 2, 3});
    const Array one = assigned(old, {only(0)}, constant(8, 1));
    const Array other = assigned(old, {only(2)}, constant(9, 1));
    check(af_eval(old_first ? old : one));
    EXPECT_EQ(values(other), (Values{1, 2, 9}));
    EXPECT_EQ(values(one), (Values{8, 2, 3}));
    EXPECT_EQ(values(old), (Values{1, 2, 3}));
  }
}

TEST(Assignment, ReadsAnOverlappingSourceBeforeWriting) {
  constexpr dim_t kLength = 300001;
  const std::pair<af_seq, af_seq> overlaps[] = {{seq(1, -1), seq(0, -2)},
                                                {seq(0, -2), seq(1, -1)},
                                                {af_span, seq(-1, 0, -1)},
                                                {seq(0, -1, 2), seq(0, kLength / 2)}};
  for (const auto& [to, from] : overlaps) {
    Array array = evaluated(range(kLength));
    const Values expected = values(slice(range(kLength), {from}) * 2);
    array = assigned(array, {to}, slice(array, {from}) * 2);
    EXPECT_EQ(values(slice(array, {to})), expected) << "from " << from.begin << " by " << from.step;
  }
}

TEST(Assignment, KeepsTheLastOfRepeatedIndices) {
  constexpr dim_t kCount = 300000;
  const Array positions = call(af_mod, range(kCount, 0, s32), constant(3, kCount, s32), false);
  af_index_t indexer{};
  check(af_set_array_indexer(&indexer, positions, 0));
  const Array result = call(af_assign_gen, constant(-1, 4), 1, &indexer, range(kCount));
  EXPECT_EQ(values(result), (Values{kCount - 3, kCount - 2, kCount - 1, -1}));
}

TEST(Sharing, ARawPointerDoesNotChangeExpressionsFormedBeforeIt) {
  const float seven = 7;
  const Array array = column({1, 2});
  const Array sum = array + 1;
  copy_bytes(query(af_get_raw_ptr, array), &seven, sizeof seven);
  check(af_unlock_array(array));
  EXPECT_EQ(values(array), (Values{7, 2}));
  EXPECT_EQ(values(sum), (Values{2, 3}));
}

TEST(RandomArray, HoldsTheSameDrawsHoweverItIsRead) {
  check(af_set_seed(3));
  const Values expected = values(randu(1000));
  check(af_set_seed(3));
  const Array draws = randu(1000);
  check(af_set_seed(4));
  EXPECT_EQ(values(slice(draws, {seq(501, 502)})), (Values{expected[501], expected[502]}));
  EXPECT_EQ(call_number(af_count_all, draws - draws), 0);
  EXPECT_EQ(values(draws), expected);
  EXPECT_NE(values(randu(1000)), expected);
}

}  // namespace
}  // namespace jfire::test
