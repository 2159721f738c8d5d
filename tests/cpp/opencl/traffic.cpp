// What stays on the device.
#include "fixture.hpp"

namespace jfire::test {
namespace {

af::array stored(af::array array) { return array.eval(), array; }

TEST(OpenCLTraffic, AChainOverViewsIsOneKernel) {
  const af::array x = stored(af::range(af::dim4(1024, 512)));
  af::array y;
  const Layer used =
      traffic_of([&] { y = stored(af::sqrt(af::flip(x, 0) * af::shift(x, 1) + 0 * af::randu(x.dims()))); });
  EXPECT_EQ(used.launches, 1);
  EXPECT_EQ(used.bytes_moved, 0U);
  EXPECT_EQ(y(3, 7).scalar<float>(), std::sqrt(1020.0F * 2));
}

TEST(OpenCLTraffic, AReductionReadsBackItsResultAlone) {
  const af::array x = stored(af::range(kMany));
  double sum = 0;
  const Layer used = traffic_of([&] { sum = af::sum<double>(x + 1); });
  EXPECT_EQ(sum, kMany * (kMany + 1.0) / 2);
  EXPECT_EQ(used.bytes_moved, sizeof sum);
}

TEST(OpenCLTraffic, ASmallProgramIsCompiledOnceItIsHot) {
  af::array x = stored(af::constant(0, 5, s16));
  const auto step = [&] { x = stored(x ^ (x + af::constant(1, 5, s16))); };
  EXPECT_EQ(traffic_of(step).launches, 0);
  for (int use = 0; use < 200; ++use) step();
  const Layer used = traffic_of(step);
  EXPECT_EQ(used.launches, 1);
  EXPECT_EQ(used.bytes_moved, 0U);
}

TEST(OpenCLTraffic, AKernelTakesMoreNumbersThanItsParametersHold) {
  const af::array x = stored(af::range(af::dim4(1100, 600), 0, s32));
  af::array sum = af::constant(0, 512, 512, s32);
  for (int k = 0; k < 45; ++k) sum += x(af::seq(k, k + 1022, 2), af::seq(512));
  EXPECT_EQ(traffic_of([&] { sum.eval(); }).launches, 1);
  EXPECT_TRUE(af::allTrue<bool>(sum == 90 * af::range(sum.dims(), 0, s32) + 44 * 45 / 2));
}

TEST(OpenCLTraffic, ASparseMatrixCrossesOnce) {
  const af::array a = af::sparse(af::randu(300, 300)), x = stored(af::randu(300));
  EXPECT_EQ(traffic_of([&] { af::matmul(a, x); }).bytes_moved, sizeof(float) * 2 * 300);
}

TEST(OpenCLTraffic, FactorizationsUpdateOnADeviceWithItsOwnMemory) {
  const af::array a = stored(af::randu(200, 200) + 200 * af::identity(200, 200));
  const auto factor = [&] { return af::inverse(a); };
  EXPECT_EQ(traffic_of([&] { af::matmul(a, a); }).bytes_moved, 0U);
  EXPECT_EQ(traffic_of(factor).launches, 0);
  layer().hides_shared_memory = true;
  EXPECT_GT(traffic_of(factor).launches, 10);
  EXPECT_LT(af::max<float>(af::abs(af::matmul(a, factor()) - af::identity(200, 200))), 1e-5);
  layer().hides_shared_memory = false;
}

TEST(OpenCLTraffic, ALaunchWithoutMemoryIsAnErrorThatChangesNothing) {
  const af::array x = af::range(kMany) + 1;
  layer().is_out_of_memory = true;
  EXPECT_EQ(error_of([&] { x.eval(); }), AF_ERR_NO_MEM);
  EXPECT_EQ(error_of([&] { af::sort(x); }), AF_ERR_NO_MEM);
  layer().is_out_of_memory = false;
  EXPECT_EQ(af::sum<double>(x), kMany * (kMany + 1.0) / 2);
}

}  // namespace
}  // namespace jfire::test
