#include "core/expr/cuda/compiled_kernels.hpp"

#include <memory>
#include <unordered_map>

#include "core/cuda/cuda.hpp"
#include "core/expr/cuda/nvrtc.hpp"
#include "core/expr/cuda/source.hpp"
#include "core/kernel_cache.hpp"
#include "core/runtime.hpp"

namespace jfire::cuda {
namespace {

// Compiling takes about as long as ten thousand small launches, but what a program does thrice it mostly does often.
constexpr int kUsesToCompile = 3;

struct Entry {
  int uses = 0;
  std::unique_ptr<CUlib_st, decltype(&cudaLibraryUnload)> library{nullptr, cudaLibraryUnload};
  cudaKernel_t kernel = nullptr;
};

Entry& entry_of(const Pattern& pattern) {
  static auto& entries = *new std::unordered_map<std::string, Entry>;  // CUDA may be gone at exit.
  if (entries.size() >= kMostPatterns) {
    active_backend->wait();
    entries.clear();
  }
  return entries[pattern.key];
}

void load(Entry& entry, const std::string& source) {
  static const auto& identity = *new std::string(compiler_identity());
  const int target = architecture();
  const std::string code = cached_kernel(identity + " sm_" + std::to_string(target) + '\n' + source,
                                         [&] { return compile_kernel(source, target); });
  cudaLibrary_t library = nullptr;
  check(cudaLibraryLoadData(&library, code.data(), nullptr, nullptr, 0, nullptr, nullptr, 0), "loading a kernel");
  entry.library.reset(library);
  check(cudaLibraryGetKernel(&entry.kernel, library, "run"), "finding a kernel");
}

}  // namespace

bool launch_compiled(const char* label, const Program& program, const portable::Form& form, const portable::Job& job) {
  if (kernel_setting() == Kernels::portable) return false;
  const Pattern pattern(program, form);
  Entry& entry = entry_of(pattern);
  if (!entry.kernel) {
    if (!can_compile(program)) return false;
    if (++entry.uses < kUsesToCompile && program.shape.elements() < kElementsToCompile &&
        kernel_setting() != Kernels::compiled)
      return false;
    load(entry, source_of(pattern, form));
  }
  Source sources[kMaxSources + kMaxOutputs];
  const void* arguments[1 + kMaxSources + kMaxOutputs] = {&job};
  for (int s = 0; s < program.source_count + program.output_count; ++s) {
    Source& source = sources[s] =
        s < program.source_count ? program.sources[s] : program.outputs[s - program.source_count];
    if (source.data) source.data += source.mapping.offset * width_of(source.type);
    arguments[1 + s] = &source;
  }
  const Launch launch(label);
  check(cudaLaunchKernel(entry.kernel, dim3(job.teams), dim3(portable::kTeam), const_cast<void**>(arguments), 0,
                         stream()),
        label);
  return true;
}

}  // namespace jfire::cuda
