// <af/backend.h>, and the back end and device that a call runs on.
#include <algorithm>
#include <cstdlib>

#include "capi/handles.hpp"
#include "interop/opencl/devices.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

constexpr af_backend kBackends[] = {AF_BACKEND_CPU,    AF_BACKEND_CUDA,   AF_BACKEND_OPENCL,
                                    AF_BACKEND_ONEAPI, JF_BACKEND_SERIAL, JF_BACKEND_HIP};

/// A thread has a choice for each library name. Calls through libafcpu and its like set `name`.
struct Choices {
  af_backend name;
  Backend* chosen[AF_BACKEND_OPENCL + 1];
  Backend* opencl;  ///< The device that it used last, of the one back end with several.
};
thread_local Choices choices;

/// The thread's device of a back end, which may be absent. Null if the build lacks the back end.
Backend* built(af_backend id) {
  if (id == AF_BACKEND_CPU) return &host_backend();
  if (id == JF_BACKEND_SERIAL) return &serial_backend();
#ifdef JFIRE_OPENCL
  if (id == AF_BACKEND_OPENCL) {
    return choices.opencl && choices.opencl->number >= 0 ? choices.opencl : &opencl::default_device();
  }
#endif
  return device_backend() && device_backend()->id == id ? device_backend() : nullptr;
}

bool works(af_backend id) { return built(id) && built(id)->is_present(); }

af_backend default_backend() {
  static const char* const setting = std::getenv("JFIRE_BACKEND");
  if (!setting || !*setting) {
    return device_backend() && device_backend()->is_present() ? device_backend()->id : AF_BACKEND_CPU;
  }
  for (const af_backend id : kBackends) {
    if (strcasecmp(setting, Backend::name_of(id)) == 0) return id;
  }
  fail(AF_ERR_ARG, "JFIRE_BACKEND is '", setting, "', not cpu, serial, cuda, hip or opencl");
}

Backend& backend_of(const af_backend& given) {
  const int number = number_of(given);
  if (number == AF_BACKEND_DEFAULT) return backend_of(default_backend());
  require(std::count(std::begin(kBackends), std::end(kBackends), number) > 0, AF_ERR_ARG, number, " is not a back end");
  require(built(given), AF_ERR_LOAD_LIB, "this library was built without the back end ", Backend::name_of(given));
  require(works(given), AF_ERR_LOAD_LIB, "there is no ", Backend::name_of(given), " device, or no driver for it");
  return *built(given);
}

/// Programs for ArrayFire compare the count with the back ends that they know, so Serial is left out.
int available_backends() {
  int found = 0;
  for (const af_backend id : kBackends) found |= id != JF_BACKEND_SERIAL && works(id) ? id : 0;
  return found;
}

}  // namespace

Backend& capi::chosen_backend() {
  Backend*& chosen = choices.chosen[choices.name];
  if (!chosen) chosen = choices.name == AF_BACKEND_DEFAULT ? &backend_of(choices.name) : built(choices.name);
  if (chosen->number < 0) chosen = built(chosen->id);
  return *chosen;
}

void capi::choose(Backend& device) {
  choices.chosen[choices.name] = &device;
  if (device.id == AF_BACKEND_OPENCL) choices.opencl = &device;
}

std::vector<Backend*> capi::devices() {
#ifdef JFIRE_OPENCL
  if (active_backend->id == AF_BACKEND_OPENCL) return opencl::devices();
#endif
  return std::vector<Backend*>(active_backend->is_present(), active_backend);
}

Backend& capi::device_of(int number) {
  if (number == active_backend->number) return *active_backend;
  const std::vector<Backend*> all = devices();
  require(number >= 0 && number < static_cast<int>(all.size()), AF_ERR_ARG, "there is no device ", number);
  return *all[number];
}

/// For the drop-in libraries: says through which name this thread calls, and returns the name before.
extern "C" AFAPI af_backend jfire_call_as(af_backend name) { return std::exchange(choices.name, name); }

af_err af_set_backend(af_backend bknd) {
  return guard([&] { choose(backend_of(number_of(bknd) == 0 ? choices.name : bknd)); });
}

af_err af_get_backend_count(unsigned* num_backends) {
  return answer(num_backends, [] { return __builtin_popcount(available_backends()); });
}

af_err af_get_available_backends(int* backends) { return answer(backends, available_backends); }

af_err af_get_active_backend(af_backend* backend) {
  return answer(backend, [] { return active_backend->id; });
}

af_err af_get_backend_id(af_backend* backend, af_array in) {
  return answer(backend, [&] { return peek_anywhere(in, "in")->backend->id; });
}

af_err af_get_device_id(int* device, af_array in) {
  return answer(device, [&] { return peek_anywhere(in, "in")->backend->number; });
}

af_err jf_move(af_array* out, af_array in, af_backend to) {
  return produce(out, [&] {
    const Array a = peek_anywhere(in, "in");
    require(a->backend->number >= 0, AF_ERR_DEVICE, "in is on a device that has been deleted");
    return moved(number_of(to) == active_backend->id ? *active_backend : backend_of(to), a);
  });
}
