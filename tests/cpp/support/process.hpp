// Runs part of a test in a new process, where the library has not started yet.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace jfire::test {

using Environment = std::map<std::string, std::string>;

/// Runs `body` in a new process that then exits normally, and returns what it wrote to standard error. The test fails
/// if an expectation fails there or the process ends badly.
///
/// The new process replays the test from its start, so the test must not use the library before this call.
std::string output_of_new_process(const std::function<void()>& body, const Environment& environment = {});

/// The same, for a process that has to stay silent.
void in_new_process(const std::function<void()>& body, const Environment& environment = {});

/// A number from /proc/self/status, such as "Threads" or "VmSize" (in KiB).
size_t process_status(const std::string& field);

}  // namespace jfire::test
