// Bad axes, counts and keys give an error that names the cause, and change nothing.
#include <jfire.h>

#include "../support/refusal.hpp"

namespace jfire::test {
namespace {

using BadInput = Refusal;

TEST_F(BadInput, AxesOutOfRange) {
  EXPECT_REFUSED(AF_ERR_ARG, af_imin(&out, &second_out, matrix, 4), "4");
  EXPECT_REFUSED(AF_ERR_ARG, af_accum(&out, matrix, -3), "-3");
  EXPECT_REFUSED(AF_ERR_ARG, af_diff1(&out, matrix, 5), "5");
  EXPECT_REFUSED(AF_ERR_ARG, af_sort(&out, matrix, 6, true), "6");
  EXPECT_REFUSED(AF_ERR_ARG, af_topk(&out, &second_out, matrix, 2, 8, AF_TOPK_MAX), "8");
  EXPECT_REFUSED(AF_ERR_ARG, af_median(&out, matrix, 9), "9");
  EXPECT_REFUSED(AF_ERR_ARG, af_mean(&out, matrix, dim_t{1} << 32), "4294967296");
}

TEST_F(BadInput, CountsOutOfRange) {
  const double levels[] = {0.5, 1.25};
  EXPECT_REFUSED(AF_ERR_ARG, af_topk(&out, &second_out, matrix, 19, 0, AF_TOPK_MAX), "19", "17");
  EXPECT_REFUSED(AF_ERR_ARG, af_topk(&out, &second_out, matrix, -5, 0, AF_TOPK_MAX), "-5");
  EXPECT_REFUSED(AF_ERR_ARG, af_histogram(&out, matrix, 0, 0, 1), "bins");
  EXPECT_REFUSED(AF_ERR_ARG, jf_quantile(&out, matrix, 2, levels, 0), "1.25");
}

TEST_F(BadInput, KeysAndWeightsOfAnotherLength) {
  EXPECT_REFUSED(AF_ERR_ARG, af_sum_by_key(&out, &second_out, keys, matrix, 0), "13", "17");
  EXPECT_REFUSED(AF_ERR_ARG, af_scan_by_key(&out, keys, matrix, 0, AF_BINARY_ADD, true), "13", "17");
  EXPECT_REFUSED(AF_ERR_SIZE, af_sort_by_key(&out, &second_out, taller, matrix, 0, true), "23", "17");
  EXPECT_REFUSED(AF_ERR_ARG, af_max_ragged(&out, &second_out, matrix, constant(1, 13, u32), 0), "13", "17");
  EXPECT_REFUSED(AF_ERR_ARG, af_mean_weighted(&out, matrix, taller, 0), "23", "17");
  EXPECT_REFUSED(AF_ERR_ARG, af_corrcoef(&number, &number, matrix, taller), "23", "17");
}

TEST_F(BadInput, ComplexNumbersHaveNoOrder) {
  EXPECT_REFUSED(AF_ERR_TYPE, af_sort(&out, complex, 0, true), "c32");
  EXPECT_REFUSED(AF_ERR_TYPE, af_median(&out, complex, 0), "c32");
}

TEST_F(BadInput, AScatterIndexOutOfRange) {
  EXPECT_REFUSED(AF_ERR_ARG, jf_scatter_add(&out, matrix, column({0, 17}, s32), constant(1, {2, 11}), 0), "17");
}

TEST_F(BadInput, OneOfTwoOutputsIsNull) {
  EXPECT_REFUSED(AF_ERR_ARG, af_imax(&out, nullptr, matrix, 0), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_sort_index(&out, nullptr, matrix, 0, true), "null");
  EXPECT_REFUSED(AF_ERR_ARG, af_sort_by_key(nullptr, &out, matrix, matrix, 0, true), "null");
}

}  // namespace
}  // namespace jfire::test
