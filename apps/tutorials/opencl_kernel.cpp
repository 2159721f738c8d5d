// Mixes a kernel of its own with array calls: the longest Collatz sequence that starts below a million.
#include <af/opencl.h>

#include <cstdio>

namespace {

const char* source = R"(
kernel void collatz(global uint* numbers) {
  uint steps = 0;
  for (ulong n = numbers[get_global_id(0)]; n > 1; n = n % 2 ? 3 * n + 1 : n / 2) ++steps;
  numbers[get_global_id(0)] = steps;
})";

}  // namespace

int main() {
  const size_t count = 1000000;
  cl_program program = clCreateProgramWithSource(afcl::getContext(), 1, &source, nullptr, nullptr);
  if (clBuildProgram(program, 0, nullptr, "", nullptr, nullptr) != CL_SUCCESS) return 1;
  cl_kernel kernel = clCreateKernel(program, "collatz", nullptr);

  const af::array numbers = af::range(af::dim4(count), 0, u32);
  auto* memory = static_cast<cl_mem>(numbers.device<void>());  // Evaluates and locks it.
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &memory);
  clEnqueueNDRangeKernel(afcl::getQueue(), kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr);
  numbers.unlock();  // Later calls queue up behind the kernel.

  unsigned steps = 0, start = 0;
  af::max(&steps, &start, numbers);
  std::printf("%u takes %u steps\n", start, steps);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  return start == 837799 && steps == 524 ? 0 : 1;
}
