// A small client of the C API for tests: owning handles, and calls that throw where the library returns an error.
#pragma once

#include <arrayfire.h>

#include <array>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace jfire::test {

/// Elements in column-major order.
using Values = std::vector<double>;

/// One sequence for each leading axis.
using Slices = std::vector<af_seq>;

inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr af_dtype kAllTypes[] = {f32, c32, f64, c64, b8, s32, u32, u8, s64, u64, s16, u16, f16, s8};

struct Shape : std::array<dim_t, 4> {
  Shape(dim_t d0 = 1, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1) : array{d0, d1, d2, d3} {}
  dim_t elements() const { return at(0) * at(1) * at(2) * at(3); }
};

/// A call that did not return AF_SUCCESS.
struct Failure : std::runtime_error {
  explicit Failure(af_err code);
  af_err code;
};

/// This thread's last error message.
std::string last_error();

/// Throws a Failure unless `code` is AF_SUCCESS.
void check(af_err code);

/// Owns one handle. A copy is a retained handle, and assignment releases the old handle after taking the new one.
class Array {
 public:
  explicit Array(af_array handle = nullptr) : handle_(handle) {}
  Array(const Array& other);
  Array(Array&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Array& operator=(Array other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Array();

  operator af_array() const { return handle_; }
  af_array* address() { return &handle_; }

 private:
  af_array handle_;
};

/// Calls a function whose first parameter receives a `Result`.
template <class Result, class... Parameters, class... Arguments>
Result query(af_err (*function)(Result*, Parameters...), const Arguments&... arguments) {
  Result result{};
  check(function(&result, arguments...));
  return result;
}

/// Calls a function that gives one array.
template <class Function, class... Arguments>
Array call(Function function, const Arguments&... arguments) {
  return Array(query(function, arguments...));
}

/// Calls a function that gives two arrays.
template <class Function, class... Arguments>
std::pair<Array, Array> call_pair(Function function, const Arguments&... arguments) {
  std::pair<Array, Array> results;
  check(function(results.first.address(), results.second.address(), arguments...));
  return results;
}

/// Calls a function that gives a host number, and returns the real part.
template <class Function, class... Arguments>
double call_number(Function function, const Arguments&... arguments) {
  double real = 0;
  double imaginary = 0;
  check(function(&real, &imaginary, arguments...));
  return real;
}

Shape shape_of(af_array array);

/// The elements as they are stored, read as `T`.
template <class T>
std::vector<T> read(af_array array) {
  const size_t width = query(af_get_size_of, query(af_get_type, array));
  std::vector<T> data(shape_of(array).elements() * width / sizeof(T));
  if (!data.empty()) check(af_get_data_ptr(data.data(), array));
  return data;
}

/// A column of `type`, which `T` has to match.
template <class T>
Array column_of(const std::vector<T>& data, af_dtype type) {
  return call(af_create_array, data.data(), 4, Shape(data.size()).data(), type);
}

/// The elements of a real array.
Values values(af_array array);

/// An evaluated array that shares nothing.
Array make(const Values& data, const Shape& shape, af_dtype type = f32);
Array column(const Values& data, af_dtype type = f32);

Array constant(double value, const Shape& shape, af_dtype type = f32);
Array range(const Shape& shape, int axis = 0, af_dtype type = f32);
Array randu(const Shape& shape, af_dtype type = f32);
Array evaluated(Array array);

/// The positions from `first` to `last` inclusive.
af_seq seq(dim_t first, dim_t last, dim_t step = 1);
af_seq only(dim_t position);
Array slice(af_array array, const Slices& slices);

/// `target` with a part replaced, under a new handle. The C++ and Python clients write `a = assigned(a, ...)`.
Array assigned(af_array target, const Slices& slices, af_array source);

/// Replaces a part through the target's own handle, as C programs do.
void assign(Array& target, const Slices& slices, af_array source);

Array operator+(const Array& left, const Array& right);
Array operator-(const Array& left, const Array& right);
Array operator*(const Array& left, const Array& right);
Array operator+(const Array& left, double right);
Array operator*(const Array& left, double right);

/// What af_device_mem_info reports.
struct Pool {
  size_t bytes;
  size_t buffers;
  size_t locked_bytes;
  size_t locked_buffers;
};
Pool pool();

/// Whether this thread computes on a GPU.
bool on_gpu();

/// Puts this thread on a back end for a while.
class OnBackend {
 public:
  explicit OnBackend(af_backend backend) { check(af_set_backend(backend)); }
  ~OnBackend() { af_set_backend(previous_); }

 private:
  af_backend previous_ = query(af_get_active_backend);
};

/// Copies as a caller would, from the host to a pointer from the active back end, or on CUDA the other way too.
void copy_bytes(void* to, const void* from, size_t bytes, size_t offset = 0);

}  // namespace jfire::test
