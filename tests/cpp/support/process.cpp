#include "process.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <optional>

namespace jfire::test {
namespace {

/// Sets a variable, or removes it, and returns what it held.
std::optional<std::string> exchange_variable(const std::string& name, const std::optional<std::string>& value) {
  std::optional<std::string> previous;
  if (const char* text = std::getenv(name.c_str())) previous = text;
  if (value) {
    setenv(name.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name.c_str());
  }
  return previous;
}

/// GoogleTest prints nothing in the new process, so its failures go to standard error for the parent to show.
[[noreturn]] void run_and_exit(const std::function<void()>& body) {
  body();
  const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int part = 0; part < result.total_part_count(); ++part) std::cerr << result.GetTestPartResult(part);
  std::exit(result.Failed() ? EXIT_FAILURE : EXIT_SUCCESS);
}

}  // namespace

std::string output_of_new_process(const std::function<void()>& body, const Environment& environment) {
  std::map<std::string, std::optional<std::string>> previous;
  for (const auto& [name, value] : environment) previous[name] = exchange_variable(name, value);

  std::string output;
  const auto keep = [&output](const std::string& text) {
    output = text;
    return true;
  };
  testing::GTEST_FLAG(death_test_style) = "threadsafe";  // Executes the program again instead of only forking.
  EXPECT_EXIT(run_and_exit(body), testing::ExitedWithCode(EXIT_SUCCESS), testing::Truly(keep));

  for (const auto& [name, value] : previous) exchange_variable(name, value);
  return output;
}

void in_new_process(const std::function<void()>& body, const Environment& environment) {
  EXPECT_EQ(output_of_new_process(body, environment), "");
}

size_t process_status(const std::string& field) {
  std::ifstream status("/proc/self/status");
  for (std::string line; std::getline(status, line);) {
    if (line.rfind(field + ":", 0) == 0) return std::stoul(line.substr(field.size() + 1));
  }
  throw std::runtime_error("/proc/self/status has no " + field);
}

}  // namespace jfire::test
