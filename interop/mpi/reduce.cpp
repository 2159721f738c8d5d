// Reductions over ranks.
#include <cmath>
#include <cstring>

#include "core/types.hpp"
#include "interop/mpi/grid.hpp"
#include "interop/mpi/message.hpp"

using namespace jfire;
using namespace jfire::mpi;

namespace {

void same_op(Call& call, const af_binary_op& op) {
  int number = 0;
  memcpy(&number, &op, sizeof number);
  require(number >= AF_BINARY_ADD && number <= AF_BINARY_MAX, AF_ERR_ARG, "op is ", number, ", not an af_binary_op");
  call.same("op", number);
}

/// MPI has no half precision, and Open MPI's vector loops saturate sums of small integers.
af_dtype carrier_of(af_dtype type) { return type == f16 ? f32 : width_of(type) < 4 ? s32 : type; }

MPI_Datatype datatype_of(af_dtype carrier) {
  switch (carrier) {
    // clang-format off
    case f32: return MPI_FLOAT;
    case f64: return MPI_DOUBLE;
    case c32: return MPI_C_FLOAT_COMPLEX;
    case c64: return MPI_C_DOUBLE_COMPLEX;
    case s32: return MPI_INT32_T;
    case u32: return MPI_UINT32_T;
    case s64: return MPI_INT64_T;
    default: return MPI_UINT64_T;
      // clang-format on
  }
}

/// Reduces an array of a carrier type. Ranks other than the root get an empty one.
af::array combined(Call& call, const af::array& mine, af_binary_op op, int root) {
  const MPI_Op operations[] = {MPI_SUM, MPI_PROD, MPI_MIN, MPI_MAX};
  const af_dtype type = mine.type();
  const bool gets = root == JF_MPI_ALL || root == call.comm.rank;
  const Message outgoing(mine);
  Message incoming(form_of(gets ? mine.dims() : af::dim4(0), type));
  call.agree();
  constexpr dim_t kPiece = dim_t{1} << 28;  // Bytes. It also bounds MPI's own scratch memory.
  for (dim_t done = 0; done < outgoing.bytes; done += kPiece) {
    const int count = static_cast<int>(std::min(kPiece, outgoing.bytes - done) / width_of(type));
    const char* const from = outgoing.data + done;
    char* const to = gets ? incoming.data + done : nullptr;
    check_mpi(root == JF_MPI_ALL ? MPI_Allreduce(from, to, count, datatype_of(type), operations[op], call.comm.all)
                                 : MPI_Reduce(from, to, count, datatype_of(type), operations[op], root, call.comm.all));
  }
  return incoming.received();
}

/// What MPI makes of NaN depends on the order of the ranks. Here it is skipped, unless all ranks have it.
af::array extreme(Call& call, const af::array& mine, af_binary_op op, int root) {
  const af::array is_nan = af::isNaN(mine);
  const af::array best = combined(call, af::select(is_nan, op == AF_BINARY_MIN ? INFINITY : -INFINITY, mine), op, root);
  const af::array all_nan = combined(call, is_nan.as(s32), AF_BINARY_MIN, root);
  return best.isempty() ? best : af::select(all_nan != 0, NAN, best);
}

af::array total_of(const af::array& values, af_binary_op op) {
  const decltype(&af_sum_all_array) functions[] = {af_sum_all_array, af_product_all_array, af_min_all_array,
                                                   af_max_all_array};
  return af::array(ask(functions[op], values));
}

/// Every rank folds the same totals in the same order, by the library's own rules. Empty blocks give none.
af::array total_over_ranks(Call& call, const af::array& block, af_binary_op op) {
  struct Total {
    char bytes[16];
    bool counts;
  } mine{};
  const af::array total = total_of(block.isempty() ? af::constant(0, 1, block.type()) : block, op);
  total.host(mine.bytes);
  mine.counts = !block.isempty();
  call.commit();
  const int width = width_of(total.type());
  std::vector<char> bytes;
  for (const Total& theirs : call.comm.gather(mine)) {
    if (theirs.counts) bytes.insert(bytes.end(), theirs.bytes, theirs.bytes + width);
  }
  if (bytes.empty()) return total_of(block, op);
  const dim_t count = static_cast<dim_t>(bytes.size()) / width;
  return total_of(af::array(ask(af_create_array, bytes.data(), 1U, &count, total.type())), op);
}

af::array operand(Call& call, jf_mpi_grid grid, af_array local, const char* name) {
  if (!grid) call.same("grid", "null");
  af::array block = grid ? grid_of(call, grid)->block_in(local, name) : dense(local, name);
  call.same("the type", type_name(block.type()));
  return block;
}

}  // namespace

af_err jf_mpi_reduce(af_array* out, jf_mpi_comm comm, af_array in, af_binary_op op, int root) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    same_op(call, op);
    call.same_root(root, true);
    const af::array mine = DENSE(in);
    const af_dtype type = mine.type();
    call.same("the type of in", type_name(type));
    call.same("the shape of in", text_of(mine.dims()));
    const bool orders = op == AF_BINARY_MIN || op == AF_BINARY_MAX;
    require(!orders || !is_complex(type), AF_ERR_TYPE, "in is ", type_name(type), ", which has no order");
    const auto method = orders && is_floating(type) ? extreme : combined;
    af::array result = method(call, mine.as(carrier_of(type)), op, root).as(type);
    call.commit();
    *out = result.release();
  });
}

af_err jf_mpi_reduce_blocks(af_array* out, jf_mpi_comm comm, jf_mpi_grid grid, af_array local, af_binary_op op) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    same_op(call, op);
    *out = total_over_ranks(call, operand(call, grid, local, "local"), op).release();
  });
}

af_err jf_mpi_dot(af_array* out, jf_mpi_comm comm, jf_mpi_grid grid, af_array lhs, af_array rhs) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    const af::array a = operand(call, grid, lhs, "lhs"), b = operand(call, grid, rhs, "rhs");
    const af_dtype type = a.type();
    require(type == b.type(), AF_ERR_DIFF_TYPE, "lhs is ", type_name(type), ", but rhs is ", type_name(b.type()));
    require(a.dims() == b.dims(), AF_ERR_SIZE, "lhs is ", text_of(a.dims()), ", but rhs is ", text_of(b.dims()));
    const af_dtype wide = width_of(type) < 4 ? total_of(af::array(af::dim4(0), type), AF_BINARY_ADD).type() : type;
    jf::fused([&] {
      const af::array terms = (is_complex(type) ? af::conjg(a) : a.as(wide)) * b.as(wide);
      *out = total_over_ranks(call, terms, AF_BINARY_ADD).release();
    });
  });
}
