// Memory that changes hands with the caller.
#pragma once

#include "core/expr/array.hpp"

namespace jfire::capi {

/// An array over the caller's device memory. Memory that is not locked passes to the array, which frees it.
Array adopt(void* data, Type type, const Shape& shape);

/// The values in the caller's memory, to be copied or consumed before the call returns.
Array borrow_from(af_source source, const void* data, Type type, const Shape& shape);

}  // namespace jfire::capi
