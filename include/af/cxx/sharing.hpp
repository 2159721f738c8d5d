/// @file
/// The functions of <jfire.h> for shared memory and threads.
#pragma once

#include <af/cxx/array.hpp>

namespace jf {

inline void setNumThreads(int count) { detail::check(jf_set_num_threads(count)); }
inline int getNumThreads() { return detail::ask(jf_get_num_threads); }

/// An array over the caller's memory, which is read-only if its elements are const. `strides` is null, or has four.
template <class Element>
af::array borrow(Element* data, const af::dim4& dims, const dim_t* strides = nullptr,
                 af::Backend where = AF_BACKEND_CPU, jf_release release = nullptr, void* context = nullptr) {
  using Plain = typename std::remove_const<Element>::type;
  return detail::make(jf_borrow, const_cast<Plain*>(data), 4U, dims.get(), strides, detail::type_of<Plain>(), where,
                      std::is_const<Element>::value, release, context);
}

/// Computes `in` straight into the caller's memory, which has its shape.
template <class Element>
void evalInto(Element* data, const af::array& in, const dim_t* strides = nullptr, af::Backend where = AF_BACKEND_CPU) {
  detail::check(jf_eval_into(data, 4, in.dims().get(), strides, detail::type_of<Element>(), where, in.get()));
}

/// Runs `body`, in which only the library may write to the shared memory that it reads. Expressions over that fuse.
template <class Body>
void fused(Body&& body) {
  struct Unwinding {
    bool failed;
    ~Unwinding() {
      if (failed) jf_end_fusion();
    }
  };
  detail::check(jf_begin_fusion());
  Unwinding unwinding{true};
  body();
  unwinding.failed = false;
  detail::check(jf_end_fusion());
}

inline af::array fromDLPack(DLManagedTensorVersioned* tensor) { return detail::make(jf_from_dlpack, tensor); }
inline af::array fromDLPack(DLManagedTensor* tensor) { return detail::make(jf_from_legacy_dlpack, tensor); }
inline DLManagedTensorVersioned* toDLPack(const af::array& in, int ndims = -1, bool read_only = false) {
  return detail::ask(jf_to_dlpack, in, ndims, read_only);
}
inline DLManagedTensor* toLegacyDLPack(const af::array& in, int ndims = -1) {
  return detail::ask(jf_to_legacy_dlpack, in, ndims);
}

}  // namespace jf
