// The body of a drop-in library (libaf, libafcpu and so on): each public function jumps to its namesake in libjfire.
//
// The names are the same on both sides, so the dynamic linker cannot make this binding: it would find our own
// definition first. Each drop-in library has a private table instead, filled when it is loaded.
#define AF_DEFINE_CUDA_TYPES
#include <af/cuda.h>
#include <af/internal.h>
#include <arrayfire.h>
#include <dlfcn.h>
#include <jfire.h>
#ifdef JFIRE_OPENCL
#include <af/opencl.h>
#endif

extern "C" af_backend jfire_call_as(af_backend name);

namespace {

/// A library that is named after a back end starts each thread on it.
struct Name {
#ifdef JFIRE_BACKEND
  af_backend outer = jfire_call_as(JFIRE_BACKEND);
  ~Name() { jfire_call_as(outer); }
#endif
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declarators and parenthesised lists.
struct Table {
#define JFIRE_FUNCTION(result, name, parameters, arguments) result(*name) parameters;
#include "functions.inc"
#undef JFIRE_FUNCTION
} table;

__attribute__((constructor)) void fill_table() {
  void* library = dlopen(JFIRE_SONAME, RTLD_LAZY | RTLD_NOLOAD);  // Already loaded, as our dependency.
#define JFIRE_FUNCTION(result, name, parameters, arguments) \
  table.name = reinterpret_cast<decltype(table.name)>(dlsym(library, #name));
#include "functions.inc"
#undef JFIRE_FUNCTION
}

}  // namespace

#define JFIRE_FUNCTION(result, name, parameters, arguments) \
  result name parameters {                                  \
    [[maybe_unused]] const Name own;                        \
    return table.name arguments;                            \
  }
#include "functions.inc"
// NOLINTEND(bugprone-macro-parentheses)
