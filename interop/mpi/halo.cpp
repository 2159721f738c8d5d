// Halo exchange: one message to each rank that needs anything. Ranks agree only at the end, so that the beginning waits
// for none; if they then disagree, the messages are taken back.
#include <utility>

#include "interop/mpi/grid.hpp"
#include "interop/mpi/message.hpp"

namespace jfire::mpi {

struct Exchange {
  explicit Exchange(const Comm& comm) : comm(comm) {}
  Exchange(const Exchange&) = delete;

  /// MPI may still use the memory of an exchange that never ended, so that stays.
  ~Exchange() {
    if ((sends.empty() && receives.empty()) || !comm.is_usable()) return;
    for (MPI_Request& request : receives) MPI_Cancel(&request), MPI_Request_free(&request);
    for (MPI_Request& request : sends) MPI_Request_free(&request);
    new std::pair(outgoing, incoming);
  }

  const Comm& comm;
  std::shared_ptr<const Grid> grid;
  Form form{};
  af_backend backend{};
  Parcel outgoing, incoming;
  dim_t own_offset = 0;  ///< In `outgoing`, of what this rank sends itself.
  std::vector<MPI_Request> sends, receives;
  std::optional<Error> failure;
};

}  // namespace jfire::mpi

using namespace jfire;
using namespace jfire::mpi;

namespace {

dim_t elements_of(const std::vector<Route>& routes, int except = -1) {
  dim_t elements = 0;
  for (const Route& route : routes) elements += route.peer == except ? 0 : route.elements;
  return elements;
}

/// So that, where ranks disagree, a message does not meet a receive of another length.
int tag_of(dim_t bytes) {
  static const int tags = [] {
    int* most = nullptr;
    int found = 0;
    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&most), &found);
    return found ? *most : 32767;
  }();
  return static_cast<int>(bytes % tags);
}

void pack(Exchange& exchange, jf_mpi_grid handle, af_array local) {
  const Grid& grid = *(exchange.grid = Handles<Grid>::at(handle, "grid"));
  grid.check_made_on(exchange.comm);
  exchange.form = form_of(DENSE(local));
  grid.check_local(exchange.form.shape(), "local");
  check(af_eval(local));
  const af::array values = DENSE(local);
  const dim_t width = exchange.form.width();
  exchange.backend = af::getActiveBackend();
  exchange.outgoing = Parcel(elements_of(grid.sends) * width);
  exchange.incoming = Parcel(elements_of(grid.receives, grid.rank) * width);
  dim_t offset = 0;
  for (const Route& route : grid.sends) {
    if (route.peer == grid.rank) exchange.own_offset = offset;
    for (const Box& box : route.boxes) {
      exchange.outgoing.put(offset, part_of(values, box));
      offset += box.elements() * width;
    }
  }
  exchange.outgoing.finish();
}

void post(Exchange& exchange, MPI_Comm channel) {
  const Comm& comm = exchange.comm;
  const dim_t width = exchange.form.width();
  char* place = exchange.incoming.data();
  for (const Route& route : exchange.grid->receives) {
    if (route.peer == comm.rank) continue;
    const dim_t bytes = route.elements * width;
    exchange.receives.push_back(start_receive(place, bytes, route.peer, channel, tag_of(bytes)));
    place += bytes;
  }
  place = exchange.outgoing.data();
  for (const Route& route : exchange.grid->sends) {
    const dim_t bytes = route.elements * width;
    if (route.peer != comm.rank) exchange.sends.push_back(start_send(place, bytes, route.peer, channel, tag_of(bytes)));
    place += bytes;
  }
}

std::shared_ptr<Exchange> begin_exchange(const Comm& comm, jf_mpi_grid grid, af_array local) {
  auto exchange = std::make_shared<Exchange>(comm);
  try {
    pack(*exchange, grid, local);
  } catch (...) {
    exchange->failure = current_error();
    return exchange;
  }
  post(*exchange, comm.halos);
  return exchange;
}

/// Only shared memory can be read-only, and lending that changes nothing.
void check_writable(const af::array& local, af_backend backend) {
  if (backend == AF_BACKEND_OPENCL || !local.isLocked()) return;
  jf_loan loan = nullptr;
  void* data = nullptr;
  dim_t strides[4];
  require(jf_lend(&loan, &data, strides, local.get(), false) == AF_SUCCESS, AF_ERR_ARG,
          "local is over read-only memory, or its strides overlap");
  check(jf_end_loan(loan));
}

void check_target(Call& call, const Exchange& exchange, af_array local) {
  if (exchange.failure) throw Error(*exchange.failure);
  const af::array target = DENSE(local);
  exchange.grid->check_local(target.dims(), "local");
  require(target.type() == exchange.form.type, AF_ERR_DIFF_TYPE, "local is ", type_name(target.type()), ", but was ",
          type_name(exchange.form.type), " when the exchange began");
  require(exchange.backend == af::getActiveBackend(), AF_ERR_ARR_BKND_MISMATCH,
          "the exchange began on another back end");
  check_writable(target, exchange.backend);
  call.same("grid", exchange.grid->description);
  call.same("the type of local", type_name(exchange.form.type));
}

void unpack(const Exchange& exchange, af_array local) {
  const dim_t width = exchange.form.width();
  dim_t offsets[2] = {0, exchange.own_offset};
  for (const Route& route : exchange.grid->receives) {
    const bool is_own = route.peer == exchange.comm.rank;
    for (const Box& box : route.boxes) {
      (is_own ? exchange.outgoing : exchange.incoming).take(offsets[is_own], local, box);
      offsets[is_own] += box.elements() * width;
    }
  }
}

void discard_one(const Comm& comm) {
  MPI_Status status;
  MPI_Count bytes = 0;
  check_mpi(MPI_Probe(MPI_ANY_SOURCE, MPI_ANY_TAG, comm.halos, &status));
  check_mpi(MPI_Get_elements_x(&status, MPI_BYTE, &bytes));
  std::vector<char> bin(bytes);
  std::vector<MPI_Request> request{start_receive(bin.data(), bytes, status.MPI_SOURCE, comm.halos, status.MPI_TAG)};
  wait_for(request);
}

using Exchanges = std::vector<std::shared_ptr<Exchange>>;

/// Collectively cancels the receives, and drains the messages that met none.
void take_back(const Comm& comm, const Exchanges& exchanges) {
  std::vector<int> sent(comm.size);
  for (const auto& exchange : exchanges) {
    if (exchange->failure) continue;
    for (const Route& route : exchange->grid->sends) sent[route.peer] += route.peer != comm.rank;
  }
  int due = 0;
  check_mpi(MPI_Reduce_scatter_block(sent.data(), &due, 1, MPI_INT, MPI_SUM, comm.all));
  for (const auto& exchange : exchanges) {
    for (MPI_Request& request : std::exchange(exchange->receives, {})) {
      MPI_Status status{};
      int cancelled = 0;
      MPI_Cancel(&request);
      if (MPI_Wait(&request, &status) == MPI_SUCCESS) MPI_Test_cancelled(&status, &cancelled);
      due -= !cancelled;
    }
  }
  for (; due > 0; --due) discard_one(comm);
  for (const auto& exchange : exchanges) wait_for(exchange->sends);
  check_mpi(MPI_Barrier(comm.all));  // No rank starts another exchange while one drains.
}

/// If another rank is in another function, the exchanges stay as they are.
void end_exchanges(Call& call, unsigned count, const af_array* locals) {
  Exchanges& begun = call.comm.exchanges;
  call.attempt([&] {
    require(count == begun.size(), AF_ERR_ARG, "count is ", count, ", but ", begun.size(), " exchanges have begun");
    call.same("count", count);
    for (unsigned i = 0; i < count; ++i) check_target(call, *begun[i], NON_NULL(locals)[i]);
  });
  try {
    call.commit();
  } catch (const Error&) {
    if (call.is_in_step()) take_back(call.comm, std::exchange(begun, {}));
    throw;
  }
  const Exchanges ended = std::exchange(begun, {});
  for (const auto& exchange : ended) wait_for(exchange->receives), wait_for(exchange->sends);
  for (unsigned i = 0; i < count; ++i) unpack(*ended[i], locals[i]);
}

}  // namespace

af_err jf_mpi_begin_exchange(jf_mpi_comm comm, jf_mpi_grid grid, af_array local) {
  return local_call([&] {
    const auto known = comm_of(comm);
    known->exchanges.push_back(begin_exchange(*known, grid, local));
  });
}

af_err jf_mpi_end_exchanges(jf_mpi_comm comm, unsigned count, const af_array* locals) {
  return collective(comm, [&](Call& call) { end_exchanges(call, count, locals); });
}

// It agrees first, so that it can run while other exchanges are under way.
af_err jf_mpi_exchange(jf_mpi_comm comm, jf_mpi_grid grid, af_array local) {
  return collective(comm, [&](Call& call) {
    Exchange exchange(call.comm);
    pack(exchange, grid, local);
    check_target(call, exchange, local);
    call.commit();
    post(exchange, call.comm.all);
    wait_for(exchange.receives);
    wait_for(exchange.sends);
    unpack(exchange, local);
  });
}
