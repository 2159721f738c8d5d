#include <algorithm>
#include <numeric>
#include <vector>

#include "core/ops/host/filter.hpp"
#include "core/ops/host/tiles.hpp"
#include "core/ops/kernels/kernels.hpp"

namespace jfire::host {
namespace {

constexpr Index kChunk = 8192;

struct CountMarks {
  template <int>
  static Index run(const std::uint8_t* mask, Index count) {
    std::uint16_t found = 0;
    for (Index i = 0; i < count; ++i) found += mask[i];
    return found;
  }
};

}  // namespace

Array compress(const Array& values, const Array& mask) {
  const Index size = mask->elements();
  const Index chunks = ceil_div(size, kChunk);
  const auto length_of = [&](Index chunk) { return lesser(kChunk, size - chunk * kChunk); };
  const Array marks = allocate(u8, column(size));
  const auto marks_of = [&](Index chunk) { return marks->data<std::uint8_t>() + chunk * kChunk; };
  std::vector<Index> starts(chunks + 1);
  {
    const Plan plan(mask);
    parallel_ranges("jfire::count", chunks, plan.work * size, [&](Index first, Index last) {
      Tiles tiles(plan);
      for (Index c = first; c < last; ++c) {
        tiles.machine.copy(c * kChunk, length_of(c), marks_of(c));
        starts[c + 1] = vectorised<CountMarks>()(marks_of(c), length_of(c));
      }
    });
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());

  Array result = allocate(values->type, column(starts.back()));
  if (starts.back() == 0) return result;
  const Plan plan(values);
  visit_width(width_of(values->type), [&](auto tag) {
    using T = typename decltype(tag)::type;
    const auto keep = vectorised<KeepMarked<T>>();
    parallel_ranges("jfire::compress", chunks, plan.work * size, [&](Index first, Index last) {
      Tiles tiles(plan);
      T kept[kLongestTile + kPadding];
      T* const end = result->data<T>() + starts[last];
      for (Index c = first; c < last; ++c) {
        if (starts[c] == starts[c + 1]) continue;
        T* out = result->data<T>() + starts[c];
        tiles.for_each<T>(c * kChunk, c * kChunk + length_of(c), [&](const T* in, Index position, Index count) {
          // The loop writes past what it keeps, which near the end would be another thread's memory.
          const bool has_room = end - out >= count + kPadding;
          const Index found = keep(has_room ? out : kept, in, marks_of(0) + position, count);
          if (!has_room) std::copy_n(kept, found, out);
          out += found;
        });
      }
    });
  });
  return result;
}

}  // namespace jfire::host
