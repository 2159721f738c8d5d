#include "linalg/vendor.hpp"

#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"
#include "core/runtime.hpp"

namespace jfire::linalg {

const Vendor& vendor() {
  if (!on_device()) return host_vendor();
  if (active_backend->own_vendor) return *active_backend->own_vendor;
#ifdef JFIRE_CUDA
  if (active_backend->id == AF_BACKEND_CUDA) return cuda_vendor();
#endif
  throw HostOnly{};
}

Array statuses(const Array& a) { return copy(constant(0, s32, batch_like(a, 1))); }

Svd allocate_svd(const Array& a, Vectors vectors) {
  const Index m = a->shape[0], n = a->shape[1];
  const auto room = [&](Index rows, Index columns) {
    return vectors == Vectors::none ? Array() : allocate(a->type, batch_like(a, rows, columns));
  };
  return {room(m, vectors == Vectors::full ? m : n), allocate(real_of(a->type), batch_like(a, n)), room(n, n),
          statuses(a)};
}

}  // namespace jfire::linalg
