// Portable kernels that pick, look for and gather elements.
#include "core/expr/evaluate.hpp"
#include "core/expr/views.hpp"
#include "core/launch.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/kernels/kernels.hpp"
#include "core/ops/scan.hpp"

namespace jfire {
namespace {

constexpr Index kChunk = 256;

void count_chunks(Index* counts, const std::uint8_t* mask, Index size) {
  for_each(
      "jfire::count", ceil_div(size, kChunk), kChunk, KOKKOS_LAMBDA(Index chunk) {
        Index count = 0;
        for (Index i = chunk * kChunk; i < lesser((chunk + 1) * kChunk, size); ++i) count += mask[i];
        counts[chunk] = count;
      });
}

template <class T>
void compress_chunks(T* out, const T* values, const std::uint8_t* mask, const Index* ends, Index size) {
  for_each(
      "jfire::compress", ceil_div(size, kChunk), 16 * kChunk, KOKKOS_LAMBDA(Index chunk) {
        Index next = chunk == 0 ? 0 : ends[chunk - 1];
        for (Index i = chunk * kChunk; next < ends[chunk]; ++i) {
          if (mask[i] != 0) out[next++] = values[i];
        }
      });
}

template <class T, class I>
void take(T* out, const T* values, const I* indices, Index length, Index count, Index lanes) {
  for_each(
      "jfire::take", count, lanes, 32, KOKKOS_LAMBDA(Index i, Index lane) {
        out[i + count * lane] = values[indices[i + count * lane] + length * lane];
      });
}

/// A thread searches for several values in step, so that their cache misses overlap.
template <bool Right, class T>
void search(Index* out, const T* sorted, Index size, const T* values, Index count) {
  constexpr int kTogether = 16;
  for_each(
      "jfire::search", ceil_div(count, kTogether), kTogether * 100, KOKKOS_LAMBDA(Index thread) {
        T wanted[kTogether];
        Index low[kTogether];
        for (int k = 0; k < kTogether; ++k) {
          wanted[k] = values[lesser(thread * kTogether + k, count - 1)];
          low[k] = 0;
        }
        for (Index left = size + 1; left > 1; left -= left / 2) {
          for (int k = 0; k < kTogether; ++k) {
            const T element = sorted[low[k] + left / 2 - 1];
            const bool passed =
                Right ? (element <= wanted[k]) | is_nan(wanted[k]) : !(element >= wanted[k]) & !is_nan(element);
            low[k] += left / 2 & -Index{passed};
          }
        }
        for (int k = 0; k < kTogether && thread * kTogether + k < count; ++k) out[thread * kTogether + k] = low[k];
      });
}

}  // namespace

Array compress(const Array& values, const Array& mask) {
  if (!portable_kernels()) return host::compress(values, mask);
  const Index size = mask->elements();
  const Array marks = contiguous(mask);
  const Array counts = allocate(s64, column(ceil_div(size, kChunk)));
  count_chunks(counts->data<Index>(), marks->data<std::uint8_t>(), size);
  const Array ends = contiguous(scan(Op::add, counts, 0));
  Array result =
      allocate(values->type, column(first_element(slice(ends, 0, {ends->elements() - 1, 1, 1})).as<Index>()));
  if (result->elements() == 0) return result;
  const Array dense = contiguous(values);
  visit_width(width_of(values->type), [&](auto tag) {
    using T = typename decltype(tag)::type;
    compress_chunks(result->data<T>(), dense->data<T>(), marks->data<std::uint8_t>(), ends->data<Index>(), size);
  });
  return result;
}

Array take_along(const Array& values, const Array& indices) {
  const Array dense = contiguous(values);
  const Array places = contiguous(indices);
  Array result = allocate(values->type, indices->shape);
  visit_width(width_of(values->type), [&](auto tag) {
    using T = typename decltype(tag)::type;
    const auto run = [&](const auto* at) {
      take(result->data<T>(), dense->data<T>(), at, values->shape[0], indices->shape[0],
           indices->elements() / indices->shape[0]);
    };
    width_of(indices->type) == 4 ? run(places->data<std::uint32_t>()) : run(places->data<Index>());
  });
  return result;
}

Array search_sorted(const Array& sorted, const Array& values, bool right) {
  const Array table = contiguous(sorted);
  const Array wanted = contiguous(values);
  Array result = allocate(s64, values->shape);
  visit_type(values->type, [&](auto tag) {
    using T = typename decltype(tag)::type;
    if constexpr (std::is_arithmetic_v<T>) {
      const auto run = right ? search<true, T> : search<false, T>;
      run(result->data<Index>(), table->data<T>(), table->elements(), wanted->data<T>(), wanted->elements());
    }
  });
  return result;
}

}  // namespace jfire
