// Arrays from one rank to another.
#include <cstdio>

#include "interop/mpi/message.hpp"

using namespace jfire;
using namespace jfire::mpi;

namespace {

/// What two ranks tell each other before an array travels.
struct Note {
  Form form;
  bool sends;
  af_err code;
  char cause[400];
};

/// Runs a step and returns the partner's note. If the step fails on either rank, both throw the lower one's error.
template <class Step>
Note meet(const Comm& comm, int partner, bool sends, const Step& step) {
  Note mine{}, theirs{};
  mine.sends = sends;
  try {
    mine.form = step();
  } catch (...) {
    const Error error = current_error();
    mine.code = error.code;
    std::snprintf(mine.cause, sizeof mine.cause, "rank %d: %s", comm.rank, error.what());
  }
  check_mpi(MPI_Sendrecv(&mine, sizeof mine, MPI_BYTE, partner, 0, &theirs, sizeof theirs, MPI_BYTE, partner, 0,
                         comm.pairs, MPI_STATUS_IGNORE));
  require(theirs.sends != sends, AF_ERR_ARG, "rank ", partner, " also wants to ", sends ? "send" : "receive");
  for (const Note* note : {comm.rank < partner ? &mine : &theirs, comm.rank < partner ? &theirs : &mine}) {
    require(note->code == AF_SUCCESS, note->code, note->cause);
  }
  return theirs;
}

std::shared_ptr<Comm> comm_with(jf_mpi_comm handle, int partner, const char* name) {
  std::shared_ptr<Comm> comm = comm_of(handle);
  comm->check_rank(partner, name);
  require(partner != comm->rank, AF_ERR_ARG, name, " is this rank, which would wait for itself");
  return comm;
}

struct Shipment {
  Form form;
  int to, from;
};

}  // namespace

af_err jf_mpi_send(jf_mpi_comm comm, af_array in, int to) {
  return local_call([&] {
    const auto known = comm_with(comm, to, "to");
    Message message;
    meet(*known, to, true, [&] {
      const af::array values = DENSE(in);
      message = Message(values);
      return form_of(values);
    });
    meet(*known, to, true, [] { return Form{}; });
    send(message.data, message.bytes, to, known->pairs);
  });
}

af_err jf_mpi_recv(af_array* out, jf_mpi_comm comm, int from) {
  return local_call([&] {
    const auto known = comm_with(comm, from, "from");
    const Form form = meet(*known, from, false, [] { return Form{}; }).form;
    Message message;
    meet(*known, from, false, [&] {
      NON_NULL(out);
      message = Message(form);
      return form;
    });
    receive(message.data, message.bytes, from, known->pairs);
    *out = message.received().release();
  });
}

af_err jf_mpi_sendrecv(af_array* out, jf_mpi_comm comm, af_array in, int to, int from) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    const int rank = call.comm.rank;
    if (to != MPI_PROC_NULL) call.comm.check_rank(to, "to");
    if (from != MPI_PROC_NULL) call.comm.check_rank(from, "from");
    const af::array values = to == MPI_PROC_NULL ? af::array() : DENSE(in);
    const Message outgoing(values);
    const Shipment mine{form_of(values), to, from};
    call.agree();
    const std::vector<Shipment> all = call.comm.gather(mine);
    require(to == MPI_PROC_NULL || all[to].from == rank, AF_ERR_ARG, "to is ", to, ", which does not receive from it");
    require(from == MPI_PROC_NULL || all[from].to == rank, AF_ERR_ARG, "from is ", from, ", which does not send to it");
    Message incoming(from == MPI_PROC_NULL ? form_of(af::dim4(0), mine.form.type) : all[from].form);
    call.commit();
    std::vector<MPI_Request> requests{start_receive(incoming.data, incoming.bytes, from, call.comm.all),
                                      start_send(outgoing.data, outgoing.bytes, to, call.comm.all)};
    wait_for(requests);
    *out = incoming.received().release();
  });
}
