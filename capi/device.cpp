// <af/backend.h>, and what <af/device.h> and <af/util.h> tell about the library and its one device, the host.
#include <cstdio>
#include <fstream>

#include "capi/guard.hpp"
#include "core/pool.hpp"

using namespace jfire;
using namespace jfire::capi;

#define JFIRE_TEXT_OF(x) #x
#define JFIRE_TEXT(x) JFIRE_TEXT_OF(x)

namespace {

constexpr const char* kRevision =
    "jfire-" JFIRE_TEXT(JFIRE_VERSION_MAJOR) "." JFIRE_TEXT(JFIRE_VERSION_MINOR) "." JFIRE_TEXT(JFIRE_VERSION_PATCH);

/// Only remembered: the host compiles no kernels.
std::string& kernel_cache_directory() {
  static auto* const directory =
      new std::string(std::getenv("HOME") ? std::getenv("HOME") + std::string("/.cache/jfire") : ".");
  return *directory;
}

void check_device(int device) { require(device == 0, AF_ERR_ARG, "there is no device ", device); }

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.rfind("model name", 0) == 0 && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

std::string description() {
  std::ostringstream text;
  text << "ArrayFire v" << AF_VERSION << " (CPU, 64-bit Linux, build " << kRevision << ")\n[0] " << processor_name()
       << ", " << (physical_bytes() >> 20) << " MB, " << runtime_description() << ", threads: " << thread_count()
       << '\n';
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

af_err af_init() { return guard(start_runtime); }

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
    std::snprintf(d_name, 64, "%s", processor_name().c_str());
    std::snprintf(d_platform, 10, "CPU");
    std::snprintf(d_toolkit, 64, "%s", runtime_description().c_str());
    std::snprintf(d_compute, 10, "0.0");
  });
}

af_err af_get_device_count(int* num_of_devices) {
  return answer(num_of_devices, [] { return 1; });
}

af_err af_get_dbl_support(bool* available, int device) {
  return answer(available, [&] { return check_device(device), true; });
}

af_err af_get_half_support(bool* available, int device) {
  return answer(available, [&] { return check_device(device), true; });
}

af_err af_set_device(int device) {
  return guard([&] { check_device(device); });
}

af_err af_get_device(int* device) {
  return answer(device, [] { return 0; });
}

// Kernels on the host have finished when their call returns.
af_err af_sync(int device) {
  return guard([&] { check_device(device == -1 ? 0 : device); });
}

af_err af_set_kernel_cache_directory(const char* path, int) {
  return guard([&] { kernel_cache_directory() = NON_NULL(path); });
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

af_err af_set_backend(af_backend bknd) {
  return guard([&] {
    const int number = number_of(bknd);
    if (number == AF_BACKEND_DEFAULT || number == AF_BACKEND_CPU) return;
    const bool known = number == AF_BACKEND_CUDA || number == AF_BACKEND_OPENCL || number == AF_BACKEND_ONEAPI;
    fail(known ? AF_ERR_LOAD_LIB : AF_ERR_ARG, "this library has no back end ", number, ", only AF_BACKEND_CPU");
  });
}

af_err af_get_backend_count(unsigned* num_backends) {
  return answer(num_backends, [] { return 1; });
}

af_err af_get_available_backends(int* backends) {
  return answer(backends, [] { return AF_BACKEND_CPU; });
}

af_err af_get_active_backend(af_backend* backend) {
  return answer(backend, [] { return AF_BACKEND_CPU; });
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
