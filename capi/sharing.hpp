// Memory that is borrowed from the caller, or lent to it.
#pragma once

#include "capi/handles.hpp"

namespace jfire::capi {

/// The back end for the caller's memory of that kind. Host memory suits the active one, if that is on the host.
Backend& owner_of(const af_backend& where);

/// A handle for the caller's memory. Only if that succeeds is `release` ever called.
af_array borrow_handle(Backend& owner, void* data, Type type, const Shape& shape, const Shape& strides, bool read_only,
                       jf_release release, void* context);

/// Keeps an array's elements where they are, and tells the library that the caller can see them.
class Loan {
 public:
  /// Makes the array's back end the active one.
  Loan(af_array handle, bool read_only);
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;
  ~Loan();

  void* data = nullptr;
  Shape strides;

 private:
  BufferRef buffer_;
  int* count_ = nullptr;
};

}  // namespace jfire::capi
