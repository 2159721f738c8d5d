/// @file
/// The functions of <af/util.h>.
#pragma once

#include <af/cxx/array.hpp>

namespace af {

inline void print(const char* exp, const array& arr, int precision = 4) {
  jf::detail::check(af_print_array_gen(exp, arr.get(), precision));
}

/// The text that `print` shows, to be freed with freeHost.
inline void toString(char** output, const char* exp, const array& arr, int precision = 4, bool transpose = true) {
  jf::detail::check(af_array_to_string(output, exp, arr.get(), precision, transpose));
}
inline const char* toString(const char* exp, const array& arr, int precision = 4, bool transpose = true) {
  return jf::detail::ask(af_array_to_string, exp, arr, precision, transpose);
}

inline array exampleFunction(const array& in, af_someenum_t param) {
  return jf::detail::make(af_example_function, in, param);
}
inline size_t getSizeOf(dtype type) { return jf::detail::ask(af_get_size_of, type); }

}  // namespace af

/// af_print(expression) or af_print(expression, precision) prints an array under the text of its expression.
#define af_print(...) JF_THIRD(__VA_ARGS__, AF_PRINT2, AF_PRINT1, )(__VA_ARGS__)
#define JF_THIRD(first, second, third, ...) third
// Programs leave out the semicolon after af_print.
#define AF_PRINT1(exp) af::print(#exp, exp);
#define AF_PRINT2(exp, precision) af::print(#exp, exp, precision);
