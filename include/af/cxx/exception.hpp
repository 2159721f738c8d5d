/// @file
/// What the C++ API throws.
#pragma once

#include <af/defines.h>

#include <cstdio>
#include <exception>
#include <ostream>

namespace af {

/// A failed call: the C API's code, and its message, which names the function and the cause.
class AFAPI exception : public std::exception {
 public:
  exception() : exception("unknown exception") {}
  exception(const char* msg, af_err err = AF_ERR_UNKNOWN) : code_(err) {
    std::snprintf(message_, sizeof message_, "%s", msg);
  }
  exception(const char* file, unsigned line, af_err err) : exception("failure", file, line, err) {}
  exception(const char* msg, const char* file, unsigned line, af_err err) : code_(err) {
    std::snprintf(message_, sizeof message_, "%s (error %d at %s:%u)", msg, static_cast<int>(err), file, line);
  }
  exception(const char* msg, const char* func, const char* file, unsigned line, af_err err) : code_(err) {
    std::snprintf(message_, sizeof message_, "%s: %s (error %d at %s:%u)", func, msg, static_cast<int>(err), file,
                  line);
  }

  af_err err() const noexcept { return code_; }
  const char* what() const noexcept override { return message_; }
  friend std::ostream& operator<<(std::ostream& stream, const exception& e) { return stream << e.what(); }

 private:
  char message_[1024];
  af_err code_;
};

}  // namespace af

// Not af::detail, which `using namespace af` would set against a program's own `detail`.
namespace jf {
namespace detail {

[[noreturn]] __attribute__((cold)) inline void fail(af_err code, const char* message) {
  throw af::exception(message, code);
}

inline void require(bool condition, af_err code, const char* message) {
  if (!condition) fail(code, message);
}

}  // namespace detail
}  // namespace jf
