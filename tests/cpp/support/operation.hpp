// Describes calls as functions of one array, so that properties.cpp can check what holds for all of them.
#pragma once

#include <functional>

#include "array.hpp"

/// A row of operations(): `form` is one of the adapters below, and the rest is the C function and its last arguments.
#define OPERATION(form, ...) \
  Operation { #__VA_ARGS__, form(__VA_ARGS__) }

namespace jfire::test {

using Results = std::vector<Array>;
using Body = std::function<Results(af_array)>;

struct Operation {
  std::string name;
  Body body;
};

/// The calls to check. Each test program defines its own list.
const std::vector<Operation>& operations();

/// For a function from one array to one array.
template <class Function, class... Rest>
Body unary(Function function, Rest... rest) {
  return [=](af_array in) { return Results{call(function, in, rest...)}; };
}

/// For a function from two arrays to one array; it gets the same array twice.
template <class Function, class... Rest>
Body binary(Function function, Rest... rest) {
  return [=](af_array in) { return Results{call(function, in, in, rest...)}; };
}

/// For a function from one array to two arrays.
template <class Function, class... Rest>
Body paired(Function function, Rest... rest) {
  return [=](af_array in) {
    const auto [first, second] = call_pair(function, in, rest...);
    return Results{first, second};
  };
}

/// For a function from one array to a host number.
template <class Function, class... Rest>
Body whole(Function function, Rest... rest) {
  return [=](af_array in) { return Results{column({call_number(function, in, rest...)}, f64)}; };
}

}  // namespace jfire::test
