// Runs pending work, and decides when to keep its results.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// Turns the array into a load with plain strides, unless it is empty. Slices stay where they are.
const Array& evaluate(const Array& array);

/// Evaluates arrays together: those of one shape share a kernel and their common parts.
void evaluate(const Array* arrays, int count);

/// Moves the array's values to a contiguous buffer of its own.
void detach(const Array& array);

/// The values in a new contiguous buffer.
Array copy(const Array& array);

/// The values in contiguous memory, which is the array's own if possible.
Array contiguous(const Array& array);

/// Writes the values, broadcast to `shape`, through a mapping. They may load from the same buffer only the element
/// that is being written, or elements that are not written at all.
void store(const Array& value, const Shape& shape, const Buffer& buffer, const Mapping& mapping);

/// Writes the values to contiguous host memory.
void download(const Array& array, void* destination);

/// A copy of contiguous host memory.
Array upload(const void* data, Type type, const Shape& shape);

/// The values of one of the active back end's arrays, on another back end.
Array move_to(Backend& backend, const Array& array);

/// Makes the host the active back end for one step of a device's work.
class OnHost {
 public:
  Array fetch(const Array& array) const {
    const Visit visit(device_);
    return move_to(host_backend(), array);
  }
  Array send(const Array& array) const { return move_to(device_, array); }

 private:
  Backend& device_ = *active_backend;
  Visit visit_{host_backend()};
};

/// An array over the caller's memory on the active back end. Copy or consume it before returning to the caller.
Array borrow(const void* data, Type type, const Shape& shape);

/// The first element.
Scalar first_element(const Array& array);

template <class T>
T number(const Array& array) {
  return value_of<T>(array->type, first_element(array));
}

/// To be called before an array is broadcast to `shape`: stores it if computing it again and again would cost more.
void prepare_to_repeat(const Array& array, const Shape& shape);

/// A program that computes an array, or two of one shape, for a kernel to consume.
struct Plan : Program {
  explicit Plan(const Array& first, const Array& second = {});

 private:
  Array arrays_[2];
};

}  // namespace jfire
