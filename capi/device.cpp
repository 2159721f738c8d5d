// What <af/device.h> and <af/util.h> tell about the library and the active back end's devices.
#include <cstdio>

#include "capi/guard.hpp"
#include "core/kernel_cache.hpp"

using namespace jfire;
using namespace jfire::capi;

#define JFIRE_TEXT_OF(x) #x
#define JFIRE_TEXT(x) JFIRE_TEXT_OF(x)

namespace {

constexpr const char* kRevision =
    "jfire-" JFIRE_TEXT(JFIRE_VERSION_MAJOR) "." JFIRE_TEXT(JFIRE_VERSION_MINOR) "." JFIRE_TEXT(JFIRE_VERSION_PATCH);

std::string description() {
  active_backend->start();
  std::ostringstream text;
  text << "ArrayFire v" << AF_VERSION << " (" << active_backend->name() << ", 64-bit Linux, build " << kRevision
       << ")\n";
  for (Backend* device : devices()) {
    const DeviceFacts facts = device->facts();
    const char* marks = device == active_backend ? "[]" : "--";
    text << marks[0] << device->number << marks[1] << ' ' << facts.name << ", " << (device->capacity() >> 20) << " MB, "
         << facts.details << '\n';
  }
  return text.str();
}

af_err answer_version(int* major, int* minor, int* patch, const int (&version)[3], const char* function) {
  return guard(
      [&] {
        NON_NULL(major), NON_NULL(minor), NON_NULL(patch);
        *major = version[0];
        *minor = version[1];
        *patch = version[2];
      },
      function);
}

}  // namespace

af_err af_init() {
  return guard([] { active_backend->start(); });
}

af_err af_info() {
  return guard([] {
    std::fputs(description().c_str(), stdout);
    std::fflush(stdout);
  });
}

af_err af_info_string(char** str, bool) {
  return answer(str, [] { return host_string(description()); });
}

af_err af_device_info(char* d_name, char* d_platform, char* d_toolkit, char* d_compute) {
  return guard([&] {
    NON_NULL(d_name), NON_NULL(d_platform), NON_NULL(d_toolkit), NON_NULL(d_compute);
    const DeviceFacts facts = active_backend->facts();
    std::snprintf(d_name, 64, "%s", facts.name.c_str());
    std::snprintf(d_platform, 10, "%s", active_backend->name());
    std::snprintf(d_toolkit, 64, "%s", facts.toolkit.c_str());
    std::snprintf(d_compute, 10, "%s", facts.compute.c_str());
  });
}

af_err af_get_device_count(int* num_of_devices) {
  return answer(num_of_devices, [] { return devices().size(); });
}

af_err af_get_dbl_support(bool* available, int device) {
  return answer(available, [&] { return device_of(device).has_doubles; });
}

af_err af_get_half_support(bool* available, int device) {
  return answer(available, [&] { return device_of(device), true; });
}

af_err af_set_device(int device) {
  return guard([&] { choose(device_of(device)); });
}

af_err af_get_device(int* device) {
  return answer(device, [] { return active_backend->number; });
}

af_err af_sync(int device) {
  return guard([&] { (device == -1 ? *active_backend : device_of(device)).wait(); });
}

af_err af_set_kernel_cache_directory(const char* path, int override_env) {
  return guard([&] { set_kernel_cache_directory(NON_NULL(path), override_env != 0); });
}

af_err af_get_kernel_cache_directory(size_t* length, char* path) {
  return guard([&] {
    const std::string& directory = kernel_cache_directory();
    if (!path) {
      *NON_NULL(length) = directory.size();
    } else {
      require(*NON_NULL(length) >= directory.size(), AF_ERR_SIZE, "the path needs ", directory.size(), " bytes");
      memcpy(path, directory.c_str(), lesser(*length, directory.size() + 1));
    }
  });
}

af_err af_get_version(int* major, int* minor, int* patch) {
  return answer_version(major, minor, patch, {AF_VERSION_MAJOR, AF_VERSION_MINOR, AF_VERSION_PATCH}, __func__);
}

af_err jf_get_version(int* major, int* minor, int* patch) {
  return answer_version(major, minor, patch, {JFIRE_VERSION_MAJOR, JFIRE_VERSION_MINOR, JFIRE_VERSION_PATCH}, __func__);
}

const char* af_get_revision() { return kRevision; }

af_err af_get_size_of(size_t* size, af_dtype type) {
  return answer(size, [&] { return width_of(checked_type(type)); });
}

// Messages name the function and the argument at fault, and hold no stack trace to turn off.
af_err af_set_enable_stacktrace(int) { return AF_SUCCESS; }
