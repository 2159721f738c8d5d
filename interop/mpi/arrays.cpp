#include "interop/mpi/arrays.hpp"

#include <array>

#include "core/types.hpp"

namespace jfire::mpi {
namespace {

std::array<af_seq, 4> sequences_of(const Box& box) {
  std::array<af_seq, 4> sequences{};
  for (int a = 0; a < 4; ++a) {
    sequences[a] = {static_cast<double>(box.begin[a]), static_cast<double>(box.begin[a] + box.dims[a] - 1), 1};
  }
  return sequences;
}

}  // namespace

const char* type_name(af_dtype type) {
  ask(af_get_size_of, type);
  return name_of(type);
}

std::string text_of(const af::dim4& dims) {
  std::string text;
  for (int a = 0; a < 4; ++a) text += (a == 0 ? '[' : ' ') + std::to_string(dims[a]);
  return text + ']';
}

Form form_of(const af::dim4& dims, af_dtype type) { return {{dims[0], dims[1], dims[2], dims[3]}, type}; }

af::array dense(af_array handle, const char* name) {
  af_backend home{};
  require(af_get_backend_id(&home, handle) == AF_SUCCESS, AF_ERR_ARG, name,
          handle ? " is not a live handle: it has been released, or never was one" : " is null");
  require(home == af::getActiveBackend(), AF_ERR_ARR_BKND_MISMATCH, name, " is not on the active back end");
  af::array array(ask(af_retain_array, handle));
  require(!array.issparse(), AF_ERR_ARG, name, " is sparse");
  return array;
}

af::array part_of(const af::array& array, const Box& box) {
  if (box.elements() == 0) return af::array(box.dims, array.type());
  return af::array(ask(af_index, array, 4U, sequences_of(box).data()));
}

void assign(af_array target, const Box& box, const af::array& values) {
  if (box.elements() > 0) check(af_assign_seq(&target, target, 4, sequences_of(box).data(), values.get()));
}

}  // namespace jfire::mpi
