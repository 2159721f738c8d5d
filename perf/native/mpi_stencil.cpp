// Times a periodic 7-point stencil step with its halo exchange, through the library and as hand-written MPI + Kokkos.
// It prints one line of JSON, for perf/mpi_stencil.py.
//
// usage: mpiexec -n RANKS jfire_mpi_stencil CELLS STEPS ROUNDS [RANKS_0 RANKS_1 RANKS_2]
#include <jfire/mpi.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdio>
#include <jfire/kokkos.hpp>

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Cube = Kokkos::View<double***, Kokkos::LayoutLeft, Host>;
using Face = Kokkos::View<double**, Kokkos::LayoutLeft, Host>;
using Rows = Kokkos::RangePolicy<Host>;
using jf::mpi::Field;
using jf::mpi::Grid;

struct Traffic {
  long messages, bytes, allreduces;
} traffic;

class ByHand {
 public:
  explicit ByHand(const Field& start)
      : n_(start.grid.blockDims()),
        u_("u", n_[0] + 2, n_[1] + 2, n_[2] + 2),
        next_("next", n_[0] + 2, n_[1] + 2, n_[2] + 2) {
    jf::evalInto(u_.data(), start.local);
    const int periods[3] = {1, 1, 1};
    MPI_Cart_create(MPI_COMM_WORLD, 3, start.grid.options().ranks, periods, 0, &cart_);
    for (int side = 0; side < 6; ++side) {
      const int axis = side / 2;
      int source = 0;
      MPI_Cart_shift(cart_, axis, side % 2 ? 1 : -1, &source, &neighbours_[side]);
      for (Face* faces : {out_, in_}) faces[side] = Face("face", n_[axis == 0], n_[axis == 2 ? 1 : 2]);
    }
  }

  void step() {
    exchange();
    Kokkos::parallel_for(Rows(1, n_[2] + 1), [u = u_, next = next_, n0 = n_[0], n1 = n_[1]](long k) {
      for (long j = 1; j <= n1; ++j) {
#ifndef __clang__
#pragma GCC ivdep
#endif
        for (long i = 1; i <= n0; ++i) {
          next(i, j, k) = 0.25 * u(i, j, k) + 0.125 * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                                       u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1));
        }
      }
    });
    std::swap(u_, next_);
  }

  af::array local() const { return jf::wrap(u_); }

 private:
  /// Copies between a face and the layer of the cube at `at` along the axis.
  template <bool kPacks>
  void copy(const Face& face, int axis, long at) const {
    const long inner = u_.stride(axis == 0), outer = u_.stride(axis == 2 ? 1 : 2), count = face.extent(0);
    double* const layer = u_.data() + at * u_.stride(axis) + inner + outer;
    Kokkos::parallel_for(Rows(0, face.extent(1)), [=](long j) {
      for (long i = 0; i < count; ++i) {
        double& cell = layer[i * inner + j * outer];
        kPacks ? face(i, j) = cell : cell = face(i, j);
      }
    });
  }

  /// A face that stays on its rank goes through no message.
  void exchange() {
    int rank = 0, count = 0;
    MPI_Comm_rank(cart_, &rank);
    MPI_Request requests[12];
    for (int side = 0; side < 6; ++side) {
      copy<true>(out_[side], side / 2, side % 2 ? n_[side / 2] : 1);
      const int peer = neighbours_[side], size = static_cast<int>(out_[side].size());
      if (peer == rank) continue;
      MPI_Irecv(in_[side].data(), size, MPI_DOUBLE, peer, side ^ 1, cart_, &requests[count++]);
      MPI_Isend(out_[side].data(), size, MPI_DOUBLE, peer, side, cart_, &requests[count++]);
    }
    MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
    for (int side = 0; side < 6; ++side) {
      copy<false>(neighbours_[side] == rank ? out_[side ^ 1] : in_[side], side / 2, side % 2 ? n_[side / 2] + 1 : 0);
    }
  }

  af::dim4 n_;
  Cube u_, next_;
  Face out_[6], in_[6];
  MPI_Comm cart_ = MPI_COMM_NULL;
  int neighbours_[6] = {};
};

void step(Field& u, Field& next) {
  u.exchange();
  next.setBlock(0.25 * u.block() + 0.125 * (u.block(-1) + u.block(1) + u.block(0, -1) + u.block(0, 1) +
                                            u.block(0, 0, -1) + u.block(0, 0, 1)));
  next.local.eval();
  std::swap(u, next);
}

/// The place of each element of the block in the global array.
af::array places(const Grid& grid) {
  const auto along = [&](int a) { return af::range(grid.blockDims(), a, s64) + grid.blockBegin()[a]; };
  return along(0) + grid.dims()[0] * (along(1) + grid.dims()[1] * along(2));
}

/// A sum of integers, which any order gives exactly. Values stay from 1 to 102, so it holds all their bits.
unsigned long long checksum(const Field& u) {
  const af::array terms = (u.block() * 0x1p52).as(u64) * (2 * places(u.grid) + 1).as(u64);
  return sum(Field(u.grid, terms)).scalar<unsigned long long>();
}

template <class Step>
double milliseconds(int steps, const Step& step) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  for (int i = 0; i < steps; ++i) step();
  MPI_Barrier(MPI_COMM_WORLD);
  return (MPI_Wtime() - start) * 1e3 / steps;
}

double peak_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return 1024.0 * static_cast<double>(usage.ru_maxrss);
}

void compare(dim_t cells, int steps, int rounds, const jf::mpi::GridOptions& options) {
  const Grid grid(jf::mpi::Comm(MPI_COMM_WORLD), {cells, cells, cells}, options);
  const double idle = peak_bytes();
  Field u(grid, f64), next(grid, f64);
  u.setBlock((places(grid) * 37 % 101 + 1).as(f64));
  step(u, next);
  traffic = {};
  step(u, next);
  const Traffic one_step = traffic;
  const double memory = (peak_bytes() - idle) / static_cast<double>(2 * u.local.bytes());

  ByHand hand(u);
  std::vector<double> times[2];
  for (int round = 0; round < rounds; ++round) {
    times[0].push_back(milliseconds(steps, [&] { step(u, next); }));
    times[1].push_back(milliseconds(steps, [&] { hand.step(); }));
  }
  for (auto& all : times) std::sort(all.begin(), all.end());
  const unsigned long long sums[2] = {checksum(u), checksum(Field(grid, hand.local()))};
  if (grid.comm().rank() > 0) return;
  std::printf(R"({"jfire": %g, "hand": %g, "checksums": [%llu, %llu], )", times[0][rounds / 2], times[1][rounds / 2],
              sums[0], sums[1]);
  std::printf(R"("messages": %ld, "bytes": %ld, "allreduces": %ld, "memory": %g})"
              "\n",
              one_step.messages, one_step.bytes, one_step.allreduces, memory);
}

}  // namespace

// MPI's profiling interface counts what the library sends.
int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm, MPI_Request* request) {
  int width = 0;
  MPI_Type_size(type, &width);
  ++traffic.messages;
  traffic.bytes += long{count} * width;
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  ++traffic.allreduces;
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

int main(int argc, char** argv) {
  if ((argc != 4 && argc != 7) || std::any_of(argv + 1, argv + argc, [](char* word) { return atoi(word) < 1; })) {
    return std::fputs("usage: jfire_mpi_stencil CELLS STEPS ROUNDS [RANKS_0 RANKS_1 RANKS_2]\n", stderr), 2;
  }
  MPI_Init(&argc, &argv);
  {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    af::setBackend(AF_BACKEND_CPU);
    jf::mpi::GridOptions options(3, 1, true);
    options.faces_only = true;
    for (int a = 0; a + 4 < argc; ++a) options.ranks[a] = atoi(argv[4 + a]);
    compare(atoi(argv[1]), atoi(argv[2]), atoi(argv[3]), options);
  }
  MPI_Finalize();
}
