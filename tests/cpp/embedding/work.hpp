// A piece of work that embedding tests run in unusual places.
#pragma once

#include <gtest/gtest.h>

#include "../support/array.hpp"

namespace jfire::test {

/// Large enough to run on several threads.
inline constexpr dim_t kWorkLength = 1 << 19;

/// Evaluates, assigns and reduces, and checks the answer, which depends on `offset`.
inline testing::AssertionResult computes_correctly(double offset = 0) {
  try {
    Array array = evaluated(range(kWorkLength, 0, f64) * 2 + (1 + offset));
    array = assigned(array, {only(0)}, constant(offset, 1, f64));
    const double sum = call_number(af_sum_all, array);
    const double expected = kWorkLength * (kWorkLength + offset) - 1;
    if (sum == expected) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the sum is " << sum << ", not " << expected;
  } catch (const Failure& failure) {
    return testing::AssertionFailure() << failure.what();
  }
}

}  // namespace jfire::test
