#include "interop/mpi/checkpoint/hdf5.hpp"

#include <algorithm>
#include <array>

namespace jfire::mpi::hdf5 {
namespace {

std::mutex in_use;

Id complex_of(hid_t part) {
  const size_t width = H5Tget_size(part);
  Id type(H5Tcreate(H5T_COMPOUND, 2 * width));
  checked(H5Tinsert(type, "r", 0, part));
  checked(H5Tinsert(type, "i", width, part));
  return type;
}

Id boolean() {
  Id type(H5Tenum_create(H5T_NATIVE_INT8));
  const std::int8_t no = 0, yes = 1;
  checked(H5Tenum_insert(type, "FALSE", &no));
  checked(H5Tenum_insert(type, "TRUE", &yes));
  return type;
}

Id half() {
  Id type(H5Tcopy(H5T_NATIVE_FLOAT));
  checked(H5Tset_fields(type, 15, 10, 5, 0, 10));
  checked(H5Tset_size(type, 2));
  checked(H5Tset_ebias(type, 15));
  return type;
}

af_dtype stored_type(hid_t dataset) {
  const Id stored(H5Dget_type(dataset));
  for (const af_dtype type : {f32, c32, f64, c64, b8, s32, u32, u8, s64, u64, s16, u16, f16, s8}) {
    if (checked(H5Tequal(stored, type_of(type)))) return type;
  }
  fail(AF_ERR_TYPE, "its elements are of no array type in this machine's byte order");
}

std::array<hsize_t, 4> reversed(const af::dim4& numbers, int axes) {
  std::array<hsize_t, 4> result{};
  std::reverse_copy(numbers.get(), numbers.get() + axes, result.begin());
  return result;
}

Id selection_of(hid_t dataset, const Box& box) {
  Id space(H5Dget_space(dataset));
  if (const int axes = checked(H5Sget_simple_extent_ndims(space))) {
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, reversed(box.begin, axes).data(), nullptr,
                                reversed(box.dims, axes).data(), nullptr));
  }
  return space;
}

}  // namespace

Session::Session() : lock_(in_use, std::try_to_lock) {
  require(lock_.owns_lock(), AF_ERR_RUNTIME, "another thread of this process is using a checkpoint");
  checked(H5Eget_auto2(H5E_DEFAULT, &printer_, &printer_data_));
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

Session::~Session() { H5Eset_auto2(H5E_DEFAULT, printer_, printer_data_); }

void fail_with_reason() {
  const char* reason = nullptr;
  const auto keep_first = [](unsigned depth, const H5E_error2_t* error, void* out) -> herr_t {
    if (depth == 0) *static_cast<const char**>(out) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, static_cast<void*>(&reason));
  fail(AF_ERR_RUNTIME, "HDF5 reports: ", reason ? reason : "a failure");
}

Id type_of(af_dtype type) {
  switch (type) {
    case f32:
      return Id(H5Tcopy(H5T_NATIVE_FLOAT));
    case f64:
      return Id(H5Tcopy(H5T_NATIVE_DOUBLE));
    case s8:
      return Id(H5Tcopy(H5T_NATIVE_INT8));
    case u8:
      return Id(H5Tcopy(H5T_NATIVE_UINT8));
    case s16:
      return Id(H5Tcopy(H5T_NATIVE_INT16));
    case u16:
      return Id(H5Tcopy(H5T_NATIVE_UINT16));
    case s32:
      return Id(H5Tcopy(H5T_NATIVE_INT32));
    case u32:
      return Id(H5Tcopy(H5T_NATIVE_UINT32));
    case s64:
      return Id(H5Tcopy(H5T_NATIVE_INT64));
    case u64:
      return Id(H5Tcopy(H5T_NATIVE_UINT64));
    case c32:
      return complex_of(H5T_NATIVE_FLOAT);
    case c64:
      return complex_of(H5T_NATIVE_DOUBLE);
    case b8:
      return boolean();
    case f16:
      return half();
  }
  fail(AF_ERR_TYPE, "there is no type ", type);
}

Id space_of(const af::dim4& dims) {
  int axes = 4;
  while (axes > 1 && dims[axes - 1] == 1) --axes;
  return Id(H5Screate_simple(axes, reversed(dims, axes).data(), nullptr));
}

Form stored_form(hid_t dataset) {
  const Id space(H5Dget_space(dataset));
  require(H5Sget_simple_extent_type(space) != H5S_NULL, AF_ERR_SIZE, "it has no shape");
  const int axes = checked(H5Sget_simple_extent_ndims(space));
  require(axes <= 4, AF_ERR_SIZE, "it has ", axes, " axes, and arrays have at most 4");
  hsize_t extents[4];
  checked(H5Sget_simple_extent_dims(space, extents, nullptr));
  Form form{{1, 1, 1, 1}, stored_type(dataset)};
  std::reverse_copy(extents, extents + axes, form.dims);
  return form;
}

void write_box(hid_t dataset, const Box& box, af_dtype type, const void* data) {
  checked(H5Dwrite(dataset, type_of(type), space_of(box.dims), selection_of(dataset, box), H5P_DEFAULT, data));
}

void read_box(hid_t dataset, const Box& box, af_dtype type, void* data) {
  checked(H5Dread(dataset, type_of(type), space_of(box.dims), selection_of(dataset, box), H5P_DEFAULT, data));
}

}  // namespace jfire::mpi::hdf5
