#include <unistd.h>

#include <cstdlib>
#include <fstream>

#include "core/space.hpp"

namespace jfire {
namespace {

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    const std::size_t colon = line.find(": ");
    if (line.rfind("model name", 0) == 0 && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "CPU";
}

class Host final : public InSpace<Kokkos::HostSpace, Backend> {
 public:
  explicit Host(af_backend id) : InSpace(id) {}

  void* allocate(std::size_t bytes) override {
    return kHostNeedsKokkos ? InSpace::allocate(bytes)
                            : std::aligned_alloc(64, round_up(static_cast<Index>(bytes), 64));
  }
  void free(void* pointer, std::size_t bytes) noexcept override {
    kHostNeedsKokkos ? InSpace::free(pointer, bytes) : std::free(pointer);
  }

  bool is_present() override { return true; }
  Index capacity() override { return bytes_; }
  void start() override { start_runtime(); }
  DeviceFacts facts() override {
    const std::string runtime = runtime_description(id);
    return {processor_name(), runtime, "0.0", runtime + ", threads: " + std::to_string(thread_count())};
  }

  void transfer(void* to, const void* from, Index bytes) override { memcpy(to, from, bytes); }
  Memory& pinned() override { return *this; }
  void free_foreign(void* pointer) noexcept override { std::free(pointer); }

  // Kernels have finished when their call returns.
  std::function<void()> mark() override {
    return [] {};
  }
  void wait() override {}

 private:
  Index bytes_ = Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
};

}  // namespace

Backend& host_backend() {
  static auto* const instance = new Host(AF_BACKEND_CPU);
  return *instance;
}

Backend& serial_backend() {
  static auto* const instance = new Host(JF_BACKEND_SERIAL);
  return *instance;
}

#ifndef JFIRE_GPU
Backend* device_backend() { return nullptr; }
#endif

}  // namespace jfire
