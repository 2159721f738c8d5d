// What the tests of the OpenCL back end share. They link libafopencl.
#pragma once

#include <af/opencl.h>
#include <gmock/gmock.h>

#include "layer.hpp"

namespace jfire::test {

/// Enough elements for a program to be compiled on its first use.
constexpr dim_t kMany = 1 << 18;

template <class Work>
af_err error_of(const Work& work) {
  try {
    work();
  } catch (const af::exception& error) {
    return error.err();
  }
  return AF_SUCCESS;
}

/// What the driver is asked for during some work.
template <class Work>
Layer traffic_of(const Work& work) {
  layer().launches = 0;
  layer().bytes_moved = 0;
  work();
  return layer();
}

template <class T = float>
std::vector<T> elements(const af::array& array) {
  std::vector<T> values(array.elements());
  array.host(values.data());
  return values;
}

/// A context and a queue that the caller has made.
struct Own {
  explicit Own(cl_command_queue_properties properties = 0)
      : queue(clCreateCommandQueue(context, device, properties, nullptr)) {}
  Own(const Own&) = delete;
  ~Own() {
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
  }

  cl_mem buffer(std::vector<float> values) const {
    return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(float), values.data(), nullptr);
  }

  cl_device_id device = afcl::getDeviceId();
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue;
};

/// The same as the active device, for a while.
struct Added : Own {
  Added() {
    afcl::addDevice(device, context, queue);
    afcl::setDevice(device, context);
  }
  ~Added() { EXPECT_EQ(afcl_delete_device_context(device, context), AF_SUCCESS); }
};

}  // namespace jfire::test
