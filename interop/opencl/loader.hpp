// OpenCL's loader and CLBlast are opened on first use, so that the library works on machines without them.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <memory>
#include <string>

namespace jfire::opencl {

constexpr const char* kLoader = "libOpenCL.so.1";

/// False on a machine without the loader.
bool open_loader();
/// Whether this process was forked after that, and so lacks the drivers' threads.
bool lacks_drivers();

void* find_function(const char* library, const char* name);

/// A function of a library, with the type that its header declares.
#define JFIRE_IMPORT(library, name)                                                                  \
  ([] {                                                                                              \
    static const auto function = reinterpret_cast<decltype(&(name))>(find_function(library, #name)); \
    return function;                                                                                 \
  }())
#define CL(name) JFIRE_IMPORT(::jfire::opencl::kLoader, cl##name)

/// Takes the statuses of OpenCL and of CLBlast.
void check(int status, const char* what);

/// The object from a function whose last parameter receives its status.
template <class Function, class... Arguments>
auto create(const char* what, Function function, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto object = function(arguments..., &status);
  check(status, what);
  return object;
}

/// A value from one of the clGet...Info functions.
template <class T, class Function, class... Arguments>
T ask(Function function, Arguments... arguments) {
  constexpr const char* kWhat = "asking OpenCL for a property";
  T value{};
  if constexpr (std::is_same_v<T, std::string>) {
    std::size_t size = 0;
    check(function(arguments..., 0, nullptr, &size), kWhat);
    value.resize(size);
    check(function(arguments..., size, value.data(), nullptr), kWhat);
    return value.c_str();
  } else {
    check(function(arguments..., sizeof(T), &value, nullptr), kWhat);  // NOLINT(bugprone-sizeof-expression)
    return value;
  }
}

struct Release {
  void operator()(cl_context object) const { CL(ReleaseContext)(object); }
  void operator()(cl_command_queue object) const { CL(ReleaseCommandQueue)(object); }
  void operator()(cl_mem object) const { CL(ReleaseMemObject)(object); }
  void operator()(cl_program object) const { CL(ReleaseProgram)(object); }
  void operator()(cl_kernel object) const { CL(ReleaseKernel)(object); }
  void operator()(cl_event object) const { CL(ReleaseEvent)(object); }
};

template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

}  // namespace jfire::opencl
