#include "interop/opencl/devices.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "core/node.hpp"
#include "interop/opencl/device.hpp"

namespace jfire::opencl {
namespace {

/// The type of device that a variable names, or all.
cl_device_type type_in(const char* variable) {
  const char* setting = std::getenv(variable);
  if (!setting || !*setting || strcasecmp(setting, "ALL") == 0) return CL_DEVICE_TYPE_ALL;
  if (strcasecmp(setting, "CPU") == 0) return CL_DEVICE_TYPE_CPU;
  if (strcasecmp(setting, "GPU") == 0) return CL_DEVICE_TYPE_GPU;
  require(strcasecmp(setting, "ACC") == 0, AF_ERR_ARG, variable, " is '", setting, "', not ALL, CPU, GPU or ACC");
  return CL_DEVICE_TYPE_ACCELERATOR;
}

/// What clGetPlatformIDs or clGetDeviceIDs lists. They fail where there is nothing.
template <class T, class Function, class... Arguments>
std::vector<T> listed(Function function, Arguments... arguments) {
  cl_uint count = 0;
  if (function(arguments..., 0, nullptr, &count) != CL_SUCCESS) return {};
  std::vector<T> found(count);
  if (count > 0) check(function(arguments..., count, found.data(), nullptr), "listing OpenCL's devices");
  return found;
}

void renumber(const std::vector<Device*>& all) {
  int number = 0;
  for (Device* device : all) device->number = number++;
}

std::vector<Device*> machines_devices() {
  std::vector<Device*> found;
  if (!open_loader()) return found;
  for (cl_platform_id platform : listed<cl_platform_id>(CL(GetPlatformIDs))) {
    for (cl_device_id id : listed<cl_device_id>(CL(GetDeviceIDs), platform, type_in("AF_OPENCL_DEVICE_TYPE"))) {
      found.push_back(new Device(id));
    }
  }
  const auto rank = [](const Device* d) {
    return (d->type() == CL_DEVICE_TYPE_CPU) + (d->type() != CL_DEVICE_TYPE_GPU);
  };
  std::stable_sort(found.begin(), found.end(), [&](const Device* a, const Device* b) { return rank(a) < rank(b); });
  renumber(found);
  return found;
}

struct Known {
  std::vector<Device*> live = machines_devices();
  std::size_t own = live.size();
  std::vector<Device*> deleted;  ///< Arrays and threads may still refer to them.
};

Known& known() {
  static auto* const instance = new Known;
  return *instance;
}

/// A node's ranks take turns over its devices of the same type and platform as `first`.
Device& device_of_rank(const Device& first) {
  const auto kind = [](const Device& d) {
    return std::pair(d.type(), ask<cl_platform_id>(CL(GetDeviceInfo), d.device, CL_DEVICE_PLATFORM));
  };
  std::vector<Device*> alike;
  for (std::size_t number = 0; number < known().own; ++number) {
    if (kind(*known().live[number]) == kind(first)) alike.push_back(known().live[number]);
  }
  return *alike[local_rank().number % alike.size()];
}

}  // namespace

std::vector<Backend*> devices() { return {known().live.begin(), known().live.end()}; }

Backend& default_device() {
  static auto* const absent = new Device(nullptr);
  const std::vector<Device*>& all = known().live;
  if (all.empty()) return *absent;
  if (const char* setting = std::getenv("AF_OPENCL_DEFAULT_DEVICE"); setting && *setting) {
    char* end = nullptr;
    const std::size_t number = std::strtoul(setting, &end, 10);
    require(*end == 0 && number < all.size(), AF_ERR_ARG, "AF_OPENCL_DEFAULT_DEVICE is '", setting,
            "', not a device from 0 to ", all.size() - 1);
    return *all[number];
  }
  const cl_device_type wanted = type_in("AF_OPENCL_DEFAULT_DEVICE_TYPE");
  const auto found = std::find_if(all.begin(), all.end(), [&](const Device* d) { return d->type() & wanted; });
  Device& first = found == all.end() ? *all[0] : **found;
  if (local_rank().number == 0 || static_cast<std::size_t>(first.number) >= known().own) return first;
  static Device& ours = device_of_rank(first);
  return ours;
}

Device* find_device(cl_device_id device, cl_context context) {
  for (Device* candidate : known().live) {
    if (candidate->device == device && (!context || candidate->has_context(context))) return candidate;
  }
  return nullptr;
}

void add_device(cl_device_id device, cl_context context, cl_command_queue queue) {
  if (queue) {
    const auto of_queue = [&](auto value, cl_command_queue_info name) {
      return ask<decltype(value)>(CL(GetCommandQueueInfo), queue, name);
    };
    require(of_queue(device, CL_QUEUE_DEVICE) == device && of_queue(context, CL_QUEUE_CONTEXT) == context, AF_ERR_ARG,
            "the queue belongs to another device or context");
    require(!(of_queue(cl_command_queue_properties{}, CL_QUEUE_PROPERTIES) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
            AF_ERR_ARG, "the queue may run commands out of order");
  }
  if (find_device(device, context)) return;
  auto added = std::make_unique<Device>(device, context, queue);
  added->start();
  known().live.push_back(added.get());
  added.release()->number = static_cast<int>(known().live.size()) - 1;
}

void delete_device(Device& device) {
  require(static_cast<std::size_t>(device.number) >= known().own, AF_ERR_ARG, "device ", device.number,
          " is not one that the caller has added");
  const auto place = known().live.begin() + device.number;
  known().deleted.push_back(&device);
  device.close();
  known().live.erase(place);
  renumber(known().live);
}

}  // namespace jfire::opencl
