// The root handles one part at a time, so it needs room for only the largest beside the whole.
#include "interop/mpi/blocks.hpp"

#include "interop/mpi/grid.hpp"

namespace jfire::mpi {
namespace {

Parcel parcel_for_others(const Comm& comm, const Boxes& boxes, dim_t width) {
  dim_t most = 0;
  for (int peer = 0; peer < comm.size; ++peer) most = std::max(most, peer == comm.rank ? 0 : boxes(peer).elements());
  return Parcel(most * width);
}

}  // namespace

Form form_on(Call& call, int root, af_array handle, const char* name) {
  call.same_root(root, false);
  Form form = call.comm.rank == root ? form_of(dense(handle, name)) : Form{};
  call.agree();
  broadcast(&form, sizeof form, root, call.comm.all);
  return form;
}

af::array scatter(Call& call, const Boxes& boxes, const Form& whole, af_array source, int root,
                  const std::function<af::array(const af::array&)>& finish) {
  const Comm& comm = call.comm;
  af::array mine;
  if (comm.rank == root) {
    const af::array global = DENSE(source);
    const dim_t width = whole.width();
    Parcel parcel = parcel_for_others(comm, boxes, width);
    call.agree();
    for (int peer = 0; peer < comm.size; ++peer) {
      if (peer == root) continue;
      call.attempt([&] { parcel.put(0, part_of(global, boxes(peer))), parcel.finish(); });
      send(parcel.data(), boxes(peer).elements() * width, peer, comm.all);
    }
    mine = part_of(global, boxes(root)).copy();
  } else {
    Message message(form_of(boxes(comm.rank).dims, whole.type));
    call.agree();
    receive(message.data, message.bytes, root, comm.all);
    mine = message.received();
  }
  mine = finish(mine);
  call.commit();
  return mine;
}

af::array gather(Call& call, const Boxes& boxes, const af::dim4& whole, const af::array& mine, int root) {
  const Comm& comm = call.comm;
  const Form form = form_of(whole, mine.type());
  const int first = root == JF_MPI_ALL ? 0 : root;
  af::array global(af::dim4(0), form.type);
  if (comm.rank == first) {
    const dim_t width = form.width();
    const Parcel parcel = parcel_for_others(comm, boxes, width);
    global = af::array(whole, form.type);
    assign(global.get(), boxes(first), mine);
    global.eval();
    parcel.finish();
    call.agree();
    for (int peer = 0; peer < comm.size; ++peer) {
      if (peer == first) continue;
      receive(parcel.data(), boxes(peer).elements() * width, peer, comm.all);
      call.attempt([&] { parcel.take(0, global.get(), boxes(peer)), parcel.finish(); });
    }
  } else {
    const Message message(mine);
    call.agree();
    send(message.data, message.bytes, first, comm.all);
  }
  if (root == JF_MPI_ALL) {
    Message message = comm.rank == first ? Message(global) : Message(form);
    call.agree();
    broadcast(message.data, message.bytes, first, comm.all);
    if (comm.rank != first) global = message.received();
  }
  call.commit();
  return global;
}

}  // namespace jfire::mpi

using namespace jfire;
using namespace jfire::mpi;

af_err jf_mpi_create_local(af_array* out, jf_mpi_grid grid, af_dtype type) {
  return local_call(
      [&] { check(af_constant(NON_NULL(out), 0, 4, Handles<Grid>::at(grid, "grid")->local_dims().get(), type)); });
}

af_err jf_mpi_get_block(af_array* out, jf_mpi_grid grid, af_array local, const dim_t* shift) {
  return local_call([&] {
    NON_NULL(out);
    const auto known = Handles<Grid>::at(grid, "grid");
    const af::array array = DENSE(local);
    known->check_local(array.dims(), "local");
    Box box = known->interior();
    for (int a = 0; shift && a < 4; ++a) {
      require(shift[a] >= -box.begin[a] && shift[a] <= box.begin[a], AF_ERR_ARG, "the shift along axis ", a, " is ",
              shift[a], ", but the halo is ", box.begin[a], " wide");
      box.begin[a] += shift[a];
    }
    *out = part_of(array, box).release();
  });
}

af_err jf_mpi_set_block(af_array local, jf_mpi_grid grid, af_array values) {
  return local_call([&] {
    const auto known = Handles<Grid>::at(grid, "grid");
    known->check_local(DENSE(local).dims(), "local");
    assign(local, known->interior(), DENSE(values));
  });
}

af_err jf_mpi_scatter_blocks(af_array* local, jf_mpi_comm comm, jf_mpi_grid grid, af_array global, int root) {
  return collective(comm, [&](Call& call) {
    NON_NULL(local);
    const auto known = grid_of(call, grid);
    const Form form = form_on(call, root, global, "global");
    require(call.comm.rank != root || form.shape() == known->dims, AF_ERR_SIZE, "global is ", text_of(form.shape()),
            ", but the grid is for ", text_of(known->dims));
    const auto boxes = [&](int rank) { return known->block_of(rank); };
    *local = scatter(call, boxes, form, global, root, [&](const af::array& a) { return known->padded(a); }).release();
  });
}

af_err jf_mpi_gather_blocks(af_array* global, jf_mpi_comm comm, jf_mpi_grid grid, af_array local, int root) {
  return collective(comm, [&](Call& call) {
    NON_NULL(global);
    const auto known = grid_of(call, grid);
    const af::array block = known->block_in(local, "local");
    call.same("the type of local", type_name(block.type()));
    call.same_root(root, true);
    const auto boxes = [&](int rank) { return known->block_of(rank); };
    *global = gather(call, boxes, known->dims, block, root).release();
  });
}
