// Failures inside the library are exceptions that carry the code for the C caller.
#pragma once

#include <af/defines.h>

#include <sstream>
#include <stdexcept>
#include <string>

namespace jfire {

struct Error : std::runtime_error {
  Error(af_err code, const std::string& message) : std::runtime_error(message), code(code) {}
  af_err code;
};

/// Throws an Error whose message is the parts, printed one after another.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(af_err code, Parts... parts) {
  std::ostringstream message;
  (message << ... << parts);
  throw Error(code, message.str());
}

template <class... Parts>
void require(bool condition, af_err code, const Parts&... parts) {
  if (!condition) fail(code, parts...);
}

}  // namespace jfire
