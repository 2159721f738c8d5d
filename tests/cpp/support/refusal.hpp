// Checks a call that the library has to refuse.
#pragma once

#include <gtest/gtest.h>

#include <functional>

#include "array.hpp"

/// Expects `call` to fail with `code`, and its message to hold the function's name and each of the further words.
#define EXPECT_REFUSED(code, call, ...) EXPECT_TRUE(is_refused(code, #call, [&] { return (call); }, {__VA_ARGS__}))

namespace jfire::test {

/// Arguments for bad calls. The extents are distinct primes, so that a message can be searched for them.
class Refusal : public testing::Test {
 protected:
  /// Also checks that the call left the outputs, the inputs and the pool as they were.
  testing::AssertionResult is_refused(af_err code, const std::string& source, const std::function<af_err()>& attempt,
                                      std::vector<std::string> words);

  Array matrix = evaluated(range({17, 11}));
  Array taller = evaluated(range({23, 11}));
  Array keys = evaluated(range(13, 0, s32));
  Array complex = evaluated(constant(1, {17, 11}, c32));
  Array mask = evaluated(constant(1, {17, 11}, b8));

  af_array out = this;
  af_array second_out = this;
  double number = kUnwritten;

 private:
  static constexpr double kUnwritten = -12345;

  std::vector<std::vector<char>> inputs() const;
};

}  // namespace jfire::test
