// The way through the host, for calls that need code which their device lacks.
//
// A call that throws HostOnly has changed nothing, so `guard` runs it again on the host. Then its handles give copies
// of their arrays, and the arrays that it gives to handles are copied to the device.
#pragma once

#include <map>

#include "core/expr/array.hpp"
#include "core/runtime.hpp"

namespace jfire::capi {

struct Staging {
  Backend& device;
  std::map<af_array, Array> inputs;
};

/// Null unless the call that holds the library's lock is staged.
inline Staging* staging = nullptr;

void run_staged(FunctionRef<void()> body);

/// A dense or sparse array on another back end.
Array moved(Backend& backend, const Array& array);

/// Goes back to the caller's back end for a while.
class Unstaged {
 public:
  Unstaged() : visit_(staging ? staging->device : *active_backend), outer_(std::exchange(staging, nullptr)) {}
  Unstaged(const Unstaged&) = delete;
  ~Unstaged() { staging = outer_; }

  /// One of the call's results, there.
  Array operator()(const Array& array) const { return outer_ && array ? moved(outer_->device, array) : array; }

 private:
  Visit visit_;
  Staging* outer_;
};

}  // namespace jfire::capi
