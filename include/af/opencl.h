/// @file
/// Sharing the OpenCL back end's contexts, queues and buffers with your own OpenCL code. Only a build with OpenCL has
/// these functions, and they need that back end to be the active one.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>
#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  AFCL_DEVICE_TYPE_CPU = CL_DEVICE_TYPE_CPU,
  AFCL_DEVICE_TYPE_GPU = CL_DEVICE_TYPE_GPU,
  AFCL_DEVICE_TYPE_ACC = CL_DEVICE_TYPE_ACCELERATOR,
  AFCL_DEVICE_TYPE_UNKNOWN = -1
} afcl_device_type;

typedef enum {
  AFCL_PLATFORM_AMD = 0,
  AFCL_PLATFORM_APPLE = 1,
  AFCL_PLATFORM_INTEL = 2,
  AFCL_PLATFORM_NVIDIA = 3,
  AFCL_PLATFORM_BEIGNET = 4,
  AFCL_PLATFORM_POCL = 5,
  AFCL_PLATFORM_UNKNOWN = -1
} afcl_platform;

/// The active device's context. With `retain`, the caller gets a reference to release.
AFAPI af_err afcl_get_context(cl_context* ctx, bool retain);

/// The in-order queue that takes all work of the active device. With `retain`, the caller gets a reference to release.
AFAPI af_err afcl_get_queue(cl_command_queue* queue, bool retain);

AFAPI af_err afcl_get_device_id(cl_device_id* id);

/// As af_set_device, for the first device with this id.
AFAPI af_err afcl_set_device_id(cl_device_id id);

/// Adds a device with the caller's context and in-order queue after the others, unless it is among them. For a null
/// queue the library makes one. It keeps references of its own until afcl_delete_device_context.
AFAPI af_err afcl_add_device_context(cl_device_id dev, cl_context ctx, cl_command_queue que);

/// As af_set_device, for the device with this id and context.
AFAPI af_err afcl_set_device_context(cl_device_id dev, cl_context ctx);

/// Removes a device that the caller has added. Its arrays can then only be released, later devices move up by one, and
/// threads that had chosen it get the default device.
AFAPI af_err afcl_delete_device_context(cl_device_id dev, cl_context ctx);

AFAPI af_err afcl_get_device_type(afcl_device_type* res);
AFAPI af_err afcl_get_platform(afcl_platform* res);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>

namespace afcl {

using deviceType = afcl_device_type;
using platform = afcl_platform;

inline cl_context getContext(bool retain = false) { return jf::detail::ask(afcl_get_context, retain); }
inline cl_command_queue getQueue(bool retain = false) { return jf::detail::ask(afcl_get_queue, retain); }
inline cl_device_id getDeviceId() { return jf::detail::ask(afcl_get_device_id); }
inline void setDeviceId(cl_device_id id) { jf::detail::check(afcl_set_device_id(id)); }
inline void addDevice(cl_device_id dev, cl_context ctx, cl_command_queue que) {
  jf::detail::check(afcl_add_device_context(dev, ctx, que));
}
inline void setDevice(cl_device_id dev, cl_context ctx) { jf::detail::check(afcl_set_device_context(dev, ctx)); }
inline void deleteDevice(cl_device_id dev, cl_context ctx) { jf::detail::check(afcl_delete_device_context(dev, ctx)); }
inline deviceType getDeviceType() { return jf::detail::ask(afcl_get_device_type); }
inline platform getPlatform() { return jf::detail::ask(afcl_get_platform); }

/// An array over a buffer of the active context. It takes over the caller's reference, or with `retain` one of its own.
inline af::array array(af::dim4 idims, cl_mem buf, af::dtype type, bool retain = false) {
  af::array result(jf::detail::ask(af_device_array, static_cast<void*>(buf), 4U, idims.get(), type));
  if (retain) clRetainMemObject(buf);
  return result;
}
inline af::array array(dim_t dim0, cl_mem buf, af::dtype type, bool retain = false) {
  return array(af::dim4(dim0), buf, type, retain);
}
inline af::array array(dim_t dim0, dim_t dim1, cl_mem buf, af::dtype type, bool retain = false) {
  return array(af::dim4(dim0, dim1), buf, type, retain);
}
inline af::array array(dim_t dim0, dim_t dim1, dim_t dim2, cl_mem buf, af::dtype type, bool retain = false) {
  return array(af::dim4(dim0, dim1, dim2), buf, type, retain);
}
inline af::array array(dim_t dim0, dim_t dim1, dim_t dim2, dim_t dim3, cl_mem buf, af::dtype type,
                       bool retain = false) {
  return array(af::dim4(dim0, dim1, dim2, dim3), buf, type, retain);
}

}  // namespace afcl
#endif
