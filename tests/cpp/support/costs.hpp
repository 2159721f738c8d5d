// Measures what some work launches and allocates.
#pragma once

#include <gtest/gtest.h>

#include "array.hpp"
#include "tool.hpp"

namespace jfire::test {

/// The base of tests that measure costs, which a build for GPUs reports only where it has a GPU to start Kokkos on.
class Measured : public testing::Test {
 protected:
  void SetUp() override {
    if (query(af_get_active_backend) == AF_BACKEND_OPENCL) GTEST_SKIP() << "Kokkos does not see the device";
#ifdef JFIRE_GPU
    if (!on_gpu()) GTEST_SKIP() << "Kokkos does not run";
#endif
  }
};

/// Runs `work` from an empty cache, so that every buffer it needs is a counted allocation.
template <class Work>
Costs costs_of(const Work& work) {
  check(af_sync(-1));
  check(af_device_gc());
  take_costs();
  work();
  check(af_sync(-1));
  Costs costs = take_costs();
  for (const std::string& label : costs.kernel_labels) EXPECT_EQ(label.rfind("jfire::", 0), 0U) << label;
  return costs;
}

}  // namespace jfire::test
