/// @file
/// Loops whose iterations run as one batch, in C++.
#pragma once

#ifdef __cplusplus
#include <arrayfire.h>

/// `gfor(seq i, n)` or `gfor(seq i, first, last, step)` runs its body once, with `i` standing for all of its values.
#define gfor(var, ...)                                                     \
  for (jf::detail::Gfor jf_gfor{af::seq(__VA_ARGS__)}; jf_gfor.pending();) \
    for (var = jf_gfor.enter(); jf_gfor.once();)

namespace jf {
namespace detail {

/// Keeps the thread in a gfor until the body is left, be it by `break`, `return` or an exception.
class Gfor {
 public:
  explicit Gfor(const af::seq& values) : values_(values, true), pending_(values.size > 0 || af::isSpan(values.s)) {
    require(!in_gfor(), AF_ERR_ARG, "gfor: it cannot be nested in another");
  }
  Gfor(const Gfor&) = delete;
  ~Gfor() { in_gfor() = false; }

  bool pending() const { return pending_; }
  af::seq enter() const { return in_gfor() = true, values_; }
  bool once() {
    const bool first = pending_;
    pending_ = false;
    return first;
  }

 private:
  af::seq values_;
  bool pending_;
};

}  // namespace detail
}  // namespace jf

namespace af {

inline bool gforGet() { return jf::detail::in_gfor(); }
inline void gforSet(bool val) { jf::detail::in_gfor() = val; }
inline bool gforToggle() { return jf::detail::in_gfor() = !gforGet(); }

typedef array (*batchFunc_t)(const array& lhs, const array& rhs);

/// `func(lhs, rhs)`: operands always broadcast.
inline array batchFunc(const array& lhs, const array& rhs, batchFunc_t func) {
  jf::detail::require(func, AF_ERR_ARG, "batchFunc: func is null");
  return func(lhs, rhs);
}

}  // namespace af
#endif
