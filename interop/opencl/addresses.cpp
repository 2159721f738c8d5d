#include "interop/opencl/addresses.hpp"

#include <unordered_map>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace jfire::opencl {
namespace {

// An address is this mark, the number of a slot, and an offset.
constexpr std::uintptr_t kMark = std::uintptr_t{1} << 62;
constexpr int kOffsetBits = 40;

/// The `offset` of a free slot is the next free one.
std::vector<Location>& slots() {
  static auto* const table = new std::vector<Location>;
  return *table;
}
Index first_free = -1;

auto& addresses() {
  static auto* const table = new std::unordered_map<cl_mem, char*>;
  return *table;
}

std::uintptr_t bits_of(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }
Index slot_of(const void* address) { return static_cast<Index>((bits_of(address) - kMark) >> kOffsetBits); }

}  // namespace

bool is_address(const void* pointer) { return bits_of(pointer) >> 62 == 1; }

Location locate(const void* address) {
  const Location& slot = slots()[slot_of(address)];
  return {slot.memory, static_cast<Index>(bits_of(address) % (std::uintptr_t{1} << kOffsetBits)), slot.size};
}

char* find_address(cl_mem memory) {
  const auto found = addresses().find(memory);
  return found == addresses().end() ? nullptr : found->second;
}

char* take_address(cl_mem memory, Index size) {
  require(size >> kOffsetBits == 0, AF_ERR_NO_MEM, "a buffer of ", size, " bytes is beyond the limit of 1 TiB");
  if (first_free < 0) {
    require(slots().size() < kMark >> kOffsetBits, AF_ERR_NO_MEM, "too many of OpenCL's buffers are in use");
    slots().push_back({nullptr, -1, 0});
    first_free = static_cast<Index>(slots().size()) - 1;
  }
  auto* const address = reinterpret_cast<char*>(kMark + (first_free << kOffsetBits));
  addresses().emplace(memory, address);
  first_free = std::exchange(slots()[first_free], {memory, 0, size}).offset;
  return address;
}

void give_up_address(const void* address) noexcept {
  Location& slot = slots()[slot_of(address)];
  if (find_address(slot.memory) == address) addresses().erase(slot.memory);
  if (!lacks_drivers()) CL(ReleaseMemObject)(slot.memory);
  slot = {nullptr, std::exchange(first_free, slot_of(address)), 0};
}

}  // namespace jfire::opencl
