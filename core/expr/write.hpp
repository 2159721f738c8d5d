// Assignment with value semantics, at the cost of the region written.
//
// Clients assign into a new handle and release the old one just after. So a write waits until its result is used: by
// then nothing else may need the target, whose buffer can take the new values in place.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// The target with `value`, broadcast to `extents`, written through `region`: a layout of the target as if it were
/// contiguous. The result is pending until it is settled, and only `reshape` takes it before. Shared memory is
/// written at once.
Array make_write(const Array& target, const Layout& region, const Shape& extents, const Array& value);

/// Carries out a pending write. Does nothing to other arrays.
void settle(const Array& array);

inline Array settled(Array array) {
  settle(array);
  return array;
}

}  // namespace jfire
