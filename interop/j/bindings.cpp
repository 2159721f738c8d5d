// Writes the J script that declares each constant and function of the public headers. core/library.ijs reads it.
//
// usage: bindings FILE
#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

#include "headers.inc"

namespace {

/// A type of J's `cd`, and the role that core/library.ijs gives it.
struct Binding {
  std::string type;
  char role;
};

/// The letter of a value, or none for what `cd` can only pass as raw memory.
template <class T>
std::string letter() {
  if constexpr (std::is_same_v<T, double> || std::is_same_v<T, af_seq>) return "d";
  if constexpr (std::is_same_v<T, float>) return "f";
  if constexpr (std::is_same_v<T, char>) return "c";
  if constexpr (std::is_pointer_v<T>) return "x";
  if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) return sizeof(T) == 8 ? "x" : sizeof(T) == 4 ? "i" : "";
  return "";
}

template <class T>
Binding pointer_to(bool is_array) {
  using Plain = std::remove_const_t<T>;
  if (std::is_const_v<T>) return {"&" + letter<Plain>(), std::is_same_v<Plain, char> ? 't' : 'p'};
  if (!std::is_scalar_v<T> || std::is_same_v<T, char>) return {"*" + letter<Plain>(), 'B'};
  if (std::is_same_v<T, char*>) return {"*x", 'T'};
  // An unsigned output fills the low bytes of a zero, which keeps it from turning negative.
  return {"*" + (std::is_unsigned_v<T> ? "x" : letter<Plain>()), is_array ? 'A' : 'N'};
}

/// Handles are pointers to the compiler, so only the declaration's text tells them from memory.
template <class T>
Binding parameter(const std::string& text) {
  const bool is_array = text.find("af_array") != std::string::npos;
  if constexpr (std::is_pointer_v<T>) {
    if (text.find('*') != std::string::npos) return pointer_to<std::remove_pointer_t<T>>(is_array);
  }
  const std::string type = std::is_same_v<T, bool> ? "i" : letter<T>();
  return {type, is_array ? 'a' : type == "i" ? 'i' : 'n'};
}

template <class T>
Binding result() {
  if (std::is_void_v<T>) return {"n", '-'};
  return {letter<T>(), std::is_same_v<T, af_err> ? 'e' : std::is_same_v<T, const char*> ? 'S' : 'N'};
}

std::string next_parameter(std::istream& list) {
  std::string text;
  std::getline(list, text, ',');
  return text;
}

void write(std::ostream& out, const char* name, const std::vector<Binding>& bindings) {
  std::string types, roles;
  for (const auto& [type, role] : bindings) {
    types += " " + type;
    roles += role;
  }
  out << "'" << name << "' declare '" << types << "';'" << roles << "'\n";
}

/// The third argument is there for its type. `cd` cannot pass or return a structure by value.
template <class Result, class... Parameters>
void declare(std::ostream& out, const char* name, Result (*)(Parameters...), const char* parameters) {
  if constexpr (!(std::is_class_v<Result> || ... || std::is_class_v<Parameters>)) {
    std::istringstream list(parameters);
    write(out, name, {result<Result>(), parameter<Parameters>(next_parameter(list))...});
  }
}

void define(std::ostream& out, const char* name, long long value) {
  std::string number = std::to_string(value);
  std::replace(number.begin(), number.end(), '-', '_');
  out << "'" << name << "' constant " << number << "\n";
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  std::ofstream out(arguments[1]);
  out << "NB. Generated from the C headers.\ncocurrent 'jfirecore'\n";
  out << "LIBRARY=: FOLDER,'../../../lib/" JFIRE_SONAME "'\n";
#define JFIRE_CONSTANT(name) define(out, #name, name);
#include "constants.inc"
#define JFIRE_FUNCTION(result, name, parameters, arguments) declare(out, #name, decltype(&(name)){}, #parameters);
#include "functions.inc"
  return out.flush() ? 0 : 1;
}
