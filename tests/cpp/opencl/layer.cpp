#include "layer.hpp"

#include <CL/cl_layer.h>

#include <cstring>

using jfire::test::layer;

jfire::test::Layer& jfire::test::layer() {
  static Layer state;
  return state;
}

namespace {

cl_icd_dispatch below, own;

cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* needed) {
  const cl_int status = below.clGetDeviceInfo(device, name, size, value, needed);
  if (status != CL_SUCCESS || !value) return status;
  if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && layer().hides_shared_memory) *static_cast<cl_bool*>(value) = CL_FALSE;
  if (name == CL_DEVICE_EXTENSIONS && layer().hides_doubles) *static_cast<char*>(value) = 0;
  return status;
}

/// For the functions whose fifth parameter is a number of bytes.
template <auto member, class Result, class... Rest>
Result moving(cl_command_queue queue, cl_mem memory, cl_bool blocks, size_t offset, size_t bytes, Rest... rest) {
  layer().bytes_moved += bytes;
  return (below.*member)(queue, memory, blocks, offset, bytes, rest...);
}

template <class... Rest>
void* mapping(cl_command_queue queue, cl_mem memory, cl_bool blocks, cl_map_flags flags, size_t offset, size_t bytes,
              Rest... rest) {
  layer().bytes_moved += bytes;
  return below.clEnqueueMapBuffer(queue, memory, blocks, flags, offset, bytes, rest...);
}

template <class... Parameters>
cl_int launching(Parameters... parameters) {
  if (layer().is_out_of_memory) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  ++layer().launches;
  return below.clEnqueueNDRangeKernel(parameters...);
}

}  // namespace

cl_int clGetLayerInfo(cl_layer_info param_name, size_t, void* param_value, size_t* param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  if (param_value) *static_cast<cl_layer_api_version*>(param_value) = CL_LAYER_API_VERSION_100;
  if (param_value_size_ret) *param_value_size_ret = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch, cl_uint* num_entries_ret,
                   const cl_icd_dispatch** layer_dispatch_ret) {
  constexpr cl_uint kEntries = sizeof(cl_icd_dispatch) / sizeof(void*);
  *num_entries_ret = num_entries < kEntries ? num_entries : kEntries;
  std::memcpy(&below, target_dispatch, *num_entries_ret * sizeof(void*));
  own = below;
  own.clGetDeviceInfo = device_info;
  own.clEnqueueReadBuffer = moving<&cl_icd_dispatch::clEnqueueReadBuffer>;
  own.clEnqueueWriteBuffer = moving<&cl_icd_dispatch::clEnqueueWriteBuffer>;
  own.clEnqueueMapBuffer = mapping;
  own.clEnqueueNDRangeKernel = launching;
  *layer_dispatch_ret = &own;
  return CL_SUCCESS;
}
