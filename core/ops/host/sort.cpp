// Sorting and selecting keys on the host, around Highway's vectorised quicksort.
#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "core/expr/views.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/host/filter.hpp"
#include "core/ops/host/tiles.hpp"
#include "core/ops/kernels/kernels.hpp"
#include "core/ops/scan.hpp"

namespace jfire::host {
namespace {

constexpr Index kLongestNetwork = 512;
constexpr Index kLongLane = 1 << 15;  // From this length on, threads share a lane if there are too few.
constexpr Index kSortWork = 100;
constexpr const char* kLabel = "jfire::sort";

template <class Key>
void quicksort(Key* keys, Index count) {
  static thread_local const hwy::Sorter sorter;
  sorter(keys, count, hwy::SortAscending());
}

template <class F>
void visit_key(Type type, const F& f) {
  type == u16 ? f(Tag<std::uint16_t>{}) : type == u32 ? f(Tag<std::uint32_t>{}) : f(Tag<std::uint64_t>{});
}

/// Sorts the columns of `length` rows of 64 bytes.
template <class Key>
struct Network {
  template <int>
  static void run(Key* rows, Index length) {
    constexpr int across = 64 / sizeof(Key);
    for (Index size = 2; size < 2 * length; size *= 2) {
      for (Index distance = size / 2; distance > 0; distance /= 2) {
        for (Index i = 0; i < length; i = (i + 1 + distance) & ~distance) {
          const Index j = partner(i, size, distance);
          if (j >= length) continue;
          for_lanes<across>([&](int k) {
            const Key a = rows[i * across + k];
            const Key b = rows[j * across + k];
            rows[i * across + k] = lesser(a, b);
            rows[j * across + k] = greater(a, b);
          });
        }
      }
    }
  }
};

/// Short lanes go through a sorting network side by side.
template <class Key>
void sort_short_lanes(Key* keys, Index length, Index lanes) {
  constexpr Index across = 64 / sizeof(Key);
  const auto network = vectorised<Network<Key>>();
  const auto gather = movers(sizeof(Key)).gather;
  parallel_ranges(kLabel, ceil_div(lanes, across), length * lanes * kSortWork / 4, [&](Index first, Index last) {
    alignas(64) Key rows[kLongestNetwork * across];
    std::fill_n(rows, length * across, 0);
    for (Index lane = first * across; lane < lesser(last * across, lanes); lane += across) {
      const Index count = lesser(across, lanes - lane);
      gather(rows, across, keys + lane * length, {count, length, length, 1});
      network(rows, length);
      gather(keys + lane * length, length, rows, {length, across, count, 1});
    }
  });
}

/// Evenly spaced keys of each lane, sorted.
Array sample_of(const Array& keys, Index wanted) {
  const Index step = keys->shape[0] / wanted | 1;
  return host::sort_keys(slice(keys, 0, {step / 2, step, keys->shape[0] / step}));
}

/// Deals a lane into a bucket of keys for each thread, which then sorts it.
template <class Key>
void sort_long_lane(Key* out, const Plan& plan, Index begin, Index length, const Key* sample, Index samples) {
  const Index buckets = lesser(thread_count(), 64);
  std::vector<Key> limits(buckets, std::numeric_limits<Key>::max());
  for (Index b = 0; b + 1 < buckets; ++b) limits[b] = sample[samples * (b + 1) / buckets];
  const auto for_tiles = [&](const auto& f) {
    parallel_ranges(kLabel, buckets, length * kSortWork, [&](Index first, Index last) {
      Tiles tiles(plan);
      for (Index part = first; part < last; ++part) {
        tiles.for_each<Key>(begin + length * part / buckets, begin + length * (part + 1) / buckets,
                            [&](const Key* in, Index, Index count) { f(part, in, count); });
      }
    });
  };

  // For each part of the lane, first its keys up to each limit, and then where its next key of each bucket goes.
  constexpr Index pitch = 80;
  std::vector<Index> places(buckets * pitch);
  for_tiles([&, count_up_to = vectorised<CountUpTo<Key>>()](Index part, const Key* in, Index count) {
    for (Index b = 0; b < buckets; ++b)
      places[part * pitch + b] += b + 1 < buckets ? count_up_to(in, count, limits[b]) : count;
  });
  std::vector<Index> edges(buckets + 1, length);
  for (Index b = buckets - 1; b >= 0; --b) {
    edges[b] = edges[b + 1];
    for (Index part = 0; part < buckets; ++part) {
      Index& place = places[part * pitch + b];
      place = edges[b] -= place - (b > 0 ? places[part * pitch + b - 1] : 0);
    }
  }

  for_tiles([&, keep = vectorised<KeepBetween<Key>>()](Index part, const Key* in, Index count) {
    Key kept[kLongestTile + kPadding];
    for (Index b = 0; b < buckets; ++b) {
      if (edges[b] == edges[b + 1]) continue;
      const Index found = keep(kept, in, count, b > 0 ? limits[b - 1] + 1 : 0, limits[b]);
      std::copy_n(kept, found, out + std::exchange(places[part * pitch + b], places[part * pitch + b] + found));
    }
  });
  parallel_ranges(kLabel, buckets, length * kSortWork, [&](Index first, Index last) {
    for (Index b = first; b < last; ++b) quicksort(out + edges[b], edges[b + 1] - edges[b]);
  });
}

/// What one pass learns of the keys around a bracket. Its ends are only counted, since they may be most of the keys.
template <class Key>
struct Sieve {
  Key low, high;
  Index below = 0, up_to_low = 0, up_to_high = 0;
  std::vector<Key> inside{};

  void take(Tiles& tiles, Index begin, Index end) {
    const auto count_up_to = vectorised<CountUpTo<Key>>();
    const auto keep = vectorised<KeepBetween<Key>>();
    Key kept[kLongestTile + kPadding];
    tiles.for_each<Key>(begin, end, [&](const Key* in, Index, Index count) {
      const Index before = low > 0 ? count_up_to(in, count, low - 1) : 0;
      const Index found = keep(kept, in, count, low, high);
      below += before;
      up_to_low += before + count_up_to(kept, found, low);
      up_to_high += before + found;
      if (high - low > 1) inside.insert(inside.end(), kept, kept + keep(kept, kept, found, low + 1, high - 1));
    });
  }

  void merge(const Sieve& other) {
    below += other.below;
    up_to_low += other.up_to_low;
    up_to_high += other.up_to_high;
    inside.insert(inside.end(), other.inside.begin(), other.inside.end());
  }
};

/// Floyd and Rivest's selection: a sample brackets the wanted ranks, and only the keys between are sorted.
template <class Key>
void select_ranks(Key* out, Index first, Index count, Index length, const Key* sample, Index samples,
                  FunctionRef<void(Sieve<Key>&)> pass) {
  const auto bound = [&](Index rank, double deviations) -> Key {
    const double share = (static_cast<double>(rank) + 0.5) / static_cast<double>(length);
    const double middle = share * static_cast<double>(samples);
    const auto at = static_cast<Index>(std::floor(middle + deviations * (std::sqrt(middle * (1 - share)) + 0.5)));
    return at < 0 ? 0 : at >= samples ? std::numeric_limits<Key>::max() : sample[at];
  };
  for (double deviations = 2.5;; deviations *= 4) {
    Sieve<Key> sieve{bound(first, -deviations), bound(first + count - 1, deviations)};
    pass(sieve);
    if (first < sieve.below || first + count > sieve.up_to_high) continue;
    const auto inside = static_cast<Index>(sieve.inside.size());
    quicksort(sieve.inside.data(), inside);
    for (Index i = 0; i < count; ++i) {
      const Index at = first + i - sieve.up_to_low;
      out[i] = at < 0 ? sieve.low : at < inside ? sieve.inside[at] : sieve.high;
    }
    return;
  }
}

/// Long lanes of 16-bit keys hold most keys many times, and counting them is enough.
Array sort_by_counting(const Array& keys, Index length, Index lanes) {
  constexpr Index kValues = 1 << 16;
  const Shape matrix{{length, lanes, 1, 1}};
  const Array counts = host::tally(cast(reshape(keys, matrix), s32), constant(1, u32, matrix), kValues);
  const Array ends = contiguous(jfire::scan(Op::add, cast(flat(counts), s64), 0));
  const Index* const first_end = ends->data<Index>();
  Array result = allocate(u16, keys->shape);
  parallel_ranges(kLabel, length * lanes, 4 * length * lanes, [&](Index begin, Index end) {
    for (const Index* stop = std::upper_bound(first_end, first_end + kValues * lanes, begin); begin < end;
         begin = *stop++) {
      std::fill_n(result->data<std::uint16_t>() + begin, lesser(*stop, end) - begin, (stop - first_end) % kValues);
    }
  });
  return result;
}

bool shares_lanes(Index length, Index lanes) {
  return length >= kLongLane && lanes < 4 * thread_count() && lanes % thread_count() != 0;
}

}  // namespace

Array sort_keys(const Array& keys) {
  const Index length = keys->shape[0];
  const Index lanes = keys->elements() / length;
  if (keys->type == u16 && length >= 1 << 19 && length <= UINT32_MAX) return sort_by_counting(keys, length, lanes);
  const bool shared = shares_lanes(length, lanes);
  Array result = shared ? allocate(keys->type, keys->shape) : copy(keys);
  visit_key(keys->type, [&](auto tag) {
    using Key = typename decltype(tag)::type;
    Key* out = result->data<Key>();
    if (shared) {
      const Array sample = sample_of(keys, lesser<Index>(length / 128, kLongLane / 4));
      const Index samples = sample->shape[0];
      const Plan plan(keys);
      for (Index lane = 0; lane < lanes; ++lane) {
        sort_long_lane(out + lane * length, plan, lane * length, length, sample->data<Key>() + lane * samples, samples);
      }
    } else if (length <= (sizeof(Key) == 8 ? kLongestNetwork / 4 : kLongestNetwork) &&
               lanes >= 32 / Index{sizeof(Key)}) {
      sort_short_lanes(out, length, lanes);
    } else {
      parallel_ranges(kLabel, lanes, length * lanes * kSortWork, [&](Index first, Index last) {
        for (Index lane = first; lane < last; ++lane) quicksort(out + lane * length, length);
      });
    }
  });
  return result;
}

Array order_statistics(const Array& keys, Index first, Index count) {
  const Index length = keys->shape[0];
  const Index lanes = keys->elements() / length;
  const Array sample = sample_of(keys, static_cast<Index>(std::pow(length, 2.0 / 3) * 0.6));
  const Index samples = sample->shape[0];
  Array result = allocate(keys->type, keys->shape.with(0, count));
  const Plan plan(keys);
  visit_key(keys->type, [&](auto tag) {
    using Key = typename decltype(tag)::type;
    const auto select = [&](Index lane, FunctionRef<void(Sieve<Key>&)> pass) {
      select_ranks(result->data<Key>() + lane * count, first, count, length, sample->data<Key>() + lane * samples,
                   samples, pass);
    };
    if (!shares_lanes(length, lanes)) {
      return parallel_ranges("jfire::select", lanes, 2 * plan.work * keys->elements(), [&](Index begin, Index end) {
        Tiles tiles(plan);
        for (Index lane = begin; lane < end; ++lane) {
          select(lane, [&](Sieve<Key>& sieve) { sieve.take(tiles, lane * length, (lane + 1) * length); });
        }
      });
    }
    for (Index lane = 0; lane < lanes; ++lane) {
      select(lane, [&](Sieve<Key>& sieve) {
        std::mutex mutex;
        parallel_ranges("jfire::select", length, plan.work * length, [&](Index begin, Index end) {
          Tiles tiles(plan);
          Sieve<Key> part{sieve.low, sieve.high};
          part.take(tiles, lane * length + begin, lane * length + end);
          const std::lock_guard lock(mutex);
          sieve.merge(part);
        });
      });
    }
  });
  return result;
}

}  // namespace jfire::host
