// Times a stencil over a program's own Views on the host, through array calls and as hand-written Kokkos kernels.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <jfire/kokkos.hpp>

namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;

template <class T, int Rank, class Layout>
struct Stencil {
  using Field = Kokkos::View<std::conditional_t<Rank == 2, T**, T***>, Layout, Host>;
  static constexpr bool kByRows = std::is_same_v<Layout, LayoutRight>;
  Field u, next;
  int n;

  void operator()(long i, long j) const {
    next(i, j) = T(0.5) * u(i, j) + T(0.125) * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1));
  }
  void operator()(long i, long j, long k) const {
    next(i, j, k) = T(0.25) * u(i, j, k) + T(0.125) * (u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) +
                                                       u(i, j + 1, k) + u(i, j, k - 1) + u(i, j, k + 1));
  }

  void by_mdrange() const {
    constexpr auto order = kByRows ? Kokkos::Iterate::Right : Kokkos::Iterate::Left;
    using Policy = Kokkos::MDRangePolicy<Host, Kokkos::Rank<Rank, order, order>, Kokkos::IndexType<int>>;
    if constexpr (Rank == 2) {
      Kokkos::parallel_for(Policy({1, 1}, {n - 1, n - 1}), *this);
    } else {
      Kokkos::parallel_for(Policy({1, 1, 1}, {n - 1, n - 1, n - 1}), *this);
    }
  }

  /// Threads share the outermost axis, and the innermost loop vectorises.
  void by_loops() const {
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(1, n - 1), [*this](long outer) {
      for (long middle = 1; middle < (Rank == 2 ? 2 : n - 1); ++middle) {
#ifndef __clang__
#pragma GCC ivdep
#endif
        for (long inner = 1; inner < n - 1; ++inner) {
          if constexpr (Rank == 2) {
            kByRows ? (*this)(outer, inner) : (*this)(inner, outer);
          } else {
            kByRows ? (*this)(outer, middle, inner) : (*this)(inner, middle, outer);
          }
        }
      }
    });
  }

  void by_arrays() const {
    const af::array a = jf::wrap(u);
    const af::seq l(0, -3), m(1, -2), h(2, -1);
    if constexpr (Rank == 2) {
      jf::wrap(next)(m, m) = 0.5 * a(m, m) + 0.125 * (a(l, m) + a(h, m) + a(m, l) + a(m, h));
    } else {
      jf::wrap(next)(m, m, m) =
          0.25 * a(m, m, m) + 0.125 * (a(l, m, m) + a(h, m, m) + a(m, l, m) + a(m, h, m) + a(m, m, l) + a(m, m, h));
    }
  }
};

template <class T, int Rank, class Layout>
bool compare(int n) {
  using S = Stencil<T, Rank, Layout>;
  const auto field = [&] { return typename S::Field("u", n, n, Rank == 3 ? n : KOKKOS_INVALID_INDEX); };
  S s{field(), field(), n};
  const std::function<void()> ways[] = {[&] { s.by_mdrange(); }, [&] { s.by_loops(); },
                                        [&] { jf::fused([&] { s.by_arrays(); }); }, [&] { s.by_arrays(); }};
  af::array u = jf::wrap(s.u), wanted;
  u(af::span) = af::floor(1000 * af::randu(u.dims(), u.type()));  // So that no sum rounds.
  for (const auto& way : ways) {
    Kokkos::deep_copy(s.next, 0);
    way();
    if (wanted.isempty()) wanted = jf::wrap(s.next).copy();
    if (af::anyTrue<bool>(wanted != jf::wrap(s.next))) return false;
  }

  const int steps = static_cast<int>(std::max<size_t>(2, (size_t{1} << 22) / s.u.size()));
  double best[] = {1e9, 1e9, 1e9, 1e9};
  for (int round = 0; round < 15; ++round) {
    for (size_t w = 0; w < std::size(ways); ++w) {
      const auto start = std::chrono::steady_clock::now();
      for (int step = 0; step < steps; ++step) ways[w](), std::swap(s.u, s.next);
      const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
      best[w] = std::min(best[w], time.count() / steps);
    }
  }
  std::printf("| %d^%d %s | %s |", n, Rank, sizeof(T) == 4 ? "f32" : "f64", S::kByRows ? "Right" : "Left");
  for (const double time : best) std::printf(" %.3g |", time);
  std::printf(" %.2f |\n", best[2] / std::min(best[0], best[1]));
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  af::setBackend(AF_BACKEND_CPU);
  std::puts("| Grid | Layout | `MDRangePolicy` | Loops | Fused | Not fused | Fused / best kernel |");
  std::puts("|---|---|--:|--:|--:|--:|--:|");
  bool same = true;
  for (const int n : {4096, 1024, 256}) same = same && compare<double, 2, LayoutRight>(n);
  for (const int n : {256, 128, 64}) same = same && compare<double, 3, LayoutRight>(n);
  same = same && compare<double, 3, LayoutLeft>(200) && compare<float, 2, LayoutLeft>(3001);
  if (!same) std::fputs("The results differ.\n", stderr);
  return same ? 0 : 1;
}
