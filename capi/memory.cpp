// The memory functions of <af/device.h>.
#include "capi/memory.hpp"

#include <af/internal.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <tuple>

#include "capi/handles.hpp"
#include "core/expr/evaluate.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

/// The buffers that the caller has allocated or locked, by address. They stay until it frees or unlocks them.
auto& locked() {
  static auto* const buffers = new std::map<const char*, BufferRef, std::greater<>>;
  return *buffers;
}

void lock(const BufferRef& buffer) { buffer->exposed += locked().emplace(buffer->data, buffer).second; }

bool unlock(const void* pointer) {
  const auto found = locked().find(static_cast<const char*>(pointer));
  if (found == locked().end()) return false;
  --found->second->exposed;
  locked().erase(found);
  return true;
}

/// Gives the handle contiguous memory that nothing else sees, unless it has locked memory already, and locks that.
void* expose(af_array arr) {
  const Array& a = PEEK(arr);
  settle(a);
  if (evaluate(a)->elements() == 0) return nullptr;
  if (a->buffer->exposed > static_cast<int>(locked().count(a->buffer->data))) {
    // A copy would part it from the memory that it was borrowed from or lent as.
    require(a->is_contiguous() && !a->buffer->read_only, AF_ERR_ARG,
            "arr is over shared memory that is strided or read-only: see jf_lend");
  } else if (!a->is_contiguous() || !(a->is_exposed() ? a->handles == 1 : is_alone(*a) && a->layout.offset == 0)) {
    rebind(arr, copy(a));
  }
  void* const name = active_backend->name_at(a->data());
  lock(a->buffer);
  return name;
}

void unlock_array(af_array arr) {
  if (const Array a = ARRAY(arr); a->is_load()) unlock(a->buffer->data);
}

Index checked_bytes(dim_t bytes) {
  require(bytes >= 0, AF_ERR_ARG, "bytes is negative: ", bytes);
  return bytes;
}

void* allocate_locked(dim_t bytes, Memory& memory) {
  if (checked_bytes(bytes) == 0) return nullptr;
  const BufferRef buffer = make_buffer(bytes, memory);
  lock(buffer);
  return &memory == active_backend ? active_backend->name_at(buffer->data) : buffer->data;
}

void free_locked(void* ptr) {
  require(!ptr || unlock(active_backend->address_of(ptr)), AF_ERR_ARG, "ptr is not memory that the caller holds");
}

/// On OpenCL, af_alloc_device gives a cl::Buffer, which is a cl_mem in a box.
auto& boxes() {
  static auto* const all = new std::map<void*, std::unique_ptr<void*>>;
  return *all;
}

Array foreign(const void* data, Type type, const Shape& shape, bool adopts) {
  const Index bytes = checked(shape).elements() * width_of(type);
  const BufferRef buffer = wrap_buffer(nullptr, bytes, false);
  std::tie(buffer->data, buffer->adopted) = active_backend->take_foreign(const_cast<void*>(data), bytes, adopts);
  return make_load(buffer, type, shape, Layout::contiguous(shape));
}

}  // namespace

Array jfire::capi::borrow_from(af_source source, const void* data, Type type, const Shape& shape) {
  if (source == afHost) return on_device() ? upload(data, type, shape) : borrow(data, type, shape);
  Backend& here = *active_backend;
  const Unstaged unstaged;
  const Array there = foreign(data, type, shape, false);
  return &here == active_backend ? there : move_to(here, there);
}

Array jfire::capi::adopt(void* data, Type type, const Shape& shape) {
  const Index width = width_of(type);
  const Index bytes = checked(shape).elements() * width;
  const char* start = active_backend->address_of(data);
  const auto found = locked().lower_bound(start);
  if (found == locked().end() || start >= found->first + found->second->bytes) {
    return foreign(data, type, shape, true);
  }
  const BufferRef& buffer = found->second;
  require(buffer->backend->id == active_backend->id, AF_ERR_ARR_BKND_MISMATCH, "data is memory of the ",
          buffer->backend->name(), " back end");
  require(buffer->backend == active_backend, AF_ERR_DEVICE, "data is memory of device ", buffer->backend->number);
  const Index offset = start - buffer->data;
  if (!buffer->block) buffer->bytes = greater(buffer->bytes, offset + bytes);  // Only the caller knows its size.
  require(offset + bytes <= buffer->bytes && offset % width == 0, AF_ERR_SIZE, "a ", name_of(type), " array of shape ",
          shape, " does not fit at byte ", offset, " of an allocation of ", buffer->bytes);
  return make_load(buffer, type, shape, Layout::contiguous(shape, offset / width));
}

af_err af_device_array(af_array* arr, void* data, unsigned ndims, const dim_t* dims, af_dtype type) {
  return produce_view(arr, [&] {
    const Shape shape = shape_from(ndims, dims);
    require(shape.elements() > 0, AF_ERR_SIZE, "the shape ", shape, " has no elements");
    return adopt(NON_NULL(data), checked_type(type), shape);
  });
}

#define ALLOCATOR(allocate, free, memory)                               \
  af_err allocate(void** ptr, dim_t bytes) {                            \
    return answer(ptr, [&] { return allocate_locked(bytes, memory); }); \
  }                                                                     \
  af_err free(void* ptr) {                                              \
    return guard([&] { free_locked(ptr); });                            \
  }
ALLOCATOR(af_alloc_device_v2, af_free_device_v2, *active_backend)
ALLOCATOR(af_alloc_pinned, af_free_pinned, active_backend->pinned())

af_err af_alloc_device(void** ptr, dim_t bytes) {
  return answer(ptr, [&]() -> void* {
    if (active_backend->id != AF_BACKEND_OPENCL || bytes == 0) return allocate_locked(bytes, *active_backend);
    auto box = std::make_unique<void*>(allocate_locked(bytes, *active_backend));
    return boxes().emplace(box.get(), std::move(box)).first->first;
  });
}

af_err af_free_device(void* ptr) {
  return guard([&] {
    const auto box = boxes().find(ptr);
    free_locked(box == boxes().end() ? ptr : *box->second);
    boxes().erase(ptr);
  });
}

af_err af_alloc_host(void** ptr, dim_t bytes) {
  return answer(ptr, [&] {
    void* memory = std::malloc(checked_bytes(bytes));
    require(memory || bytes == 0, AF_ERR_NO_MEM, "cannot allocate ", bytes, " bytes on the host");
    return memory;
  });
}

af_err af_free_host(void* ptr) {
  std::free(ptr);
  return AF_SUCCESS;
}

#define LOCKER(lock, unlock)                     \
  af_err lock(af_array arr) {                    \
    return guard([&] {                           \
      if (!PEEK(arr)->is_exposed()) expose(arr); \
    });                                          \
  }                                              \
  af_err unlock(af_array arr) {                  \
    return guard([&] { unlock_array(arr); });    \
  }
LOCKER(af_lock_array, af_unlock_array)
LOCKER(af_lock_device_ptr, af_unlock_device_ptr)

af_err af_is_locked_array(bool* res, af_array arr) {
  return answer(res, [&] { return PEEK(arr)->is_exposed(); });
}

af_err af_get_device_ptr(void** ptr, af_array arr) {
  return answer(ptr, [&] { return expose(arr); });
}

af_err af_get_raw_ptr(void** ptr, af_array arr) {
  return answer(ptr, [&]() -> void* {
    const Array& a = PEEK(arr);
    settle(a);
    if (evaluate(a)->elements() == 0) return nullptr;
    if (!a->is_exposed() && !a->buffer->takes_writes()) rebind(arr, copy(a));
    // Pending work moves to copies. The caller's arrays and their views go on sharing the buffer.
    if (a->refs > a->handles) rebind(arr, clone(*a));
    std::vector<Array> pending;
    for (Node* reader = a->buffer->readers; reader; reader = reader->next_reader) {
      if (reader->refs > reader->handles || reader->rearranged) pending.emplace_back(reader);
    }
    for (const Array& reader : pending) detach(reader);
    return active_backend->name_at(a->buffer->data);
  });
}

af_err af_device_mem_info(size_t* alloc_bytes, size_t* alloc_buffers, size_t* lock_bytes, size_t* lock_buffers) {
  return guard([&] {
    const Pool::Usage used = active_backend->pool.in_use();
    const Pool::Usage cached = active_backend->pool.cached();
    if (alloc_bytes) *alloc_bytes = used.bytes + cached.bytes;
    if (alloc_buffers) *alloc_buffers = used.blocks + cached.blocks;
    if (lock_bytes) *lock_bytes = used.bytes;
    if (lock_buffers) *lock_buffers = used.blocks;
  });
}

af_err af_print_mem_info(const char* msg, int device_id) {
  return guard([&] {
    const Visit visit(device_id == -1 ? *active_backend : device_of(device_id));
    const auto print = [](const char* what, Pool::Usage usage) {
      std::printf("%s: %lld bytes in %lld buffers\n", what, dim_t{usage.bytes}, dim_t{usage.blocks});
    };
    if (msg) std::puts(msg);
    print("In use", active_backend->pool.in_use());
    print("Cached", active_backend->pool.cached());
    std::fflush(stdout);
  });
}

af_err af_device_gc() {
  return guard([] {
    active_backend->pool.trim();
    active_backend->pinned().pool.trim();
  });
}

af_err af_set_mem_step_size(size_t step_bytes) {
  return guard([&] {
    require(step_bytes >= 1 && step_bytes <= static_cast<size_t>(active_backend->capacity()), AF_ERR_ARG,
            "step_bytes is ", step_bytes, ", not between 1 and the device's memory");
    active_backend->pool.step = static_cast<Index>(step_bytes);
  });
}

af_err af_get_mem_step_size(size_t* step_bytes) {
  return answer(step_bytes, [] { return active_backend->pool.step; });
}
