// The engine knows memory by its address, which a cl_mem lacks. So each gets a range of addresses that no processor
// can follow.
#pragma once

#include "core/scalars.hpp"
#include "interop/opencl/loader.hpp"

namespace jfire::opencl {

/// A place in a buffer.
struct Location {
  cl_mem memory;
  Index offset, size;  ///< In bytes.
};

bool is_address(const void* pointer);
Location locate(const void* address);
/// The first address that a buffer was given; null if it has none.
char* find_address(cl_mem memory);

/// The address of a buffer's first byte. It holds one of the buffer's references until it is given up.
char* take_address(cl_mem memory, Index size);
void give_up_address(const void* address) noexcept;

}  // namespace jfire::opencl
