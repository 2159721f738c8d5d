// Collectives that move arrays.
#include "interop/mpi/blocks.hpp"
#include "interop/mpi/grid.hpp"

using namespace jfire;
using namespace jfire::mpi;

namespace {

void same_axis(Call& call, const char* name, int axis) {
  require(axis >= 0 && axis < 4, AF_ERR_ARG, name, " is ", axis, ", not an axis from 0 to 3");
  call.same(name, axis);
}

Box part_along(const af::dim4& whole, int axis, int parts, int index) {
  Box box{af::dim4(0, 0, 0, 0), whole};
  box.begin[axis] = even_cut(whole[axis], parts, index);
  box.dims[axis] = even_cut(whole[axis], parts, index + 1) - box.begin[axis];
  return box;
}

/// The shapes of all ranks' arrays, which have one type.
std::vector<Form> forms_of(Call& call, const af::array& in) {
  const Form mine = form_of(in);
  call.same("the type of in", type_name(mine.type));
  call.agree();
  return call.comm.gather(mine);
}

/// Shapes side by side along an axis. An empty one that does not fit the others is left out.
struct Joined {
  Joined(const std::vector<Form>& parts, int axis) : dims(parts[0].shape()) {
    for (const Form& part : parts) {
      if (dims.elements() == 0 && part.shape().elements() > 0) dims = part.shape();
    }
    dims[axis] = 0;
    for (const Form& part : parts) {
      Box box{af::dim4(0, 0, 0, 0), dims};
      box.begin[axis] = dims[axis];
      box.dims[axis] = part.dims[axis];
      if (box.dims != part.shape()) {
        require(part.shape().elements() == 0, AF_ERR_SIZE, "the part of rank ", boxes.size(), " is ",
                text_of(part.shape()), ", but joining along axis ", axis, " needs ", text_of(box.dims));
        box.dims[axis] = 0;
      }
      dims[axis] += box.dims[axis];
      boxes.push_back(box);
    }
  }

  af::dim4 dims;
  std::vector<Box> boxes;
};

}  // namespace

af_err jf_mpi_broadcast(af_array* out, jf_mpi_comm comm, af_array in, int root) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    const Form form = form_on(call, root, in, "in");
    const bool is_root = call.comm.rank == root;
    af::array kept = is_root ? present_values(DENSE(in)) : af::array();
    Message message = is_root ? Message(kept) : Message(form);
    call.commit();
    broadcast(message.data, message.bytes, root, call.comm.all);
    *out = (is_root ? std::move(kept) : message.received()).release();
  });
}

af_err jf_mpi_scatter(af_array* out, jf_mpi_comm comm, af_array in, int dim, int root) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    same_axis(call, "dim", dim);
    const Form form = form_on(call, root, in, "in");
    const auto boxes = [&](int rank) { return part_along(form.shape(), dim, call.comm.size, rank); };
    *out = scatter(call, boxes, form, in, root, [](const af::array& part) { return part; }).release();
  });
}

af_err jf_mpi_gather(af_array* out, jf_mpi_comm comm, af_array in, int dim, int root) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    same_axis(call, "dim", dim);
    call.same_root(root, true);
    const af::array mine = DENSE(in);
    const Joined joined(forms_of(call, mine), dim);
    const auto boxes = [&](int rank) { return joined.boxes[rank]; };
    *out = gather(call, boxes, joined.dims, mine, root).release();
  });
}

af_err jf_mpi_alltoall(af_array* out, jf_mpi_comm comm, af_array in, int cut, int join) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    same_axis(call, "cut", cut);
    same_axis(call, "join", join);
    const int size = call.comm.size;
    const af::array mine = DENSE(in);
    const Form form = form_of(mine);
    const dim_t width = form.width();
    std::vector<Form> parts = forms_of(call, mine);
    for (Form& part : parts) part = form_of(part_along(part.shape(), cut, size, call.comm.rank).dims, part.type);
    const Joined joined(parts, join);

    Parcel outgoing(form.bytes()), incoming(joined.dims.elements() * width);
    std::vector<dim_t> sent{0}, received{0};
    for (int peer = 0; peer < size; ++peer) {
      const Box box = part_along(form.shape(), cut, size, peer);
      outgoing.put(sent[peer], part_of(mine, box));
      sent.push_back(sent[peer] + box.elements() * width);
      received.push_back(received[peer] + joined.boxes[peer].elements() * width);
    }
    outgoing.finish();
    af::array result(joined.dims, form.type);
    result.eval();
    call.commit();

    std::vector<MPI_Request> requests;
    for (int peer = 0; peer < size; ++peer) {
      const MPI_Comm all = call.comm.all;
      requests.push_back(
          start_receive(incoming.data() + received[peer], received[peer + 1] - received[peer], peer, all));
      requests.push_back(start_send(outgoing.data() + sent[peer], sent[peer + 1] - sent[peer], peer, all));
    }
    wait_for(requests);
    for (int peer = 0; peer < size; ++peer) incoming.take(received[peer], result.get(), joined.boxes[peer]);
    *out = result.release();
  });
}
