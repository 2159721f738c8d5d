// The caller's arrays, and boxes inside them.
#pragma once

#include "interop/mpi/call.hpp"

namespace jfire::mpi {

/// The type's name, such as "f32". Refuses a number that is no type.
const char* type_name(af_dtype type);

/// Shapes print as in libjfire's messages.
std::string text_of(const af::dim4& dims);

/// The type and shape of an array, as plain data for a message.
struct Form {
  af::dim4 shape() const { return af::dim4(4, dims); }
  dim_t width() const { return static_cast<dim_t>(ask(af_get_size_of, type)); }
  dim_t bytes() const { return shape().elements() * width(); }

  dim_t dims[4];
  af_dtype type;
};

Form form_of(const af::dim4& dims, af_dtype type);
inline Form form_of(const af::array& array) { return form_of(array.dims(), array.type()); }

/// Another handle for a dense array of the active back end.
af::array dense(af_array handle, const char* name);
#define DENSE(handle) ::jfire::mpi::dense(handle, #handle)

/// The present values: a copy, if the caller can write to the array's memory.
inline af::array present_values(const af::array& array) { return array.isLocked() ? array.copy() : array; }

struct Box {
  dim_t elements() const { return dims.elements(); }

  af::dim4 begin, dims;
};

/// A view of a box, which may be empty.
af::array part_of(const af::array& array, const Box& box);

/// Assigns to a box of the array behind the handle, in place. The write is pending until the array is next used.
void assign(af_array target, const Box& box, const af::array& values);

}  // namespace jfire::mpi
