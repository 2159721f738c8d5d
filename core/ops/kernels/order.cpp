// Portable kernels that sort keys.
#include "core/expr/evaluate.hpp"
#include "core/expr/views.hpp"
#include "core/launch.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/index.hpp"
#include "core/ops/kernels/kernels.hpp"
#include "core/ops/reduce.hpp"

namespace jfire {
namespace {

/// Batcher's bitonic network, in place.
template <class Key>
void sort_lanes(Key* keys, Index length, Index lanes) {
  for (Index size = 2; size < 2 * length; size *= 2) {
    for (Index distance = size / 2; distance > 0; distance /= 2) {
      for_each(
          "jfire::sort", length, lanes, 16, KOKKOS_LAMBDA(Index i, Index lane) {
            const Index j = partner(i, size, distance);
            if (j < i || j >= length) return;
            Key* lane_keys = keys + lane * length;
            const Key a = lane_keys[i];
            const Key b = lane_keys[j];
            lane_keys[i] = lesser(a, b);
            lane_keys[j] = greater(a, b);
          });
    }
  }
}

/// The thread of a run's first element sorts it. Other threads look only at the high bits, which that leaves alone.
void order_short_runs(std::uint64_t* packed, int bits, const std::uint64_t* keys, Index length, Index lanes,
                      Bool* failed) {
  constexpr Index kLongest = 64;
  const std::uint64_t mask = (std::uint64_t{1} << bits) - 1;
  for_each(
      "jfire::ties", length - 1, lanes, 16, KOKKOS_LAMBDA(Index i, Index lane) {
        std::uint64_t* run = packed + lane * length + i;
        const std::uint64_t* lane_keys = keys + lane * length;
        if ((run[0] ^ run[1]) > mask || (i > 0 && (run[0] ^ run[-1]) <= mask)) return;
        for (Index k = 1; i + k < length && (run[0] ^ run[k]) <= mask; ++k) {
          const std::uint64_t moving = run[k];
          Index j = k;
          for (; j > 0 && lane_keys[run[j - 1] & mask] > lane_keys[moving & mask]; --j) {
            if (k >= kLongest) {
              *failed = Bool{1};
              return;
            }
            run[j] = run[j - 1];
          }
          if (j != k) run[j] = moving;
        }
      });
}

/// Order statistics of a long vector, from the few keys between two of a sorted sample. Null if the sample misleads.
Array bracketed(const Array& keys, Index first, Index count) {
  constexpr Index kSample = 1 << 14, kMargin = 384;  // Six standard deviations of a rank in the sample.
  const Index length = keys->elements();
  const Array spots = positions(column(kSample));
  const Array jitter = binary(Op::mod, cast(spots, s64) * 2654435761.0, constant(length / kSample, s64));
  const Array sample = sort_keys(lookup(keys, cast(spots, s64) * constant(length, s64) / double{kSample} + jitter, 0));
  const auto bound = [&](Index rank, Index margin, int beyond) {
    const Index at = rank * kSample / length + margin;
    return at >= 0 && at < kSample ? slice(sample, 0, {at, 1, 1}) : constant(beyond, keys->type);
  };
  const Array low = bound(first, -kMargin, 0);
  const Array near = compress(keys, truth((low <= keys) & (keys <= bound(first + count, kMargin, -1))));
  const Index skipped = first - (low->is_load() ? number<Index>(reduce(Op::add, truth(keys < low), 0, s64)) : 0);
  return skipped < 0 || skipped + count > near->elements() ? Array() : slice(sort_keys(near), 0, {skipped, 1, count});
}

}  // namespace

Array sort_keys(const Array& keys, [[maybe_unused]] KeyBits bits) {
  need_kokkos();
#ifdef JFIRE_GPU
  if (on_device()) return gpu::sort_keys(keys, bits);
#endif
  if (!portable_kernels()) return host::sort_keys(keys);
  Array result = copy(keys);
  visit_width(width_of(keys->type), [&](auto tag) {
    using Key = typename decltype(tag)::type;
    if constexpr (sizeof(Key) > 1 && sizeof(Key) <= 8) {
      sort_lanes(result->data<Key>(), keys->shape[0], keys->elements() / keys->shape[0]);
    }
  });
  return result;
}

Array order_statistics(const Array& keys, Index first, Index count, KeyBits bits) {
  const Index length = keys->shape[0];
  if (portable_kernels() && length == keys->elements() && length >= 1 << 21 && count < length / 8) {
    if (Array found = bracketed(keys, first, count)) return found;
  }
  const bool selects = !portable_kernels() && length > (keys->type == u64 ? 256 : 512) && count < length / 4;
  if (!selects) return slice(sort_keys(keys, bits), 0, {first, 1, count});
  // Processors pack vectors of 32-bit keys, but few do narrower ones.
  return cast(host::order_statistics(cast(keys, promote(keys->type, u32)), first, count), keys->type);
}

bool order_ties(const Array& packed, int bits, const Array& keys) {
  const Array dense = contiguous(keys);
  const Array failed = copy(constant(0, b8));
  const Index length = keys->shape[0];
  order_short_runs(packed->data<std::uint64_t>(), bits, dense->data<std::uint64_t>(), length, keys->elements() / length,
                   failed->data<Bool>());
  return !is_nonzero(first_element(failed).as<Bool>());
}

}  // namespace jfire
