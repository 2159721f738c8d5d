#include <algorithm>

#include "core/expr/views.hpp"
#include "core/ops/host/tiles.hpp"
#include "core/ops/kernels/kernels.hpp"
#include "core/ops/reduce.hpp"

namespace jfire::host {
namespace {

/// Adds the values at the flat positions [begin, end) whose places are in [low, high).
template <class T, class Place>
void add_range(Tiles& tiles, T* totals, Index begin, Index end, Index low, Index high, Index extent) {
  tiles.for_each<Place>(begin, end, [&](const Place* places, Index, Index count) {
    const auto* values = reinterpret_cast<const T*>(tiles.machine.result(1));
    if (high - low == extent) {
      for (Index i = 0; i < count; ++i) totals[places[i]] = math::add(totals[places[i]], values[i]);
      return;
    }
    int mine[kLongestTile];
    int found = 0;
    for (int i = 0; i < count; ++i) {
      mine[found] = i;
      found += static_cast<std::uint64_t>(places[i] - low) < static_cast<std::uint64_t>(high - low);
    }
    for (int k = 0; k < found; ++k) {
      T& total = totals[places[mine[k]]];
      total = math::add(total, values[mine[k]]);
    }
  });
}

}  // namespace

/// Few sums are kept once for each part of a lane. Many are divided among the threads, which each look at all places.
/// Either way the order of the additions depends on the extents alone.
Array tally(const Array& places, const Array& values, Index extent) {
  const Index length = places->shape[0];
  const Index lanes = places->shape[1];
  const Index parts = std::clamp<Index>(length / greater<Index>(2 * extent, 1 << 14), 1, 64);
  const Index ranges = parts == 1 && extent > 1 << 16 ? greater<Index>(thread_count() / lanes, 1) : 1;
  const Array totals = allocate(values->type, {{extent, parts, lanes, 1}});
  const Shape tasks{{ranges, parts, lanes, 1}};
  const Plan plan(places, values);
  const auto run = [&](auto* all, auto place) {
    using T = std::remove_pointer_t<decltype(all)>;
    const Index work = (plan.work + 16) * length * lanes + totals->bytes();
    parallel_ranges("jfire::tally", tasks.elements(), work, [&](Index first, Index last) {
      Tiles tiles(plan);
      for (Index t = first; t < last; ++t) {
        const Shape task = tasks.position_of(t);
        const Index low = extent * task[0] / ranges;
        const Index high = extent * (task[0] + 1) / ranges;
        T* own = all + extent * (task[1] + parts * task[2]);
        std::fill(own + low, own + high, T{});
        add_range<T, decltype(place)>(tiles, own, length * task[2] + length * task[1] / parts,
                                      length * task[2] + length * (task[1] + 1) / parts, low, high, extent);
      }
    });
  };
  visit_type(values->type, [&](auto tag) {
    using T = typename decltype(tag)::type;
    if constexpr (is_in(type_of<T>, set_of(u32, u64, f64, c64))) {
      places->type == s32 ? run(totals->data<T>(), std::int32_t{}) : run(totals->data<T>(), Index{});
    }
  });
  return reshape(jfire::reduce(Op::add, totals, 1, totals->type), {{extent, lanes, 1, 1}});
}

}  // namespace jfire::host
