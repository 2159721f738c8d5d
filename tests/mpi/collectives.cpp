// Send, receive and collectives. Every rank can make every other's array, and so the right answer.
#include <cmath>

#include "support.hpp"

namespace jfire::test {
namespace {

af::array nothing(af_dtype type) { return af::array(af::dim4(0), type); }

/// The same values as a plain array, a strided view and an expression.
std::vector<af::array> forms(const af::array& plain) {
  if (plain.isempty()) return {plain};
  af::array wide = af::join(0, af::flip(plain, 0), plain);
  wide.eval();
  return {plain, wide(af::seq(plain.dims(0) - 1.0, 0, -1), af::span, af::span),
          af::select(af::range(plain.dims()) < 2, plain, plain)};
}

af::array even_part(const af::array& whole, int axis, int index) {
  std::vector<int> places;
  const int extent = static_cast<int>(whole.dims(axis));
  for (int part = 0, at = 0; part <= index; ++part) {
    places.clear();
    for (int i = part; i < extent; i += size) places.push_back(at++);
  }
  af::dim4 dims = whole.dims();
  dims[axis] = static_cast<dim_t>(places.size());
  return places.empty() ? af::array(dims, whole.type()) : af::lookup(whole, af::array(dims[axis], places.data()), axis);
}

TEST(Collectives, MoveEveryTypeAndForm) {
  const jf::mpi::Comm& comm = everyone();
  const int next = (rank + 1) % size, previous = (rank + size - 1) % size;
  for (const af_dtype type : types()) {
    for (const af::dim4& dims : {af::dim4(3, 5, 2), af::dim4(2, 0, 1), af::dim4(20001)}) {
      for (const af::array& mine : forms(sample(dims, type, rank))) {
        EXPECT_TRUE(same(comm.broadcast(mine, size - 1), sample(dims, type, size - 1)));
        EXPECT_TRUE(same(comm.sendrecv(mine, next, previous), sample(dims, type, previous)));
        if (rank > 0) {
          EXPECT_TRUE(same(comm.recv(previous), sample(dims, type, previous)));
        }
        if (!is_last()) comm.send(mine, next);
      }
    }
  }
  const af::array shifted =
      comm.sendrecv(sample(4, f64, rank), is_last() ? MPI_PROC_NULL : next, rank == 0 ? MPI_PROC_NULL : previous);
  EXPECT_TRUE(rank == 0 ? shifted.isempty() : same(shifted, sample(4, f64, previous)));
}

TEST(Collectives, CutAndJoinUnevenParts) {
  for (const af_dtype type : types()) {
    const af::array whole = sample({7, 2, 5}, type);
    for (int axis = 0; axis < 4; ++axis) {
      const af::array part = everyone().scatter(whole, axis, size / 2);
      EXPECT_TRUE(same(part, even_part(whole, axis, rank)));
      EXPECT_TRUE(same(everyone().gather(part, axis), whole));
      EXPECT_TRUE(same(everyone().gather(part, axis, size - 1), is_last() ? whole : nothing(type)));
      const int other = (axis + 1) % 3;
      EXPECT_TRUE(same(everyone().alltoall(part, other, axis), even_part(whole, other, rank)));
    }
    EXPECT_TRUE(same(everyone().gather(is_last() ? whole : nothing(type), 1), whole));
  }
  const af::array table = sample({size, size}, f64);
  EXPECT_TRUE(same(everyone().alltoall(table.col(rank), 0, 0), table.row(rank).T()));
}

TEST(Collectives, ReduceAsTheElementwiseOperationsDo) {
  for (const af_dtype type : types()) {
    // Integers use their whole range, and so wrap.
    const auto of = [&](int seed) {
      af::randomEngine engine(AF_RANDOM_ENGINE_PHILOX, seed);
      const af::array small = sample({131, 2}, type, seed);
      if (small.isinteger()) return af::randu(small.dims(), type, engine);
      const af::array part = (af::real(small).as(s32) % 7 - 3).as(type);  // No product rounds.
      return small.iscomplex() ? af::complex(af::real(part), af::shift(af::real(part), 1)) : part;
    };
    for (const af_binary_op op : {AF_BINARY_ADD, AF_BINARY_MUL, AF_BINARY_MIN, AF_BINARY_MAX}) {
      af::array wanted = of(0);
      if (wanted.iscomplex() && op >= AF_BINARY_MIN) continue;
      const decltype(&af_add) functions[] = {af_add, af_mul, af_minof, af_maxof};
      for (int other = 1; other < size; ++other)
        wanted = af::array(ask(functions[op], wanted, of(other), false)).as(type);
      const af::array found = everyone().reduce(of(rank), op);
      EXPECT_EQ(found.type(), type);
      EXPECT_TRUE(af::allTrue<bool>(found == wanted)) << "type " << type << ", op " << op;
      const af::array rooted = everyone().reduce(of(rank), op, size - 1);
      EXPECT_TRUE(is_last() ? af::allTrue<bool>(rooted == wanted) : bool(same(rooted, nothing(type))));
    }
  }
}

TEST(Collectives, ExtremesSkipNaN) {
  std::vector<double> values(size + 1, NAN);
  values[rank] = rank;
  for (const af_binary_op op : {AF_BINARY_MIN, AF_BINARY_MAX}) {
    std::vector<double> found(size + 1);
    everyone().reduce(af::array(size + 1, values.data()), op).host(found.data());
    for (int i = 0; i < size; ++i) EXPECT_EQ(found[i], i);
    EXPECT_TRUE(std::isnan(found[size]));
  }
}

TEST(Collectives, ResultsDoNotFollowTheCallersMemory) {
  if (af::getActiveBackend() != AF_BACKEND_CPU) return;
  double value = 3;
  const af::array shared = jf::borrow(&value, 1);
  const af::array results[] = {everyone().broadcast(shared), everyone().scatter(shared, 0),
                               everyone().gather(shared, 0), everyone().reduce(shared, AF_BINARY_MAX)};
  value = 4;
  for (const af::array& result : results) EXPECT_TRUE(af::allTrue<bool>(result == 3));
}

TEST(Collectives, RefuseOnAllRanksWhatIsWrongOnOne) {
  const af::array a = sample({4, 3}, f64), z = sample(4, c64);
  const af_array good = a.get(), bad = is_last() ? nullptr : good;
  af_array out = nullptr;
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_broadcast(&out, world, bad, size - 1), last_rank(), "in is null");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_broadcast(is_last() ? nullptr : &out, world, good, 0), last_rank(), "out is null");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_broadcast(&out, world, good, JF_MPI_ALL), "root is -1");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_reduce(&out, world, bad, AF_BINARY_MIN, 0), last_rank(), "in is null");
  EXPECT_REFUSED(AF_ERR_TYPE, jf_mpi_reduce(&out, world, z.get(), AF_BINARY_MIN, 0), "no order");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_scatter(&out, world, good, is_last() ? 4 : 0, 0), last_rank(), "dim is 4");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_alltoall(&out, world, bad, 0, 1), last_rank());
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_sendrecv(&out, world, good, is_last() ? size : rank, rank), last_rank(), "to is");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_send(world, good, rank), "this rank");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_recv(&out, world, size), "from is");
  const af::array sparse = af::sparse(a), elsewhere = jf::moveTo(a, JF_BACKEND_SERIAL);
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_gather(&out, world, is_last() ? sparse.get() : good, 0, 0), last_rank(), "sparse");
  EXPECT_REFUSED(AF_ERR_ARR_BKND_MISMATCH, jf_mpi_gather(&out, world, is_last() ? elsewhere.get() : good, 0, 0),
                 last_rank());
  const af::array huge = af::constant(0, is_last() ? af::dim4(1 << 24, 1 << 24) : af::dim4(1), f64);
  EXPECT_REFUSED(AF_ERR_NO_MEM, jf_mpi_broadcast(&out, world, huge.get(), size - 1), "cannot allocate");
  if (size == 1) return;

  const af::array odd = sample({is_last() ? 5 : 4, 3}, f64);
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_reduce(&out, world, odd.get(), AF_BINARY_ADD, 0), last_rank(), "[5 3", "[4 3");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_reduce(&out, world, good, is_last() ? AF_BINARY_MAX : AF_BINARY_ADD, 0), "op is 3");
  EXPECT_REFUSED(AF_ERR_SIZE, jf_mpi_gather(&out, world, odd.get(), 1, 0), last_rank(), "[5 3");
  EXPECT_REFUSED(AF_ERR_SIZE, jf_mpi_alltoall(&out, world, odd.get(), 1, 2), last_rank());
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_sendrecv(&out, world, good, 0, 0), "does not");
  if (rank == 0) {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_send(world, nullptr, 1), "rank 0: in is null");
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_send(world, good, 1), "rank 1: out is null");
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_send(world, good, 1), "rank 1 also");
  } else if (rank == 1) {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_recv(&out, world, 0), "rank 0: in is null");
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_recv(nullptr, world, 0), "rank 1: out is null");
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_send(world, good, 0), "rank 0 also");
  }
  EXPECT_EQ(out, nullptr);
}

af::array positions(dim_t count) { return af::range(af::dim4(count), 0, s64); }

TEST(LargeMessages, HaveMoreBytesThanAnIntCounts) {
  const dim_t count = (dim_t{1} << 28) + 1001;
  if (rank == 0) return everyone().send(positions(count), 1);
  EXPECT_TRUE(af::allTrue<bool>(everyone().recv(0) == positions(count)));
}

TEST(LargeMessages, AreReducedInPieces) {
  const dim_t count = (dim_t{1} << 25) + 1001;
  EXPECT_TRUE(af::allTrue<bool>(everyone().reduce(positions(count)) == positions(count) * size));
}

}  // namespace
}  // namespace jfire::test
