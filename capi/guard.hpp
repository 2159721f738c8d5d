// What every C function goes through: the lock, the checks of plain arguments, and the step from exceptions to codes.
#pragma once

#include <arrayfire.h>
#include <jfire.h>

#include <string_view>
#include <vector>

#include "capi/staging.hpp"
#include "core/error.hpp"
#include "core/runtime.hpp"
#include "core/shape.hpp"
#include "core/types.hpp"
#include "core/views/buffer.hpp"

namespace jfire::capi {

/// Keeps the current exception's message for this thread, and returns its code.
af_err record_error(const char* function) noexcept;

/// The device that this thread has chosen.
Backend& chosen_backend();
void choose(Backend& device);

/// Those of the active back end.
std::vector<Backend*> devices();
Backend& device_of(int number);

template <class Body>
af_err guard(const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    const CallLock lock;
    active_backend = &chosen_backend();
    try {
      body();
    } catch (const HostOnly&) {
      run_staged(body);
    }
    return AF_SUCCESS;
  } catch (...) {
    return record_error(function);
  }
}

template <class T>
T* non_null(T* pointer, const char* name) {
  require(pointer != nullptr, AF_ERR_ARG, name, " is null");
  return pointer;
}
#define NON_NULL(pointer) ::jfire::capi::non_null(pointer, #pointer)

/// Stores the body's value in an output, if all goes well.
template <class T, class Body>
af_err answer(T* out, const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  return guard(
      [&] {
        non_null(out, "the output");
        *out = static_cast<T>(body());
      },
      function);
}

/// The number in an enum argument, which C lets be any.
template <class Enum>
int number_of(const Enum& value) {
  int number = 0;
  memcpy(&number, &value, sizeof number);
  return number;
}

Type checked_type(const af_dtype& type);
void check_source(const af_source& source);
int checked_axis(dim_t axis);
inline int axis_or_all(dim_t axis) { return axis == -1 ? kAllAxes : checked_axis(axis); }

/// With no axes, the shape of an empty array.
Shape shape_from(unsigned ndims, const dim_t* dims);

/// A copy that the caller frees with af_free_host.
char* host_string(std::string_view text);

}  // namespace jfire::capi
