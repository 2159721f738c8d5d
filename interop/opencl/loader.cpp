#include "interop/opencl/loader.hpp"

#include <dlfcn.h>
#include <pthread.h>

#include "core/error.hpp"

namespace jfire::opencl {

static bool forked = false;

bool open_loader() {
  pthread_atfork(nullptr, nullptr, [] { forked = true; });
  return dlopen(kLoader, RTLD_NOW) != nullptr;
}

bool lacks_drivers() { return forked; }

void* find_function(const char* library, const char* name) {
  void* const opened = dlopen(library, RTLD_NOW);
  if (!opened) fail(AF_ERR_LOAD_LIB, "OpenCL needs ", dlerror());
  void* const function = dlsym(opened, name);
  require(function != nullptr, AF_ERR_LOAD_SYM, library, " lacks ", name);
  return function;
}

void check(int status, const char* what) {
  const bool is_full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY;
  require(status == CL_SUCCESS, is_full ? AF_ERR_NO_MEM : AF_ERR_RUNTIME, what, is_full ? ": out of memory" : "",
          ": OpenCL's status is ", status);
}

}  // namespace jfire::opencl
