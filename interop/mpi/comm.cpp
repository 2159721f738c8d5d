#include "interop/mpi/comm.hpp"

#include <unistd.h>

#include "interop/mpi/call.hpp"

namespace jfire::mpi {
namespace {

bool asked(int (*question)(int*)) {
  int answer = 0;
  question(&answer);
  return answer != 0;
}

void require_running() {
  require(asked(MPI_Initialized), AF_ERR_RUNTIME, "MPI is not running: call MPI_Init first");
  require(!asked(MPI_Finalized), AF_ERR_RUNTIME, "MPI has been finalized");
}

/// `callers` is only called while MPI runs.
template <class Callers>
af_err create_comm(jf_mpi_comm* out, const Callers& callers, const char* function = __builtin_FUNCTION()) {
  return local_call(
      [&] {
        require_running();
        const auto comm = std::make_shared<Comm>(callers());
        Call(*comm, "jf_mpi_create_comm").run([&](Call&) { NON_NULL(out); });
        *out = Handles<Comm>::add(comm);
      },
      function);
}

}  // namespace

void check_mpi(int code) {
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = "";
  int length = 0;
  MPI_Error_string(code, text, &length);
  fail(AF_ERR_RUNTIME, "MPI failed: ", text);
}

Comm::Comm(MPI_Comm callers) : process_(getpid()) {
  require(callers != MPI_COMM_NULL && callers != MPI_Comm{}, AF_ERR_ARG, "comm is null, or not a communicator");
  int is_inter = 0;
  check_mpi(MPI_Comm_test_inter(callers, &is_inter));
  require(!is_inter, AF_ERR_ARG, "comm is an intercommunicator");
  for (MPI_Comm* own : {&all, &pairs, &halos}) {
    check_mpi(MPI_Comm_dup(callers, own));
    check_mpi(MPI_Comm_set_errhandler(*own, MPI_ERRORS_RETURN));
  }
  check_mpi(MPI_Comm_rank(all, &rank));
  check_mpi(MPI_Comm_size(all, &size));
}

Comm::~Comm() {
  exchanges.clear();
  if (!is_usable()) return;
  for (MPI_Comm* own : {&all, &pairs, &halos}) MPI_Comm_free(own);
}

bool Comm::is_usable() const { return process_ == getpid() && !asked(MPI_Finalized); }

void Comm::check_rank(int number, const char* name) const {
  require(number >= 0 && number < size, AF_ERR_ARG, name, " is ", number, ", not a rank from 0 to ", size - 1);
}

std::shared_ptr<Comm> comm_of(jf_mpi_comm handle) {
  std::shared_ptr<Comm> comm = Handles<Comm>::at(handle, "comm");
  require_running();
  require(comm->is_usable(), AF_ERR_RUNTIME, "a forked child is not a rank of comm");
  return comm;
}

}  // namespace jfire::mpi

using namespace jfire::mpi;

af_err jf_mpi_create_comm(jf_mpi_comm* out, MPI_Comm comm) {
  return create_comm(out, [&] { return comm; });
}

af_err jf_mpi_create_comm_f(jf_mpi_comm* out, MPI_Fint comm) {
  return create_comm(out, [&] { return MPI_Comm_f2c(comm); });
}

af_err jf_mpi_release_comm(jf_mpi_comm comm) {
  return local_call([&] { Handles<Comm>::remove(comm, "comm"); });
}

af_err jf_mpi_get_rank(int* rank, jf_mpi_comm comm) {
  return local_call([&] { *NON_NULL(rank) = Handles<Comm>::at(comm, "comm")->rank; });
}

af_err jf_mpi_get_size(int* size, jf_mpi_comm comm) {
  return local_call([&] { *NON_NULL(size) = Handles<Comm>::at(comm, "comm")->size; });
}
