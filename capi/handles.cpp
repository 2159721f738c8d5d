#include "capi/handles.hpp"

#include "core/expr/evaluate.hpp"
#include "core/expr/views.hpp"

namespace jfire::capi {
namespace {

auto& arrays() {
  static auto* const table = new HandleTable<Array, 1>;  // Never destroyed: arrays may be released at exit.
  return *table;
}

void let_go(const Array& array) {
  // Without a handle it will only be computed as part of something else.
  if (--array->handles == 0 && !array->is_load()) array->buffer = {};
}

/// What a handle gives if its array is not on the active device.
[[gnu::cold]] const Array& from_elsewhere(af_array handle, const Array& array, const char* name) {
  const Backend& home = *array->backend;
  const Backend& chosen = staging ? staging->device : *active_backend;
  require(home.id == chosen.id, AF_ERR_ARR_BKND_MISMATCH, name, " is on the ", home.name(),
          " back end, but the active one is ", chosen.name());
  require(home.number >= 0, AF_ERR_DEVICE, name, " is on a device that has been deleted");
  require(&home == &chosen, AF_ERR_DEVICE, name, " is on device ", home.number, ", but the active one is ",
          chosen.number);
  Array& copy = staging->inputs[handle];
  if (!copy) copy = moved(*active_backend, array);
  return copy;
}

void check_precision(const Array& array) {
  require(array->backend->has_doubles || !is_double(array->type), AF_ERR_NO_DBL, "the device has no ",
          name_of(array->type), " arrays, since it lacks double precision");
}

}  // namespace

const Array& peek_anywhere(af_array handle, const char* name) { return arrays().at(handle, name); }

const Array& peek_any(af_array handle, const char* name) {
  const Array& array = peek_anywhere(handle, name);
  return array->backend == active_backend && !staging ? array : from_elsewhere(handle, array, name);
}

bool is_live(af_array handle) { return arrays().holds(handle); }

std::size_t slot_of(af_array handle) { return arrays().index_of(handle); }

const Array& peek_sparse(af_array handle, const char* name) {
  const Array& array = peek_any(handle, name);
  require(array->is_sparse(), AF_ERR_ARG, name, " is not sparse");
  return array;
}

const Array& peek(af_array handle, const char* name) {
  const Array& array = peek_any(handle, name);
  require(!array->is_sparse(), AF_ERR_ARG, name, " is sparse, but must be dense here: see af_sparse_to_dense");
  return array;
}

af_array make_handle(Array array) {
  check_precision(array);
  if (staging) {
    const Unstaged unstaged;
    return make_handle(unstaged(array));
  }
  Node& node = *array;
  af_array handle = arrays().add(std::move(array));
  ++node.handles;
  return handle;
}

void release_handle(af_array handle) { let_go(arrays().remove(handle, "the array")); }

void rebind(af_array handle, Array array) {
  if (staging) {
    const Array there = moved(staging->device, array);
    staging->inputs[handle] = std::exchange(array, there);
  }
  ++array->handles;
  let_go(std::exchange(arrays().at(handle, "the array"), std::move(array)));
}

void overwrite(af_array handle, const Array& given) {
  const Unstaged unstaged;
  const Array values = unstaged(given);
  const Array& old = PEEK_ANY(handle);
  if (!old->is_exposed()) return rebind(handle, as_value(values));
  require(old->is_contiguous() || old->shape == values->shape, AF_ERR_SIZE, "strided shared memory of shape ",
          old->shape, " cannot take the shape ", values->shape);
  rebind(handle, reshape(make_write(old, Layout::contiguous(values->shape), values->shape, values), values->shape));
}

void write_now(af_array handle, const Array& write) {
  rebind(handle, write);
  try {
    settle(write);
  } catch (...) {
    rebind(handle, write->operands[0]);
    throw;
  }
}

void publish(std::initializer_list<std::pair<af_array*, Array>> results) {
  const Unstaged unstaged;
  std::vector<std::pair<af_array*, Array>> wanted;
  for (const auto& [out, array] : results) {
    if (out) check_precision(wanted.emplace_back(out, as_value(unstaged(array))).second);
  }
  arrays().reserve(wanted.size());
  for (auto& [out, array] : wanted) *out = make_handle(std::move(array));
}

af_err produce_number(double* real, double* imag, FunctionRef<Array()> body, const char* function) noexcept {
  return answer(
      real,
      [&] {
        const Array result = body();
        const auto value = value_of<Complex<double>>(result->type, first_element(result));
        if (imag) *imag = value.im;
        return value.re;
      },
      function);
}

}  // namespace jfire::capi
