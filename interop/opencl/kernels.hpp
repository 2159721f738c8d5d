// Compiles, keeps and launches the active device's kernels.
#pragma once

#include "interop/opencl/device.hpp"
#include "interop/opencl/source.hpp"

namespace jfire::opencl {

Entry& entry_of(const Pattern& pattern);

/// Compiles the entry's kernel if need be.
void launch(Entry& entry, const Pattern& pattern, const Form& form, const Job& job, const Arguments& arguments);

/// To be called after launching a kernel that may be new.
void finish_before_exit();

}  // namespace jfire::opencl
