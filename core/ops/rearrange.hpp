// Operations that only move elements. All but joins and zero padding are views.
#pragma once

#include <vector>

#include "core/expr/views.hpp"

namespace jfire {

Array reorder(const Array& a, const std::array<int, kRank>& order);
Array transpose(const Array& a);
Array flip(const Array& a, int axis);
Array tile(const Array& a, const Shape& repeats);
/// Element i of each axis moves to (i + distance) mod extent.
Array shift(const Array& a, const Shape& distances);
/// In the promoted type. Empty parts are left out.
Array join(const std::vector<Array>& parts, int axis);
Array pad(const Array& a, const Shape& before, const Shape& after, af_border_type border);

}  // namespace jfire
