#include "capi/staging.hpp"

#include "core/expr/evaluate.hpp"
#include "core/expr/write.hpp"
#include "sparse/matrix.hpp"

namespace jfire::capi {

void run_staged(FunctionRef<void()> body) {
  struct Current : Staging {
    ~Current() { staging = nullptr; }
  } current{{*active_backend, {}}};
  staging = &current;
  const Visit visit(host_backend());
  body();
}

Array moved(Backend& backend, const Array& array) {
  const Visit visit(*array->backend);
  return array->is_sparse() ? sparse::move_to(backend, array) : move_to(backend, settled(array));
}

}  // namespace jfire::capi
