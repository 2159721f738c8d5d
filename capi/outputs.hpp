// Outputs that the caller has allocated. Writing to a slice also changes the array that it was cut from.
#pragma once

#include "capi/handles.hpp"
#include "core/ops/index.hpp"

namespace jfire::capi {

/// A handle for what was selected from `parent`, seen as having that shape. It does not keep the parent alive.
af_array make_selection_handle(const Array& selected, af_array parent, const Shape& shape, const Selection& selection);

/// Refuses an output of another type or shape, and carries out the writes that it waits for.
void check_output(af_array handle, Type type, const Shape& shape);

/// Whether a kernel that reads `inputs` may write straight to the output's memory, because nothing but the output and
/// its parent would see that.
bool is_writable(af_array handle, std::initializer_list<Array> inputs);

/// Gives the output these values. No pending expression and no other handle but its parent sees them.
void write_output(af_array handle, const Array& values);

}  // namespace jfire::capi
