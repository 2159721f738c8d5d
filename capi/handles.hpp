// The caller's names for arrays and other objects. A handle is a slot and a generation, so a stale one is noticed.
#pragma once

#include <initializer_list>
#include <vector>

#include "capi/guard.hpp"
#include "core/expr/shared.hpp"
#include "core/expr/write.hpp"

namespace jfire::capi {

/// `Family` tells the handles of one table from another's. Handles are above any pointer, and exact as doubles.
template <class T, std::uintptr_t Family>
class HandleTable {
 public:
  /// After this, so many additions cannot fail.
  void reserve(std::size_t count) {
    while (free_count_ < count) {
      require(slots_.size() <= kSlotMask, AF_ERR_NO_MEM, "too many handles are in use");
      slots_.push_back({T{}, Family << 51 | slots_.size()});
      free(slots_.back());
    }
  }

  void* add(T object) {
    reserve(1);
    Slot& slot = slots_[first_free_];
    first_free_ = std::exchange(slot.next_free, kInUse);
    --free_count_;
    slot.object = std::move(object);
    return reinterpret_cast<void*>(slot.handle);
  }

  static std::size_t index_of(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle) & kSlotMask; }

  bool holds(const void* handle) const {
    const std::size_t index = index_of(handle);
    return index < slots_.size() && slots_[index].handle == reinterpret_cast<std::uintptr_t>(handle) &&
           slots_[index].next_free == kInUse;
  }

  /// Valid until the next addition.
  T& at(const void* handle, const char* name) { return slot_of(handle, name).object; }

  T remove(const void* handle, const char* name) {
    Slot& slot = slot_of(handle, name);
    slot.handle = (slot.handle & ~kGenerationMask) | ((slot.handle + kSlotMask + 1) & kGenerationMask);
    free(slot);
    return std::exchange(slot.object, T{});
  }

 private:
  static constexpr std::uintptr_t kSlotMask = (1 << 28) - 1;
  static constexpr std::uintptr_t kGenerationMask = (std::uintptr_t{1} << 51) - 1 - kSlotMask;
  static constexpr std::size_t kInUse = ~std::size_t{0};

  struct Slot {
    T object;
    std::uintptr_t handle;
    std::size_t next_free = 0;
  };

  void free(Slot& slot) {
    slot.next_free = std::exchange(first_free_, slot.handle & kSlotMask);
    ++free_count_;
  }

  Slot& slot_of(const void* handle, const char* name) {
    if (!holds(handle)) {
      fail(AF_ERR_ARG, name, handle ? " is not a live handle: it has been released, or never was one" : " is null");
    }
    return slots_[index_of(handle)];
  }

  std::vector<Slot> slots_;
  std::size_t first_free_ = 0, free_count_ = 0;
};

/// The array behind a handle, on any back end.
const Array& peek_anywhere(af_array handle, const char* name);

/// The active back end's array behind a handle, dense or sparse.
const Array& peek_any(af_array handle, const char* name);
#define PEEK_ANY(handle) ::jfire::capi::peek_any(handle, #handle)

/// The same, ready for an operation that takes both.
#define OPERAND(handle) ::jfire::settled(PEEK_ANY(handle))

const Array& peek_sparse(af_array handle, const char* name);

/// The active back end's dense array behind a handle, which may be a pending write. Enough for its type and shape.
const Array& peek(af_array handle, const char* name);
#define PEEK(handle) ::jfire::capi::peek(handle, #handle)

/// The array behind a handle, ready for any operation.
#define ARRAY(handle) ::jfire::settled(PEEK(handle))

bool is_live(af_array handle);
/// A small number that no other live handle has.
std::size_t slot_of(af_array handle);

af_array make_handle(Array array);
void release_handle(af_array handle);

/// Makes a handle stand for another array.
void rebind(af_array handle, Array array);

/// Gives a handle new values of its own type. Memory that the caller can see gets them in place.
void overwrite(af_array handle, const Array& values);

/// Makes a handle stand for a write to its array, and carries that out. On failure the handle is as it was.
void write_now(af_array handle, const Array& write);

/// Gives the caller several arrays, or none. Null outputs are skipped.
void publish(std::initializer_list<std::pair<af_array*, Array>> results);

/// Gives the caller the array that the body returns, which may go on showing shared memory.
template <class Body>
af_err produce_view(af_array* out, const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  return answer(
      out, [&] { return make_handle(body()); }, function);
}

/// Gives the caller the values that the body returns.
template <class Body>
af_err produce(af_array* out, const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  return produce_view(
      out, [&] { return as_value(body()); }, function);
}

/// The same for a pair of arrays.
template <class Body>
af_err produce(af_array* first, af_array* second, const Body& body,
               const char* function = __builtin_FUNCTION()) noexcept {
  return guard(
      [&] {
        require(first && second, AF_ERR_ARG, "an output is null");
        const std::pair<Array, Array> results = body();
        publish({{first, results.first}, {second, results.second}});
      },
      function);
}

/// Gives the caller the one element of the array that the body returns. `imag` may be null.
af_err produce_number(double* real, double* imag, FunctionRef<Array()> body,
                      const char* function = __builtin_FUNCTION()) noexcept;

}  // namespace jfire::capi
