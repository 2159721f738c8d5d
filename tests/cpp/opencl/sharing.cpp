// Devices, and contexts, queues and buffers that the caller shares.
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.hpp"

namespace jfire::test {
namespace {

using testing::ElementsAre;

cl_uint references(cl_mem memory) {
  cl_uint count = 0;
  clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof count, &count, nullptr);
  return count;
}

TEST(OpenCL, DescribesItsDevice) {
  cl_device_type type = 0;
  char name[256];
  clGetDeviceInfo(afcl::getDeviceId(), CL_DEVICE_TYPE, sizeof type, &type, nullptr);
  clGetDeviceInfo(afcl::getDeviceId(), CL_DEVICE_NAME, sizeof name, name, nullptr);
  EXPECT_TRUE(type & afcl::getDeviceType());
  const char* info = af::infoString();
  EXPECT_THAT(info, testing::HasSubstr(std::string("[0] ") + name));
  EXPECT_EQ(afcl::getPlatform() == AFCL_PLATFORM_POCL, testing::Value(info, testing::HasSubstr("Portable Computing")));
  af::freeHost(info);
}

TEST(OpenCL, ItsFunctionsNeedItToBeActive) {
  af::setBackend(AF_BACKEND_CPU);
  EXPECT_EQ(error_of([] { afcl::getQueue(); }), AF_ERR_NOT_SUPPORTED);
  af::setBackend(AF_BACKEND_OPENCL);
}

TEST(OpenCL, TheCallersKernelRunsInOrderOnAnArraysBuffer) {
  const char* source = "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }";
  cl_program program = clCreateProgramWithSource(afcl::getContext(), 1, &source, nullptr, nullptr);
  ASSERT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  cl_kernel kernel = clCreateKernel(program, "twice", nullptr);

  const af::array before = af::range(kMany) + 1;
  af::array x;
  x = before;
  const std::unique_ptr<cl_mem> memory(x.device<cl_mem>());
  const size_t count = kMany;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), memory.get());
  ASSERT_EQ(clEnqueueNDRangeKernel(afcl::getQueue(), kernel, 1, nullptr, &count, nullptr, 0, nullptr, nullptr), 0);
  x.unlock();
  EXPECT_EQ(af::sum<double>(x), kMany * (kMany + 1.0));
  EXPECT_EQ(af::sum<double>(before), kMany * (kMany + 1.0) / 2);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
}

TEST(OpenCL, AllocatesBuffersAndTheirBoxedForm) {
  void *plain = nullptr, *boxed = nullptr;
  ASSERT_EQ(af_alloc_device_v2(&plain, 8), AF_SUCCESS);
  ASSERT_EQ(af_alloc_device(&boxed, 8), AF_SUCCESS);
  for (cl_mem memory : {static_cast<cl_mem>(plain), *static_cast<cl_mem*>(boxed)}) {
    const float values[] = {3, 4};
    ASSERT_EQ(clEnqueueWriteBuffer(afcl::getQueue(), memory, CL_TRUE, 0, 8, values, 0, nullptr, nullptr), CL_SUCCESS);
    EXPECT_THAT(elements(afcl::array(2, memory, f32) + 1), ElementsAre(4, 5));
  }
  EXPECT_EQ(af_free_device_v2(plain), AF_SUCCESS);
  EXPECT_EQ(af_free_device(boxed), AF_SUCCESS);
  EXPECT_EQ(af_free_device(boxed), AF_ERR_ARG);
}

TEST(OpenCL, ComputesInTheCallersContextAndGivesItsReferencesBack) {
  const Added own;
  EXPECT_EQ(afcl::getContext(), own.context);
  EXPECT_EQ(afcl::getQueue(), own.queue);
  cl_mem memory = own.buffer({3, 1, 2});
  {
    const af::array x = afcl::array(3, memory, f32, true);
    EXPECT_THAT(elements(af::sort(x * 2)), ElementsAre(2, 4, 6));
    af::array y = af::constant(0, 3);
    ASSERT_EQ(af_write_array(y.get(), memory, 8, afDevice), AF_SUCCESS);
    EXPECT_THAT(elements(y), ElementsAre(3, 1, 0));
    EXPECT_EQ(error_of([&] { afcl::array(4, memory, f32, true); }), AF_ERR_SIZE);
  }
  af::sync();
  EXPECT_EQ(references(memory), 1U);
  clReleaseMemObject(memory);
}

TEST(OpenCL, MakesASparseMatrixFromBuffers) {
  const af::array values = af::range(3) + 1, starts = af::range(af::dim4(4), 0, s32), columns = 2 - starts(af::seq(3));
  const auto memory = [](const af::array& part) { return part.device<void>(); };
  af_array matrix = nullptr;
  ASSERT_EQ(af_create_sparse_array_from_ptr(&matrix, 3, 3, 3, memory(values), static_cast<int*>(memory(starts)),
                                            static_cast<int*>(memory(columns)), f32, AF_STORAGE_CSR, afDevice),
            AF_SUCCESS);
  for (const af::array* part : {&values, &starts, &columns}) part->unlock();
  EXPECT_THAT(elements(af::dense(af::array(matrix))), ElementsAre(0, 0, 3, 0, 2, 0, 1, 0, 0));
}

TEST(OpenCL, RefusesForeignObjects) {
  const Own own, unordered(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const int count = af::getDeviceCount();
  cl_mem memory = own.buffer({1});
  EXPECT_EQ(error_of([&] { afcl::array(1, memory, f32, true); }), AF_ERR_ARG);
  EXPECT_EQ(references(memory), 1U);
  clReleaseMemObject(memory);
  EXPECT_EQ(afcl_add_device_context(own.device, own.context, unordered.queue), AF_ERR_ARG);
  EXPECT_EQ(afcl_add_device_context(own.device, unordered.context, unordered.queue), AF_ERR_ARG);
  EXPECT_EQ(afcl_add_device_context(own.device, nullptr, nullptr), AF_ERR_ARG);
  EXPECT_EQ(afcl_set_device_context(own.device, own.context), AF_ERR_ARG);
  EXPECT_EQ(afcl_set_device_id(nullptr), AF_ERR_ARG);
  EXPECT_EQ(afcl_delete_device_context(own.device, afcl::getContext()), AF_ERR_ARG);
  EXPECT_EQ(af::getDeviceCount(), count);
}

TEST(OpenCL, ArraysBelongToOneDevice) {
  const int count = af::getDeviceCount();
  const af::array first = af::range(3);
  af::array second;
  {
    const Added own;
    EXPECT_EQ(af::getDevice(), count);
    EXPECT_EQ(af::getDeviceCount(), count + 1);
    EXPECT_EQ(error_of([&] { af::sum(first); }), AF_ERR_DEVICE);
    second = jf::moveTo(first, AF_BACKEND_OPENCL) + 1;
    EXPECT_EQ(af::getDeviceId(second), count);
    af::setBackend(AF_BACKEND_CPU);
    af::setBackend(AF_BACKEND_OPENCL);
    EXPECT_THAT(elements(second), ElementsAre(1, 2, 3));
  }
  EXPECT_EQ(af::getDevice(), 0);
  EXPECT_EQ(af::getDeviceCount(), count);
  EXPECT_EQ(error_of([&] { af::sum(second); }), AF_ERR_DEVICE);
  EXPECT_EQ(error_of([&] { jf::moveTo(second, AF_BACKEND_CPU); }), AF_ERR_DEVICE);
  EXPECT_THAT(elements(first), ElementsAre(0, 1, 2));
}

TEST(OpenCL, ADeviceWithoutDoublesRefusesThemAndStillSums) {
  layer().hides_doubles = true;
  const Added own;
  layer().hides_doubles = false;
  EXPECT_FALSE(af::isDoubleAvailable(af::getDevice()));
  const af::array x = af::range(kMany);
  const double value = 1;
  EXPECT_EQ(error_of([&] { af::array(1, &value); }), AF_ERR_NO_DBL);
  EXPECT_EQ(error_of([] { af::constant(1, 3, c64); }), AF_ERR_NO_DBL);
  EXPECT_EQ(error_of([] { af::randu(3, f64); }), AF_ERR_NO_DBL);
  EXPECT_EQ(error_of([&] { x.as(f64); }), AF_ERR_NO_DBL);
  EXPECT_EQ(af::sum<double>(x), kMany * (kMany - 1.0) / 2);
  EXPECT_EQ(af::mean<double>(x.as(s32)), (kMany - 1.0) / 2);
}

TEST(OpenCL, AForkedChildGetsAnErrorAndTheCpu) {
  af::array x = af::range(3);
  x.eval();
  const pid_t child = fork();
  if (child == 0) {
    const bool refuses = error_of([&] { elements(x); }) == AF_ERR_RUNTIME;
    x = af::array(af_array{});
    af::deviceGC();
    af::setBackend(AF_BACKEND_CPU);
    _exit(refuses && af::sum<int>(af::range(4)) == 6 ? 0 : 1);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace jfire::test
