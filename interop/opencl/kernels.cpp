#include "interop/opencl/kernels.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/error.hpp"
#include "core/kernel_cache.hpp"
#include "interop/opencl/devices.hpp"

namespace jfire::opencl {
namespace {

const char* options() { return active_device().follows_ieee() ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w"; }

Owned<cl_program> built(cl_program created) {
  Owned<cl_program> program(created);
  cl_device_id device = active_device().device;
  const cl_int status = CL(BuildProgram)(created, 1, &device, options(), nullptr, nullptr);
  if (status == CL_BUILD_PROGRAM_FAILURE) {
    fail(AF_ERR_INTERNAL,
         "compiling a kernel: ", ask<std::string>(CL(GetProgramBuildInfo), created, device, CL_PROGRAM_BUILD_LOG));
  }
  check(status, "compiling a kernel");
  return program;
}

Owned<cl_program> from_source(const std::string& source) {
  const char* text = source.c_str();
  return built(create("reading a kernel", CL(CreateProgramWithSource), active_device().context(), 1, &text, nullptr));
}

Owned<cl_program> from_binary(const std::string& code) {
  Device& device = active_device();
  const std::size_t size = code.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(code.data());
  return built(create("loading a kernel", CL(CreateProgramWithBinary), device.context(), 1, &device.device, &size,
                      &bytes, nullptr));
}

/// A program has a binary for each device of its context, of which only the one that it was built for is not empty.
std::string binary_of(cl_program program) {
  const auto list = [&](cl_program_info name, auto& values) {
    check(CL(GetProgramInfo)(program, name, values.size() * sizeof(void*), values.data(), nullptr), "saving a kernel");
  };
  std::vector<std::size_t> sizes(ask<cl_uint>(CL(GetProgramInfo), program, CL_PROGRAM_NUM_DEVICES));
  list(CL_PROGRAM_BINARY_SIZES, sizes);
  const auto largest = std::max_element(sizes.begin(), sizes.end());
  std::string code(*largest, 0);
  std::vector<char*> binaries(sizes.size());
  binaries[largest - sizes.begin()] = code.data();
  list(CL_PROGRAM_BINARIES, binaries);
  return code;
}

void load(Entry& entry, const std::string& source) {
  const Device& device = active_device();
  Owned<cl_program> program;
  if (kernel_cache_directory().empty()) {
    program = from_source(source);
  } else {
    std::string recipe = device.platform_name();
    for (const cl_device_info name : {CL_DEVICE_NAME, CL_DEVICE_VERSION, CL_DRIVER_VERSION}) {
      recipe += ' ' + device.info<std::string>(name);
    }
    const std::string code = cached_kernel(recipe + ' ' + options() + '\n' + source, [&] {
      program = from_source(source);
      return binary_of(program.get());
    });
    if (!program) program = from_binary(code);
  }
  Owned<cl_kernel> kernel(create("finding a kernel", CL(CreateKernel), program.get(), "run"));
  const auto most =
      ask<std::size_t>(CL(GetKernelWorkGroupInfo), kernel.get(), device.device, CL_KERNEL_WORK_GROUP_SIZE);
  entry.most_threads = lesser<std::size_t>(most, device.type() == CL_DEVICE_TYPE_CPU ? 1024 : 256);
  entry.kernel = std::move(kernel);
}

/// The threads of a work-group along the grid's first axis. Some drivers compile again for each, so there are few.
Index group_width(const Shape& grid, bool is_transposed, Index threads) {
  if (grid[1] == 1 || (grid[0] >= 2 * threads && !is_transposed)) return threads;
  return lesser<Index>(threads, grid[0] > 16 ? 32 : grid[0] > 2 ? 4 : 1);
}

}  // namespace

Entry& entry_of(const Pattern& pattern) {
  auto& entries = active_device().kernels;
  if (entries.size() >= kMostPatterns) entries.clear();  // Queued commands keep their kernels.
  return entries[pattern.key];
}

void launch(Entry& entry, const Pattern& pattern, const Form& form, const Job& job, const Arguments& arguments) {
  Device& device = active_device();
  cl_command_queue queue = device.queue();
  const bool is_new = !entry.kernel;
  if (is_new) load(entry, source_of(pattern, form, job));

  cl_uint count = 0;
  const auto pass = [&](const void* value, std::size_t bytes) {
    check(CL(SetKernelArg)(entry.kernel.get(), count++, bytes, value), "passing an argument to a kernel");
  };
  const auto pass_buffer = [&](cl_mem memory) { pass(&memory, sizeof(cl_mem)); };
  for (const void* address : arguments.buffers) pass_buffer(address ? locate(address).memory : nullptr);
  const std::size_t bytes = arguments.numbers.size() * sizeof(Index);
  Owned<cl_mem> numbers;
  if (arguments.numbers_fit()) {
    pass(arguments.numbers.data(), bytes);
  } else {
    numbers.reset(create("passing numbers to a kernel", CL(CreateBuffer), device.context(),
                         CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes, const_cast<Index*>(arguments.numbers.data())));
    pass_buffer(numbers.get());
  }

  const Shape& grid = job.grid;
  const auto threads = static_cast<Index>(entry.most_threads);
  const Index width = group_width(grid, !form.reduces && transposed_axis(pattern.program) == 1, threads);
  const Index height = threads / width;
  const Index groups = ceil_div(grid[0], width) * ceil_div(grid[1], height) * grid[2] * grid[3];
  const std::size_t local[] = {std::size_t(width), std::size_t(height)};
  const std::size_t global[] = {std::size_t(width * groups), std::size_t(height)};
  check(CL(EnqueueNDRangeKernel)(queue, entry.kernel.get(), 2, nullptr, global, local, 0, nullptr, nullptr),
        "launching a kernel");
  device.launched();
  if (is_new) finish_before_exit();
}

// A driver may compile in the background, which must end before its compiler's static objects do. They exist once a
// kernel has run, and exit handlers run in the reverse order of their making.
void finish_before_exit() {
  static bool registered = false;
  if (registered) return;
  active_device().wait();
  registered = true;
  std::atexit([] {
    const std::lock_guard lock(library_lock());
    for (Backend* backend : devices()) static_cast<Device*>(backend)->drain();
  });
}

}  // namespace jfire::opencl
