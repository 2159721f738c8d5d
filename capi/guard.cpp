#include "capi/guard.hpp"

#include <cstdio>
#include <cstdlib>

namespace jfire::capi {
namespace {

thread_local char last_error[1024];

}  // namespace

af_err record_error(const char* function) noexcept {
  const auto record = [&](af_err code, const char* message) {
    std::snprintf(last_error, sizeof last_error, "%s: %s", function, message);
    return code;
  };
  try {
    throw;
  } catch (const Error& error) {
    return record(error.code, error.what());
  } catch (const std::bad_alloc&) {
    return record(AF_ERR_NO_MEM, "out of host memory");
  } catch (const std::exception& error) {
    return record(AF_ERR_RUNTIME, error.what());
  } catch (...) {
    return record(AF_ERR_UNKNOWN, "an exception of unknown type");
  }
}

Type checked_type(const af_dtype& type) {
  const int number = number_of(type);
  require(number >= 0 && number < kTypeCount, AF_ERR_TYPE, number, " is not an element type");
  return type;
}

void check_source(const af_source& source) {
  const int number = number_of(source);
  require(number == afHost || number == afDevice, AF_ERR_ARG, "the source is ", number, ", not afHost or afDevice");
}

int checked_axis(dim_t axis) {
  require(axis >= 0 && axis < kRank, AF_ERR_ARG, "dim is ", axis, ", not an axis from 0 to 3");
  return static_cast<int>(axis);
}

Shape shape_from(unsigned ndims, const dim_t* dims) {
  if (ndims == 0) return column(0);
  require(ndims <= kRank, AF_ERR_ARG, "ndims is ", ndims, ", but arrays have at most 4 axes");
  NON_NULL(dims);
  Shape shape = column(1);
  for (unsigned a = 0; a < ndims; ++a) shape.extents[a] = dims[a];
  return checked(shape);
}

char* host_string(std::string_view text) {
  char* copy = strndup(text.data(), text.size());
  if (!copy) throw std::bad_alloc();
  return copy;
}

}  // namespace jfire::capi

void af_get_last_error(char** msg, dim_t* len) {
  using jfire::capi::last_error;
  if (len) *len = static_cast<dim_t>(strlen(last_error));
  if (!msg) return;
  *msg = strdup(last_error);
  last_error[0] = 0;
}

af_err jf_set_last_error(const char* message) try {
  using jfire::capi::last_error;
  std::snprintf(last_error, sizeof last_error, "%s", NON_NULL(message));
  return AF_SUCCESS;
} catch (...) {
  return jfire::capi::record_error("jf_set_last_error");
}

const char* af_err_to_string(af_err err) {
  switch (err) {
    // clang-format off
    case AF_SUCCESS: return "Success";
    case AF_ERR_NO_MEM: return "Device out of memory";
    case AF_ERR_DRIVER: return "Driver not available or incompatible";
    case AF_ERR_RUNTIME: return "Runtime error ";
    case AF_ERR_INVALID_ARRAY: return "Invalid array";
    case AF_ERR_ARG: return "Invalid input argument";
    case AF_ERR_SIZE: return "Invalid input size";
    case AF_ERR_TYPE: return "Function does not support this data type";
    case AF_ERR_DIFF_TYPE: return "Input types are not the same";
    case AF_ERR_BATCH: return "Invalid batch configuration";
    case AF_ERR_DEVICE: return "No such device, or the array is on another";
    case AF_ERR_NOT_SUPPORTED: return "Function not supported";
    case AF_ERR_NOT_CONFIGURED: return "Function not configured to build";
    case AF_ERR_NONFREE: return "Function left out for its licence";
    case AF_ERR_NO_DBL: return "The device has no double precision";
    case AF_ERR_NO_GFX: return "Graphics are not available";
    case AF_ERR_NO_HALF: return "The device has no half precision";
    case AF_ERR_LOAD_LIB: return "The back end could not be loaded";
    case AF_ERR_LOAD_SYM: return "The back end lacks this function";
    case AF_ERR_ARR_BKND_MISMATCH: return "The array belongs to another back end";
    case AF_ERR_INTERNAL: return "Internal error";
    default: return "Unknown error";
      // clang-format on
  }
}
