#include "linalg/kernels.hpp"

#include "core/expr/evaluate.hpp"
#include "core/launch.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "linalg/scalars.hpp"

namespace jfire::linalg {
namespace {

constexpr Index kLineBytes = 64;

template <class T>
JFIRE_HD T times_power_of_two(T a, int exponent) {
  if constexpr (is_complex_v<T>) {
    return {std::ldexp(a.re, exponent), std::ldexp(a.im, exponent)};
  } else {
    return std::ldexp(a, exponent);
  }
}

/// Moves the exponent of a very large or small number into a counter.
template <class T>
JFIRE_HD T moderated(T a, int& exponent) {
  const double size = size_of(a);
  if (!(size > 0x1p400 || size < 0x1p-400)) return a;
  const int shift = size > 1 ? 700 : -700;
  exponent += shift;
  return times_power_of_two(a, -shift);
}

template <class T>
Array determinants_of(const Lu& lu) {
  using Wide = std::conditional_t<is_complex_v<T>, Complex<double>, double>;
  const Index n = lu.packed->shape[0];
  const Array result = allocate(type_of<Wide>, batch_like(lu.packed, 1));
  const T* packed = lu.packed->data<T>();
  const int* pivots = lu.pivots->data<int>();
  Wide* out = result->data<Wide>();
  for_each(
      "jfire::determinants", result->elements(), n * kLineBytes, KOKKOS_LAMBDA(Index m) {
        auto product = convert<Wide>(1.0);
        int exponent = 0;
        int swaps = 0;
        for (Index k = 0; k < n; ++k) {
          const Wide pivot = moderated(convert<Wide>(packed[(m * n + k) * n + k]), exponent);
          product = moderated(math::mul(product, pivot), exponent);
          swaps += pivots[m * n + k] != k + 1;
        }
        if (swaps % 2 != 0) product = math::sub(Wide{}, product);
        out[m] = exponent == 0 ? product : times_power_of_two(product, exponent);
      });
  return result;
}

template <int N, class At>
JFIRE_HD auto by_cofactors(const At& at) {
  const auto minor_of = [&](int i, int k) {
    return math::sub(math::mul(at(i), at(N + k)), math::mul(at(k), at(N + i)));
  };
  if constexpr (N == 2) {
    return minor_of(0, 1);
  } else {
    const auto term = [&](int i) { return math::mul(minor_of((i + 1) % N, (i + 2) % N), at(2 * N + i)); };
    return math::add(math::add(term(0), term(1)), term(2));
  }
}

template <int N, class T>
Array expand(const Array& matrices) {
  using Wide = std::conditional_t<is_complex_v<T>, Complex<double>, double>;
  const Array result = allocate(type_of<Wide>, batch_like(matrices, 1));
  const T* all = matrices->data<T>();
  Wide* out = result->data<Wide>();
  for_each(
      "jfire::cofactors", result->elements(), Index{sizeof(T)} * N * N, KOKKOS_LAMBDA(Index m) {
        out[m] = by_cofactors<N>([&](int k) { return convert<Wide>(all[m * N * N + k]); });
        if (size_of(out[m]) <= std::numeric_limits<double>::max()) return;
        // Terms that overflow may cancel.
        const auto shrunk = [&](int k) { return times_power_of_two(convert<Wide>(all[m * N * N + k]), -520); };
        out[m] = times_power_of_two(by_cofactors<N>(shrunk), N * 520);
      });
  return result;
}

template <class T>
void find_lost_pivot(const Array& packed, Index* first) {
  const Index n = packed->shape[0];
  const T* all = packed->data<T>();
  // Earlier steps magnify the rounding. Single precision has no digits to spare for that.
  const double epsilon = epsilon_of(packed->type) * (is_double(packed->type) ? 256 : 1);
  const double suspect = std::sqrt(epsilon);
  for_each(
      "jfire::lost_pivots", n, batch_count(packed), kLineBytes, KOKKOS_LAMBDA(Index k, Index m) {
        const T* a = all + m * n * n;
        const T* column = a + k * n;
        const double pivot = size_of(column[k]);
        // Most pivots are far above a few of their terms, which spares the sum.
        if (pivot > suspect * (size_of(a[0]) + size_of(column[greater<Index>(k - 1, 0)]))) return;
        double terms = 0;
        for (Index j = 0; j < k; ++j) terms += epsilon * size_of(a[k + j * n]) * size_of(column[j]);
        if (pivot == 0 || pivot - terms <= 0) Kokkos::atomic_fetch_min(first, m * n + k);
      });
}

template <class T>
void reflect(const Qr& qr, const Array& x, bool adjoint) {
  const Index rows = x->shape[0];
  const Index columns = x->shape[1];
  const Index count = qr.tau->shape[0];
  const Index matrix = rows * qr.packed->shape[1];
  const T* packed = qr.packed->data<T>();
  const T* taus = qr.tau->data<T>();
  T* out = x->data<T>();
  for_each(
      "jfire::reflect", columns, batch_count(x), matrix * Index{sizeof(T)}, KOKKOS_LAMBDA(Index j, Index m) {
        T* y = out + (m * columns + j) * rows;
        for (Index step = 0; step < count; ++step) {
          const Index k = adjoint ? step : count - 1 - step;
          const T* v = packed + m * matrix + k * rows;
          const T tau = taus[m * count + k];
          T sum = y[k];
          for (Index i = k + 1; i < rows; ++i) sum = math::add(sum, math::mul(conjugate(v[i]), y[i]));
          sum = math::mul(adjoint ? conjugate(tau) : tau, sum);
          y[k] = math::sub(y[k], sum);
          for (Index i = k + 1; i < rows; ++i) y[i] = math::sub(y[i], math::mul(v[i], sum));
        }
      });
}

/// Whether the step needs the host, although the device has made the factors.
bool lacks_kernels() { return active_backend->own_evaluator != nullptr; }

Lu fetched(const OnHost& host, const Lu& lu) { return {host.fetch(lu.packed), host.fetch(lu.pivots)}; }

}  // namespace

Array permutation(const Lu& lu) {
  if (lacks_kernels()) {
    const OnHost host;
    return host.send(permutation({constant(0, lu.packed->type, lu.packed->shape), host.fetch(lu.pivots)}));
  }
  const Index rows = lu.packed->shape[0];
  const Index count = lu.pivots->shape[0];
  const Array result = copy(cast(indices(batch_like(lu.packed, rows), 0), s32));
  if (lu.pivots->elements() == 0) return result;
  const int* pivots = lu.pivots->data<int>();
  int* out = result->data<int>();
  for_each(
      "jfire::permutation", batch_count(result), count * 16, KOKKOS_LAMBDA(Index m) {
        int* order = out + m * rows;
        for (Index k = 0; k < count; ++k) {
          const Index other = greater(k, lesser<Index>(pivots[m * count + k], rows) - 1);  // NaN may leave any pivot.
          const int held = order[k];
          order[k] = order[other];
          order[other] = held;
        }
      });
  return result;
}

Array determinants(const Lu& lu) {
  if (lacks_kernels()) {
    const OnHost host;
    return host.send(determinants(fetched(host, lu)));
  }
  return visit_inexact(lu.packed->type, [&](auto tag) { return determinants_of<typename decltype(tag)::type>(lu); });
}

Array expanded_determinants(const Array& a) {
  return visit_inexact(a->type, [&](auto tag) {
    using T = typename decltype(tag)::type;
    return (a->shape[0] == 2 ? expand<2, T> : expand<3, T>)(contiguous(a));
  });
}

Index first_lost_pivot(const Lu& lu) {
  if (lacks_kernels()) return first_lost_pivot(fetched(OnHost(), lu));
  const Index none = lu.pivots->elements();
  const Array first = copy(constant(none, s64));
  visit_inexact(lu.packed->type,
                [&](auto tag) { find_lost_pivot<typename decltype(tag)::type>(lu.packed, first->data<Index>()); });
  const auto found = number<Index>(first);
  return found == none ? -1 : found;
}

Array reflect_columns(const Qr& qr, const Array& b, bool adjoint) {
  const Array x = copy(b);
  visit_inexact(x->type, [&](auto tag) { reflect<typename decltype(tag)::type>(qr, x, adjoint); });
  return x;
}

}  // namespace jfire::linalg
