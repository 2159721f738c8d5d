// The DLPack functions of <jfire.h>.
#include "interop/dlpack/dlpack.hpp"

#include <memory>

#include "capi/sharing.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

dlpack::Code code_of(Type type) {
  if (type == b8) return dlpack::boolean;
  if (is_floating(type)) return is_complex(type) ? dlpack::complex : dlpack::real;
  return is_in(type, kSigned) ? dlpack::signed_integer : dlpack::unsigned_integer;
}

Type type_in(const DLTensor& tensor) {
  for (int number = 0; number < kTypeCount && tensor.lanes == 1; ++number) {
    const auto type = static_cast<Type>(number);
    if (code_of(type) == tensor.code && 8 * width_of(type) == tensor.bits) return type;
  }
  fail(AF_ERR_TYPE, "no element type has DLPack's code ", int{tensor.code}, " with ", int{tensor.bits}, " bits and ",
       tensor.lanes, " lanes");
}

dlpack::Device device_of(const Backend& backend) {
  return backend.is_host ? dlpack::cpu : backend.id == AF_BACKEND_CUDA ? dlpack::cuda : dlpack::rocm;
}

Backend& backend_for(const DLTensor& tensor) {
  const int kind = tensor.device_type == dlpack::cuda_managed ? dlpack::cuda : tensor.device_type;
  if (kind == dlpack::cpu || kind == dlpack::cuda_host || kind == dlpack::rocm_host) return owner_of(AF_BACKEND_CPU);
  require(device_backend() && kind == device_of(*device_backend()), AF_ERR_DEVICE,
          "this library has no back end for DLPack's device type ", tensor.device_type);
  Backend& device = owner_of(device_backend()->id);
  require(tensor.device_type == dlpack::cuda_managed || tensor.device_id == device.native_id(), AF_ERR_DEVICE,
          "the tensor is on device ", tensor.device_id, ", but this process runs on device ", device.native_id());
  return device;
}

template <class Managed>
af_array take(Managed* managed, bool read_only) {
  const DLTensor& tensor = managed->dl_tensor;
  require(tensor.ndim >= 0 && tensor.ndim <= kRank, AF_ERR_SIZE, "the tensor has ", tensor.ndim,
          " axes, but arrays have at most 4");
  Shape shape = column(1), strides = column(1);
  for (int a = 0; a < tensor.ndim; ++a) shape[a] = NON_NULL(tensor.shape)[a];
  checked(shape);
  for (Index a = tensor.ndim - 1, row_major = 1; a >= 0; row_major *= shape.extents[a--]) {
    strides.extents[a] = tensor.strides ? tensor.strides[a] : row_major;
  }
  const auto release = [](void* context) {
    auto* self = static_cast<Managed*>(context);
    if (self->deleter) self->deleter(self);
  };
  char* data = tensor.data ? static_cast<char*>(tensor.data) + tensor.byte_offset : nullptr;
  return borrow_handle(backend_for(tensor), data, type_in(tensor), shape, strides, read_only, release, managed);
}

template <class Managed>
struct Export {
  Export(af_array arr, bool read_only) : loan(arr, read_only), shape(PEEK(arr)->shape) {}
  Loan loan;
  Shape shape;
  Managed managed{};
};

template <class Managed>
Managed* give(af_array arr, int ndims, bool read_only) {
  const Shape shape = peek_anywhere(arr, "arr")->shape;
  int least = kRank;
  while (least > 0 && shape[least - 1] == 1) --least;
  require(ndims == -1 || (ndims >= least && ndims <= kRank), AF_ERR_ARG, "ndims is ", ndims, ", but the shape ", shape,
          " takes ", least, " to 4 axes");
  auto exported = std::make_unique<Export<Managed>>(arr, read_only);
  if (on_device()) active_backend->wait();  // Then any stream may use it.
  const Type type = PEEK(arr)->type;
  Managed& managed = exported->managed;
  managed.dl_tensor = {exported->loan.data,
                       device_of(*active_backend),
                       active_backend->native_id(),
                       ndims == -1 ? greater(least, 1) : ndims,
                       code_of(type),
                       static_cast<std::uint8_t>(8 * width_of(type)),
                       1,
                       exported->shape.extents,
                       exported->loan.strides.extents,
                       0};
  managed.deleter = [](Managed* self) {
    const CallLock lock;
    delete static_cast<Export<Managed>*>(self->manager_ctx);
  };
  managed.manager_ctx = exported.release();
  return &managed;
}

}  // namespace

af_err jf_from_dlpack(af_array* out, DLManagedTensorVersioned* tensor) {
  return answer(out, [&] {
    require(NON_NULL(tensor)->major == dlpack::kMajorVersion, AF_ERR_NOT_SUPPORTED, "the tensor is of DLPack ",
            tensor->major, ", not 1");
    return take(tensor, (tensor->flags & dlpack::kReadOnly) != 0);
  });
}

af_err jf_from_legacy_dlpack(af_array* out, DLManagedTensor* tensor) {
  return answer(out, [&] { return take(NON_NULL(tensor), false); });
}

af_err jf_to_dlpack(DLManagedTensorVersioned** out, af_array arr, int ndims, bool read_only) {
  return answer(out, [&] {
    const Array& a = peek_anywhere(arr, "arr");
    read_only = read_only || (a->is_exposed() && a->buffer->read_only);
    auto* tensor = give<DLManagedTensorVersioned>(arr, ndims, read_only);
    tensor->major = dlpack::kMajorVersion;
    tensor->flags = read_only ? dlpack::kReadOnly : 0;
    return tensor;
  });
}

af_err jf_to_legacy_dlpack(DLManagedTensor** out, af_array arr, int ndims) {
  return answer(out, [&] { return give<DLManagedTensor>(arr, ndims, false); });
}
