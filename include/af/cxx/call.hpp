/// @file
/// Calling a C function from C++.
#pragma once

#include <af/cxx/exception.hpp>

namespace af {
class array;
}

namespace jf {
namespace detail {

[[noreturn]] __attribute__((cold)) inline void throw_last_error(af_err code) {
  struct Message {
    char* text;
    ~Message() { af_free_host(text); }
  } message{nullptr};
  af_get_last_error(&message.text, nullptr);
  fail(code, message.text && *message.text ? message.text : af_err_to_string(code));
}

inline void check(af_err code) {
  if (code != AF_SUCCESS) throw_last_error(code);
}

/// An argument as C takes it.
inline af_array raw(const af::array& a);
template <class T>
const T& raw(const T& value) {
  return value;
}

/// What a C function stores in its first parameter, given the others.
template <class Result, class... Parameters, class... Arguments>
Result ask(af_err (*function)(Result*, Parameters...), const Arguments&... arguments) {
  Result result{};
  check(function(&result, detail::raw(arguments)...));
  return result;
}

}  // namespace detail
}  // namespace jf
