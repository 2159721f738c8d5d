/// @file
/// af::array, which owns one handle.
#pragma once

#include <af/cxx/number.hpp>
#include <climits>
#include <initializer_list>

struct _cl_mem;  // NOLINT(bugprone-reserved-identifier): OpenCL's name.

namespace jf {
namespace detail {

template <class Element>
Element* device_pointer(void* name, Element* /*type*/) {
  return static_cast<Element*>(name);
}
inline _cl_mem** device_pointer(void* name, _cl_mem** /*type*/) { return new _cl_mem*(static_cast<_cl_mem*>(name)); }

}  // namespace detail
}  // namespace jf

namespace af {

class array_proxy;
class index;

/// What an array and a selection from one have in common. Self gives its `value()`.
template <class Self, class Array = array, class Proxy = array_proxy, class Index = index>
class array_interface {
 public:
  dtype type() const { return ask(af_get_type); }
  dim_t elements() const { return ask(af_get_elements); }
  unsigned numdims() const { return ask(af_get_numdims); }
  dim_t dims(unsigned dim) const { return dims()[dim]; }
  dim4 dims() const {
    dim4 d;
    jf::detail::check(af_get_dims(&d[0], &d[1], &d[2], &d[3], self().value().get()));
    return d;
  }

  /// The size of the elements.
  size_t bytes() const { return static_cast<size_t>(elements()) * jf::detail::ask(af_get_size_of, type()); }
  /// The size of the buffer that they lie in.
  size_t allocated() const { return ask(af_get_allocated_bytes); }

  bool isempty() const { return ask(af_is_empty); }
  bool isscalar() const { return ask(af_is_scalar); }
  bool isvector() const { return ask(af_is_vector); }
  bool isrow() const { return ask(af_is_row); }
  bool iscolumn() const { return ask(af_is_column); }
  bool iscomplex() const { return ask(af_is_complex); }
  bool isreal() const { return ask(af_is_real); }
  bool isdouble() const { return ask(af_is_double); }
  bool issingle() const { return ask(af_is_single); }
  bool ishalf() const { return ask(af_is_half); }
  bool isrealfloating() const { return ask(af_is_realfloating); }
  bool isfloating() const { return ask(af_is_floating); }
  bool isinteger() const { return ask(af_is_integer); }
  bool isbool() const { return ask(af_is_bool); }
  bool issparse() const { return ask(af_is_sparse); }

  /// The number of elements that are not zero. `count<dim_t>` has no limit.
  int nonzeros() const {
    const double count = jf::detail::ask(af_count_all, nullptr, self().value());
    jf::detail::require(count <= INT_MAX, AF_ERR_SIZE, "nonzeros: an int cannot hold the count; use count<dim_t>");
    return static_cast<int>(count);
  }

  void eval() const { jf::detail::check(af_eval(self().value().get())); }
  void lock() const { jf::detail::check(af_lock_array(self().value().get())); }
  void unlock() const { jf::detail::check(af_unlock_array(self().value().get())); }
  bool isLocked() const { return ask(af_is_locked_array); }

  Array copy() const { return Array(ask(af_copy_array)); }
  Array as(dtype type) const { return Array(ask(af_cast, type)); }
  Array T() const { return Array(ask(af_transpose, false)); }
  Array H() const { return Array(ask(af_transpose, true)); }
  Array operator!() const { return Array(ask(af_not)); }
  Array operator~() const { return Array(ask(af_bitnot)); }
  Array operator-() const {
    const Array& a = self().value();
    // From -0, so that zeros change sign too.
    const cdouble minus_zero(-0.0, -0.0);
    const Array zero(jf::detail::ask(jf_operand, &minus_zero, c64, a, JF_OPERAND_CAST));
    return Array(jf::detail::ask(af_sub, zero, a, true));
  }

  // One index alone counts through all elements in column-major order. Axes without an index are taken whole.
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a qualifier.
#define JF_SELECTORS(Const)                                                                                      \
  Const Proxy operator()(Index s0) Const { return Proxy(self(), s0); }                                           \
  Const Proxy operator()(Index s0, Index s1) Const { return Proxy(self(), s0, s1); }                             \
  Const Proxy operator()(Index s0, Index s1, Index s2) Const { return Proxy(self(), s0, s1, s2); }               \
  Const Proxy operator()(Index s0, Index s1, Index s2, Index s3) Const { return Proxy(self(), s0, s1, s2, s3); } \
  Const Proxy row(dim_t i) Const { return (*this)(i, span); }                                                    \
  Const Proxy col(dim_t i) Const { return (*this)(span, i); }                                                    \
  Const Proxy slice(dim_t i) Const { return (*this)(span, span, i); }                                            \
  Const Proxy rows(dim_t first, dim_t last) Const { return (*this)(between(first, last), span); }                \
  Const Proxy cols(dim_t first, dim_t last) Const { return (*this)(span, between(first, last)); }                \
  Const Proxy slices(dim_t first, dim_t last) Const { return (*this)(span, span, between(first, last)); }
  JF_SELECTORS()
  JF_SELECTORS(const)
#undef JF_SELECTORS
  // NOLINTEND(bugprone-macro-parentheses)

 private:
  const Self& self() const { return static_cast<const Self&>(*this); }
  static af_seq between(dim_t first, dim_t last) { return {static_cast<double>(first), static_cast<double>(last), 1}; }

  template <class Result, class... Parameters, class... Arguments>
  Result ask(af_err (*function)(Result*, Parameters...), Arguments... arguments) const {
    return jf::detail::ask(function, self().value(), arguments...);
  }
};

/// A column-major array of up to four axes, with value semantics. Copies share memory until one of them is written.
class array : public array_interface<array> {
  using Number = jf::detail::Number;
  template <class Element>
  using Listed = decltype(dtype_traits<Element>::af_type);

 public:
  using array_proxy = af::array_proxy;

  /// An empty f32 array, as is one that has been moved from.
  constexpr array() noexcept : handle_(nullptr) {}
  /// Takes over a handle.
  explicit array(af_array handle) noexcept : handle_(handle) {}
  array(const array& in) : handle_(in.held() ? jf::detail::ask(af_retain_array, in) : nullptr) {}
  array(array&& other) noexcept : handle_(other.release()) {}
  ~array() {
    if (handle_) af_release_array(handle_);
  }

  /// Arrays whose values are yet to be written.
  explicit array(const dim4& dims, dtype ty = f32) : array(jf::detail::ask(af_create_handle, 4U, dims.get(), ty)) {}
  explicit array(dim_t dim0, dtype ty = f32) : array(dim4(dim0), ty) {}
  explicit array(dim_t dim0, dim_t dim1, dtype ty = f32) : array(dim4(dim0, dim1), ty) {}
  explicit array(dim_t dim0, dim_t dim1, dim_t dim2, dtype ty = f32) : array(dim4(dim0, dim1, dim2), ty) {}
  explicit array(dim_t dim0, dim_t dim1, dim_t dim2, dim_t dim3, dtype ty = f32)
      : array(dim4(dim0, dim1, dim2, dim3), ty) {}

  /// Copies host memory, or takes over device memory.
  template <class Element>
  explicit array(const dim4& dims, const Element* pointer, source src = afHost)
      : array(from(dims, pointer, jf::detail::type_of<Element>(), src)) {}
  template <class Element>
  explicit array(dim_t dim0, const Element* pointer, source src = afHost) : array(dim4(dim0), pointer, src) {}
  template <class Element>
  explicit array(dim_t dim0, dim_t dim1, const Element* pointer, source src = afHost)
      : array(dim4(dim0, dim1), pointer, src) {}
  template <class Element>
  explicit array(dim_t dim0, dim_t dim1, dim_t dim2, const Element* pointer, source src = afHost)
      : array(dim4(dim0, dim1, dim2), pointer, src) {}
  template <class Element>
  explicit array(dim_t dim0, dim_t dim1, dim_t dim2, dim_t dim3, const Element* pointer, source src = afHost)
      : array(dim4(dim0, dim1, dim2, dim3), pointer, src) {}

  template <class Element, class = Listed<Element>>
  array(std::initializer_list<Element> list) : array(dim4(static_cast<dim_t>(list.size())), list) {}
  template <class Element, class = Listed<Element>>
  array(const dim4& dims, std::initializer_list<Element> list) : array() {
    jf::detail::require(static_cast<dim_t>(list.size()) >= dims.elements(), AF_ERR_SIZE,
                        "array: the list has fewer values than the shape has elements");
    set(from(dims, list.begin(), jf::detail::type_of<Element>(), afHost));
  }

  /// The elements of `input` in another shape.
  array(const array& input, const dim4& dims) : array(jf::detail::ask(af_moddims, input, 4U, dims.get())) {}
  array(const array& input, dim_t dim0, dim_t dim1 = 1, dim_t dim2 = 1, dim_t dim3 = 1)
      : array(input, dim4(dim0, dim1, dim2, dim3)) {}

  array& operator=(const array& other) { return *this = array(other); }
  array& operator=(array&& other) noexcept {
    set(other.release());
    return *this;
  }

  /// Gives every element this value.
  array& operator=(const Number& value) {
    return *this = array(jf::detail::ask(jf_constant, &value.bytes, value.type, 4U, dims().get(), type()));
  }

  // With an array, as `a = a + b`, so the type and shape may grow. With a real number, both stay.
#define JF_COMPOUND(op, function)                                        \
  array& operator op(const array& rhs) { return update(function, rhs); } \
  array& operator op(const Number& rhs) { return update(function, rhs); }
  JF_COMPOUND(+=, af_add)
  JF_COMPOUND(-=, af_sub)
  JF_COMPOUND(*=, af_mul)
  JF_COMPOUND(/=, af_div)
#undef JF_COMPOUND

  /// The handle, which stays this array's.
  af_array get() const {
    const af_array handle = held();
    return handle ? handle : make_empty();
  }

  /// Takes over a handle in place of the present one.
  void set(af_array handle) noexcept {
    const array old(handle == handle_ ? nullptr : handle_);
    handle_ = handle;
  }

  /// Hands the handle to the caller, and leaves the array empty.
  af_array release() noexcept {
    const af_array handle = handle_;
    handle_ = nullptr;
    return handle;
  }

  /// Copies the elements to host memory.
  void host(void* ptr) const { jf::detail::check(af_get_data_ptr(ptr, get())); }

  /// A host copy of the elements, to be freed with freeHost.
  template <class Element>
  Element* host() const {
    return static_cast<Element*>(download(jf::detail::type_of<Element>()));
  }

  /// The first element.
  template <class Element>
  Element scalar() const {
    expect(jf::detail::type_of<Element>());
    Element first;
    jf::detail::check(af_get_scalar(&first, get()));
    return first;
  }

  /// The device address of the elements, which stays valid until `unlock`. `device<cl_mem>()` gives a copy of the
  /// cl_mem, for the caller to delete.
  template <class Element>
  Element* device() const {
    return jf::detail::device_pointer(jf::detail::ask(af_get_device_ptr, *this), static_cast<Element*>(nullptr));
  }

  /// Overwrites the first `bytes` bytes.
  template <class Element>
  void write(const Element* ptr, size_t bytes, source src = afHost) {
    jf::detail::check(af_write_array(get(), ptr, bytes, src));
  }

 private:
  friend class array_interface<array>;
  using Binary = af_err (*)(af_array*, af_array, af_array, bool);

  const array& value() const { return *this; }
  inline array& update(Binary function, const array& rhs);
  inline array& update(Binary function, const Number& rhs);

  array& become(const array& values) { return jf::detail::check(jf_update(get(), values.get())), *this; }

  static af_array from(const dim4& dims, const void* data, dtype type, source src) {
    if (src == afHost) return jf::detail::ask(af_create_array, data, 4U, dims.get(), type);
    jf::detail::require(src == afDevice, AF_ERR_ARG, "array: the source is neither afHost nor afDevice");
    return jf::detail::ask(af_device_array, const_cast<void*>(data), 4U, dims.get(), type);
  }

  void expect(dtype element) const {
    jf::detail::require(type() == element, AF_ERR_TYPE, "array: its elements are not of the type asked for; see as()");
  }

  void* download(dtype element) const {
    expect(element);
    void* data = jf::detail::ask(af_alloc_host, static_cast<dim_t>(bytes()));
    const af_err code = af_get_data_ptr(data, get());
    if (code != AF_SUCCESS) af_free_host(data);
    jf::detail::check(code);
    return data;
  }

  // An empty array gets its handle when one is first needed, so that declaring it starts and costs nothing. Threads
  // that read it may race to do that.
  af_array held() const { return __atomic_load_n(&handle_, __ATOMIC_RELAXED); }
  __attribute__((cold)) af_array make_empty() const {
    array empty(dim4(0));
    af_array winner = nullptr;
    const bool won =
        __atomic_compare_exchange_n(&handle_, &winner, empty.handle_, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return won ? empty.release() : winner;
  }

  mutable af_array handle_;
};

inline array& eval(array& a) { return a.eval(), a; }
inline const array& eval(const array& a) { return a.eval(), a; }

/// Computes several arrays. Those of one shape share a kernel.
inline void eval(int num, array** arrays) {
  std::vector<af_array> handles;
  for (int i = 0; i < num; ++i) handles.push_back(arrays[i]->get());
  if (num != 0) jf::detail::check(af_eval_multiple(num, handles.data()));
}

template <class... Arrays>
void eval(const array& a, const array& b, const Arrays&... rest) {
  const auto run = [](std::initializer_list<af_array> handles) {
    jf::detail::check(af_eval_multiple(static_cast<int>(handles.size()), const_cast<af_array*>(handles.begin())));
  };
  run({a.get(), b.get(), static_cast<const array&>(rest).get()...});
}

inline void setManualEvalFlag(bool flag) { jf::detail::check(af_set_manual_eval_flag(flag)); }
inline bool getManualEvalFlag() { return jf::detail::ask(af_get_manual_eval_flag); }

}  // namespace af

namespace jf {
namespace detail {

inline af_array raw(const af::array& a) { return a.get(); }

/// The array that a C function returns in its first parameter, given the others.
template <class Function, class... Arguments>
af::array make(Function function, const Arguments&... arguments) {
  return af::array(detail::ask(function, arguments...));
}

/// An output argument of a C function. The array changes after the call, and only if that succeeds, so it may also be
/// an input.
class out {
 public:
  explicit out(af::array& target) : target_(target) {}
  out(const out&) = delete;
  ~out() {
    if (handle_) target_.set(handle_);
  }
  operator af_array*() { return &handle_; }

 private:
  af::array& target_;
  af_array handle_ = nullptr;
};

/// One element, which broadcasts against any shape.
inline af::array operand(const Number& number, const af::array& other, jf_operand_rule rule) {
  return make(jf_operand, &number.bytes, number.type, other, rule);
}

/// Refuses a mask that varies with the iteration of a gfor, since each would select a different number of elements.
inline const af::array& unbatched(const af::array& mask) {
  require(!in_gfor() || mask.dims(3) == 1, AF_ERR_RUNTIME, "gfor: a mask may not depend on its variable; use select");
  return mask;
}

/// `dim`; or for -1 the first axis of `in` whose extent is not 1. The iterations of a gfor are not such an axis.
inline int axis(const af::array& in, dim_t dim) {
  if (dim != -1) return static_cast<int>(dim < 0 || dim > INT_MAX ? INT_MAX : dim);
  const af::dim4 dims = in.dims();
  return dims[0] != 1 ? 0 : dims[1] != 1 ? 1 : dims[2] != 1 ? 2 : dims[3] != 1 && !in_gfor() ? 3 : 0;
}

}  // namespace detail
}  // namespace jf

inline af::array& af::array::update(Binary function, const array& rhs) {
  return become(jf::detail::make(function, *this, rhs, true));
}

inline af::array& af::array::update(Binary function, const Number& rhs) {
  const array result = jf::detail::make(function, *this, jf::detail::operand(rhs, *this, JF_OPERAND_EXACT), true);
  const dtype own = type();
  return jf::detail::is_floating(own) || jf::detail::is_complex(rhs.type) ? become(result) : become(result.as(own));
}
