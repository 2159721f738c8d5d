#include "tool.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <string_view>
#include <utility>

namespace jfire::test {
namespace {

struct SpaceHandle {
  char name[64];
};

struct Record {
  std::mutex mutex;
  Costs costs;
  int64_t held_bytes = 0;
};

/// Never destroyed, because Kokkos still reports while the program exits.
Record& record() {
  static Record& instance = *new Record;
  return instance;
}

void note_launch(const char* label, uint32_t device, uint64_t* kernel) {
  constexpr int kKindShift = 24;  // Above this bit, a device number holds the kind of execution space.
  constexpr uint32_t kOpenMP = 1;
  const std::lock_guard lock(record().mutex);
  Costs& costs = record().costs;
  *kernel = costs.launches++;
  costs.openmp_launches += (device >> kKindShift) == kOpenMP;
  costs.kernel_labels.insert(label);
}

__attribute__((constructor)) void ask_kokkos_to_load_this_library() {
  Dl_info library{};
  dladdr(reinterpret_cast<void*>(&note_launch), &library);
  setenv(JFIRE_TOOL_VARIABLE, library.dli_fname, 1);
}

}  // namespace

Costs take_costs() {
  const std::lock_guard lock(record().mutex);
  record().held_bytes = 0;
  return std::exchange(record().costs, {});
}

extern "C" {

void kokkosp_begin_parallel_for(const char* label, uint32_t device, uint64_t* id) { note_launch(label, device, id); }
void kokkosp_begin_parallel_reduce(const char* label, uint32_t device, uint64_t* id) { note_launch(label, device, id); }
void kokkosp_begin_parallel_scan(const char* label, uint32_t device, uint64_t* id) { note_launch(label, device, id); }

void kokkosp_allocate_data(SpaceHandle /*space*/, const char* label, const void* /*address*/, uint64_t bytes) {
  const std::lock_guard lock(record().mutex);
  Costs& costs = record().costs;
  costs.buffers += std::string_view(label) == "jfire::buffer";
  record().held_bytes += bytes;
  costs.peak_bytes = std::max(costs.peak_bytes, record().held_bytes);
}

void kokkosp_deallocate_data(SpaceHandle /*space*/, const char* /*label*/, const void* /*address*/, uint64_t bytes) {
  const std::lock_guard lock(record().mutex);
  record().held_bytes -= bytes;
}
}

}  // namespace jfire::test
