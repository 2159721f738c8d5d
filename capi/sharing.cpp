// Borrowing, lending and fusion over shared memory, of <jfire.h>.
#include "capi/sharing.hpp"

#include "core/expr/evaluate.hpp"
#include "core/expr/shared.hpp"
#include "core/ops/index.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

auto& loans() {
  static auto* const table = new HandleTable<std::unique_ptr<Loan>, 4>;
  return *table;
}

Shape strides_of(const Mapping& mapping) {
  const Axis* axes = mapping.axes;
  return {{axes[0].stride, axes[1].stride, axes[2].stride, axes[3].stride}};
}

Shape strides_from(const Shape& shape, unsigned ndims, const dim_t* given) {
  Shape strides = strides_of(Layout::contiguous(shape));
  for (unsigned a = 0; given && a < ndims; ++a) strides.extents[a] = given[a];
  return strides;
}

/// Whether the memory of a load that is not shared yet can be shown to the caller as it is.
bool can_lend(const Node& load, bool read_only) {
  if (!read_only) return load.is_contiguous() && is_alone(load);
  for (int a = 0; a < kRank; ++a) {
    if (load.shape[a] > 1 && load.layout.axes[a].stride <= 0) return false;  // Kokkos and PyTorch have none.
  }
  return !load.buffer->original;
}

}  // namespace

Backend& jfire::capi::owner_of(const af_backend& where) {
  const int number = number_of(where);
  Backend* owner = active_backend;
  if (number == AF_BACKEND_CPU || number == JF_BACKEND_SERIAL) return owner->is_host ? *owner : host_backend();
  if (number != AF_BACKEND_DEFAULT && number != owner->id) owner = device_backend();
  require(owner && (number == AF_BACKEND_DEFAULT || number == owner->id), AF_ERR_ARG, "where is ", number,
          ", which is not the memory of a back end in this library");
  require(owner->id != AF_BACKEND_OPENCL, AF_ERR_NOT_SUPPORTED, "OpenCL's memory has no addresses: see <af/opencl.h>");
  if (!owner->is_host) owner->start();
  return *owner;
}

af_array jfire::capi::borrow_handle(Backend& owner, void* data, Type type, const Shape& shape, const Shape& strides,
                                    bool read_only, jf_release release, void* context) {
  const Visit visit(owner);
  const auto [array, buffer] = share(data, type, shape, strides, read_only);
  af_array handle = make_handle(array);
  buffer->release = release;
  buffer->context = context;
  return handle;
}

Loan::Loan(af_array handle, bool read_only) {
  active_backend = peek_anywhere(handle, "arr")->backend;
  require(active_backend->id != AF_BACKEND_OPENCL, AF_ERR_NOT_SUPPORTED,
          "OpenCL's memory has no addresses: see jf_move and <af/opencl.h>");
  const Array& a = peek(handle, "arr");
  settle(a);
  strides = strides_of(Layout::contiguous(a->shape));
  if (evaluate(a)->elements() == 0) return;
  if (!a->is_exposed() && !can_lend(*a, read_only)) rebind(handle, copy(a));
  require(read_only || !a->buffer->read_only, AF_ERR_ARG, "arr is over read-only memory, or its strides overlap");
  for (int axis = 0; axis < kRank; ++axis) {
    if (a->shape[axis] > 1) strides[axis] = a->layout.axes[axis].stride;
  }
  data = a->data();
  buffer_ = a->buffer;
  count_ = read_only && !a->is_exposed() ? &buffer_->pins : &buffer_->exposed;
  ++*count_;
}

Loan::~Loan() {
  if (count_) --*count_;
}

af_err jf_borrow(af_array* out, void* data, unsigned ndims, const dim_t* dims, const dim_t* strides, af_dtype type,
                 af_backend where, bool read_only, jf_release release, void* context) {
  return answer(out, [&] {
    const Shape shape = shape_from(ndims, dims);
    return borrow_handle(owner_of(where), data, checked_type(type), shape, strides_from(shape, ndims, strides),
                         read_only, release, context);
  });
}

af_err jf_eval_into(void* data, unsigned ndims, const dim_t* dims, const dim_t* strides, af_dtype type,
                    af_backend where, af_array in) {
  return guard([&] {
    const Shape shape = shape_from(ndims, dims);
    Backend& owner = owner_of(where);
    Array value = ARRAY(in);
    require(value->elements() > 0 || shape.elements() == 0, AF_ERR_SIZE, "in is empty, but the shape ", shape,
            " is not");
    if (&owner != active_backend) value = move_to(owner, value);
    const Visit visit(owner);
    const Array target = share(data, checked_type(type), shape, strides_from(shape, ndims, strides), false).first;
    assign(target, everything(shape), value);
  });
}

af_err jf_lend(jf_loan* loan, void** data, dim_t* strides, af_array arr, bool read_only) {
  return guard([&] {
    require(loan && data && strides, AF_ERR_ARG, "an output is null");
    loans().reserve(1);
    auto lent = std::make_unique<Loan>(arr, read_only);
    *data = lent->data;
    std::copy_n(lent->strides.extents, kRank, strides);
    *loan = loans().add(std::move(lent));
  });
}

af_err jf_end_loan(jf_loan loan) {
  return loan ? guard([&] { loans().remove(loan, "the loan"); }) : AF_SUCCESS;
}

af_err jf_begin_fusion() {
  return guard([] { begin_fusion(); });
}

af_err jf_end_fusion() {
  return guard([] { end_fusion(); });
}
