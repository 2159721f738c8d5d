#include "array.hpp"

#include <gtest/gtest.h>

#include <cstring>

#ifdef JFIRE_OPENCL
#include <af/opencl.h>
#endif
#ifdef JFIRE_CUDA
#include <af/cuda.h>
#elif defined(JFIRE_GPU)
#include <hip/hip_runtime_api.h>
#endif

namespace jfire::test {

Failure::Failure(af_err code) : runtime_error("error " + std::to_string(code) + ": " + last_error()), code(code) {}

std::string last_error() {
  char* text = nullptr;
  af_get_last_error(&text, nullptr);
  if (text == nullptr) return "";
  std::string message = text;
  af_free_host(text);
  return message;
}

void check(af_err code) {
  if (code != AF_SUCCESS) throw Failure(code);
}

Array::Array(const Array& other) : handle_(other.handle_ ? query(af_retain_array, other.handle_) : nullptr) {}

Array::~Array() {
  if (handle_ != nullptr && af_release_array(handle_) != AF_SUCCESS) ADD_FAILURE() << last_error();
}

Shape shape_of(af_array array) {
  Shape shape;
  check(af_get_dims(&shape[0], &shape[1], &shape[2], &shape[3], array));
  return shape;
}

Values values(af_array array) {
  const af_dtype type = query(af_get_type, array);
  if (type == f64) return read<double>(array);
  if (type != f32) return read<double>(call(af_cast, array, f64));
  const auto singles = read<float>(array);
  return {singles.begin(), singles.end()};
}

Array make(const Values& data, const Shape& shape, af_dtype type) {
  if (static_cast<dim_t>(data.size()) != shape.elements()) throw std::logic_error("the data do not fill the shape");
  return evaluated(call(af_cast, call(af_create_array, data.data(), 4, shape.data(), f64), type));
}

Array column(const Values& data, af_dtype type) { return make(data, Shape(data.size()), type); }

Array constant(double value, const Shape& shape, af_dtype type) {
  return call(af_constant, value, 4, shape.data(), type);
}

Array range(const Shape& shape, int axis, af_dtype type) { return call(af_range, 4, shape.data(), axis, type); }

Array randu(const Shape& shape, af_dtype type) { return call(af_randu, 4, shape.data(), type); }

Array evaluated(Array array) {
  check(af_eval(array));
  check(af_sync(-1));
  return array;
}

af_seq seq(dim_t first, dim_t last, dim_t step) { return af_make_seq(first, last, step); }

af_seq only(dim_t position) { return seq(position, position); }

Array slice(af_array array, const Slices& slices) { return call(af_index, array, slices.size(), slices.data()); }

Array assigned(af_array target, const Slices& slices, af_array source) {
  std::vector<af_index_t> indexers(slices.size());
  for (size_t axis = 0; axis < slices.size(); ++axis) {
    check(af_set_seq_indexer(indexers.data(), &slices[axis], axis, false));
  }
  return call(af_assign_gen, target, indexers.size(), indexers.data(), source);
}

void assign(Array& target, const Slices& slices, af_array source) {
  check(af_assign_seq(target.address(), target, slices.size(), slices.data(), source));
}

Array operator+(const Array& left, const Array& right) { return call(af_add, left, right, true); }

Array operator-(const Array& left, const Array& right) { return call(af_sub, left, right, true); }

Array operator*(const Array& left, const Array& right) { return call(af_mul, left, right, true); }

Array operator+(const Array& left, double right) {
  return left + constant(right, shape_of(left), query(af_get_type, left));
}

Array operator*(const Array& left, double right) {
  return left * constant(right, shape_of(left), query(af_get_type, left));
}

Pool pool() {
  Pool state{};
  check(af_device_mem_info(&state.bytes, &state.buffers, &state.locked_bytes, &state.locked_buffers));
  return state;
}

bool on_gpu() { return (query(af_get_active_backend) & (AF_BACKEND_CUDA | JF_BACKEND_HIP)) != 0; }

void copy_bytes(void* to, const void* from, size_t bytes, size_t offset) {
#ifdef JFIRE_OPENCL
  if (query(af_get_active_backend) == AF_BACKEND_OPENCL) {
    auto* const memory = static_cast<cl_mem>(to);
    EXPECT_EQ(clEnqueueWriteBuffer(afcl::getQueue(), memory, CL_TRUE, offset, bytes, from, 0, nullptr, nullptr), 0);
    return;
  }
#endif
  to = static_cast<char*>(to) + offset;
#ifdef JFIRE_CUDA
  if (on_gpu()) {
    EXPECT_EQ(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, query(afcu_get_stream, 0)), cudaSuccess);
    return check(af_sync(-1));
  }
#elif defined(JFIRE_GPU)
  if (on_gpu()) {
    check(af_sync(-1));
    EXPECT_EQ(hipMemcpy(to, from, bytes, hipMemcpyDefault), hipSuccess);
    return;
  }
#endif
  std::memcpy(to, from, bytes);
}

}  // namespace jfire::test
