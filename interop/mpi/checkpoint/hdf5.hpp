// HDF5's handles, errors, types and axis order, in the library's terms.
#pragma once

#include <hdf5.h>

#include <utility>

#include "interop/mpi/arrays.hpp"

namespace jfire::mpi::hdf5 {

/// Sole use of HDF5, which meanwhile prints no errors. A second thread is refused: ranks that made their threads wait
/// in different orders would hang.
class Session {
 public:
  Session();
  Session(const Session&) = delete;
  ~Session();

 private:
  std::unique_lock<std::mutex> lock_;
  H5E_auto2_t printer_ = nullptr;
  void* printer_data_ = nullptr;
};

/// Throws HDF5's innermost reason.
[[noreturn]] void fail_with_reason();

template <class Result>
Result checked(Result result) {
  if (result < 0) fail_with_reason();
  return result;
}

/// Owns an identifier of any kind.
class Id {
 public:
  Id() = default;
  explicit Id(hid_t id) : id_(checked(id)) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, H5I_INVALID_HID)) {}
  Id& operator=(Id&& other) noexcept { return std::swap(id_, other.id_), *this; }
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }
  /// As the destructor, but reports a failure.
  void close() { checked(H5Idec_ref(std::exchange(id_, H5I_INVALID_HID))); }

 private:
  hid_t id_ = H5I_INVALID_HID;
};

/// The type as h5py spells it.
Id type_of(af_dtype type);

/// The axes in reverse, without trailing ones of length 1.
Id space_of(const af::dim4& dims);

Form stored_form(hid_t dataset);

/// Move a box of a dataset from or to contiguous host memory. No other rank takes part.
void write_box(hid_t dataset, const Box& box, af_dtype type, const void* data);
void read_box(hid_t dataset, const Box& box, af_dtype type, void* data);

}  // namespace jfire::mpi::hdf5
