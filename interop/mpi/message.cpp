#include "interop/mpi/message.hpp"

#include <climits>
#include <cstdlib>
#include <cstring>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

namespace jfire::mpi {
namespace {

bool is_host(af_backend backend) { return backend == AF_BACKEND_CPU || backend == JF_BACKEND_SERIAL; }

/// Whether MPI takes addresses in the active back end's memory.
bool mpi_reaches_arrays() {
  const af_backend backend = af::getActiveBackend();
  if (is_host(backend) || backend == AF_BACKEND_OPENCL) return is_host(backend);
  static const char* const setting = std::getenv("JFIRE_MPI_GPU_AWARE");
  if (setting && *setting) {
    require(!strcmp(setting, "0") || !strcmp(setting, "1"), AF_ERR_ARG, "JFIRE_MPI_GPU_AWARE is '", setting,
            "', not 0 or 1");
    return *setting == '1';
  }
#ifdef OMPI_HAVE_MPI_EXT_CUDA
  if (backend == AF_BACKEND_CUDA) return MPIX_Query_cuda_support() == 1;
#endif
#ifdef OMPI_HAVE_MPI_EXT_ROCM
  if (backend == JF_BACKEND_HIP) return MPIX_Query_rocm_support() == 1;
#endif
  return false;
}

void wait_for_device() {
  if (!is_host(af::getActiveBackend())) af::sync();
}

}  // namespace

Bytes::Bytes(dim_t bytes) {
  if (bytes <= INT_MAX) {
    count = static_cast<int>(bytes);
    return;
  }
  constexpr int kPiece = 1 << 30;
  MPI_Datatype parts[2] = {MPI_BYTE, MPI_BYTE};
  check_mpi(MPI_Type_contiguous(kPiece, MPI_BYTE, parts));
  const int counts[2] = {static_cast<int>(bytes / kPiece), static_cast<int>(bytes % kPiece)};
  const MPI_Aint offsets[2] = {0, static_cast<MPI_Aint>(bytes - counts[1])};
  check_mpi(MPI_Type_create_struct(2, counts, offsets, parts, &type));
  check_mpi(MPI_Type_free(parts));
  check_mpi(MPI_Type_commit(&type));
}

Bytes::~Bytes() {
  if (type != MPI_BYTE) MPI_Type_free(&type);
}

void send(const void* data, dim_t bytes, int to, MPI_Comm comm) {
  const Bytes size(bytes);
  check_mpi(MPI_Send(data, size.count, size.type, to, 0, comm));
}

void receive(void* data, dim_t bytes, int from, MPI_Comm comm) {
  const Bytes size(bytes);
  check_mpi(MPI_Recv(data, size.count, size.type, from, 0, comm, MPI_STATUS_IGNORE));
}

void broadcast(void* data, dim_t bytes, int root, MPI_Comm comm) {
  const Bytes size(bytes);
  check_mpi(MPI_Bcast(data, size.count, size.type, root, comm));
}

MPI_Request start_send(const void* data, dim_t bytes, int to, MPI_Comm comm, int tag) {
  const Bytes size(bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Isend(data, size.count, size.type, to, tag, comm, &request));
  return request;
}

MPI_Request start_receive(void* data, dim_t bytes, int from, MPI_Comm comm, int tag) {
  const Bytes size(bytes);
  MPI_Request request = MPI_REQUEST_NULL;
  check_mpi(MPI_Irecv(data, size.count, size.type, from, tag, comm, &request));
  return request;
}

void wait_for(std::vector<MPI_Request>& requests) {
  check_mpi(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
  requests.clear();
}

Parcel::Parcel(dim_t bytes) : is_staged_(!mpi_reaches_arrays()) {
  if (bytes == 0) return;
  if (is_staged_) {
    memory_.reset(static_cast<char*>(ask(af_alloc_pinned, bytes)), af_free_pinned);
  } else {
    memory_.reset(static_cast<char*>(ask(af_alloc_device_v2, bytes)), af_free_device_v2);
  }
}

void Parcel::put(dim_t offset, const af::array& values) {
  const Form form = form_of(values);
  if (form.bytes() == 0) return;
  char* const place = data() + offset;
  check(is_staged_ ? af_get_data_ptr(place, values.get())
                   : jf_eval_into(place, 4, form.dims, nullptr, form.type, AF_BACKEND_DEFAULT, values.get()));
}

void Parcel::take(dim_t offset, af_array target, const Box& box) const {
  if (box.elements() == 0) return;
  char* const place = data() + offset;
  const af_dtype type = ask(af_get_type, target);
  const dim_t* const dims = box.dims.get();
  af_array values = nullptr;
  check(is_staged_ ? af_create_array(&values, place, 4, dims, type)
                   : jf_borrow(&values, place, 4, dims, nullptr, type, AF_BACKEND_DEFAULT, true, nullptr, nullptr));
  const af::array owner(values);
  jf::fused([&] { assign(target, box, owner), check(af_eval(target)); });
}

void Parcel::finish() const {
  if (!is_staged_) wait_for_device();
}

Message::Message(const af::array& values) : array_(values) { open(true); }

Message::Message(const Form& form) : array_(form.shape(), form.type) { open(false); }

void Message::open(bool read_only) {
  bytes = static_cast<dim_t>(array_.bytes());
  if (bytes == 0) return;
  if (!mpi_reaches_arrays()) {
    staging_ = Parcel(bytes);
    data = staging_.data();
    return read_only ? staging_.put(0, array_) : array_.eval();
  }
  array_.eval();
  if (!ask(af_is_linear, array_)) array_ = array_.copy();
  jf_loan loan = nullptr;
  void* address = nullptr;
  dim_t strides[4];
  check(jf_lend(&loan, &address, strides, array_.get(), read_only));
  loan_.reset(loan, jf_end_loan);
  data = static_cast<char*>(address);
  wait_for_device();
}

af::array Message::received() {
  if (staging_.data()) check(af_write_array(array_.get(), data, bytes, afHost));
  loan_.reset();
  data = nullptr;
  return std::move(array_);
}

}  // namespace jfire::mpi
