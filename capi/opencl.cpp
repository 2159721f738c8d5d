// <af/opencl.h>.
#include "interop/opencl/device.hpp"
// After the loader's header, which chooses OpenCL's version.
#include <af/opencl.h>

#include "capi/guard.hpp"

using namespace jfire;
using namespace jfire::capi;
using namespace jfire::opencl;

namespace {

Device& current() {
  require(active_backend->id == AF_BACKEND_OPENCL, AF_ERR_NOT_SUPPORTED, "the active back end is ",
          active_backend->name(), ", not OpenCL");
  active_backend->start();
  return active_device();
}

Device& known_device(cl_device_id device, cl_context context) {
  current();
  Device* const found = find_device(device, context);
  require(found != nullptr, AF_ERR_ARG, "no device in use has this cl_device_id", context ? " and context" : "");
  return *found;
}

}  // namespace

af_err afcl_get_context(cl_context* ctx, bool retain) {
  return answer(ctx, [&] {
    if (retain) check(CL(RetainContext)(current().context()), "keeping the context");
    return current().context();
  });
}

af_err afcl_get_queue(cl_command_queue* queue, bool retain) {
  return answer(queue, [&] {
    if (retain) check(CL(RetainCommandQueue)(current().queue()), "keeping the queue");
    return current().queue();
  });
}

af_err afcl_get_device_id(cl_device_id* id) {
  return answer(id, [] { return current().device; });
}

af_err afcl_set_device_id(cl_device_id id) {
  return guard([&] { choose(known_device(id, nullptr)); });
}

af_err afcl_add_device_context(cl_device_id dev, cl_context ctx, cl_command_queue que) {
  return guard([&] { current(), add_device(NON_NULL(dev), NON_NULL(ctx), que); });
}

af_err afcl_set_device_context(cl_device_id dev, cl_context ctx) {
  return guard([&] { choose(known_device(dev, NON_NULL(ctx))); });
}

af_err afcl_delete_device_context(cl_device_id dev, cl_context ctx) {
  return guard([&] { delete_device(known_device(dev, NON_NULL(ctx))); });
}

af_err afcl_get_device_type(afcl_device_type* res) {
  return answer(res, [] {
    const cl_device_type type = current().type();
    const bool is_named =
        type == CL_DEVICE_TYPE_CPU || type == CL_DEVICE_TYPE_GPU || type == CL_DEVICE_TYPE_ACCELERATOR;
    return is_named ? static_cast<afcl_device_type>(type) : AFCL_DEVICE_TYPE_UNKNOWN;
  });
}

af_err afcl_get_platform(afcl_platform* res) {
  return answer(res, [] {
    constexpr std::pair<const char*, afcl_platform> kNames[] = {
        {"AMD", AFCL_PLATFORM_AMD},     {"Apple", AFCL_PLATFORM_APPLE},   {"Intel Gen", AFCL_PLATFORM_BEIGNET},
        {"Intel", AFCL_PLATFORM_INTEL}, {"NVIDIA", AFCL_PLATFORM_NVIDIA}, {"Portable Computing", AFCL_PLATFORM_POCL}};
    const std::string name = current().platform_name();
    for (const auto& [part, platform] : kNames) {
      if (name.find(part) != std::string::npos) return platform;
    }
    return AFCL_PLATFORM_UNKNOWN;
  });
}
