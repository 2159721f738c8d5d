// Memory that the caller can read and write behind the library's back.
//
// A load from it is a live view, and any value made from that is computed at once. While a thread is fusing, it has
// promised to leave such memory alone. Its expressions then stay pending over a snapshot: a second Buffer for the same
// bytes, which everything else takes for an ordinary one. A snapshot's readers move to copies only if they are still
// there when the library overwrites their elements, or when the promise ends.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// Calls nest.
void begin_fusion();
void end_fusion();
bool is_fusing();

/// The values that the array has now, which no later write changes. Null stays null.
Array as_value(Array array);

/// Computes an operation on shared memory, with its axes in the order that they have there.
void evaluate_like_operands(const Array& operation);

/// Whether two loads may have bytes in common, in whichever buffers.
bool overlap(const Node& a, const Node& b);

/// Whether pending work reads a snapshot of the load's memory.
bool is_awaited(const Node& load);

/// Writes the value now, through a region of the target as if that were contiguous.
void write_through(const Node& target, const Layout& region, const Shape& extents, const Array& value);

/// An array over the caller's memory on the active back end, with signed strides in elements. Its buffer is new, and
/// comes back even where the array is empty.
std::pair<Array, BufferRef> share(void* data, Type type, const Shape& shape, const Shape& strides, bool read_only);

}  // namespace jfire
