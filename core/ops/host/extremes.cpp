// Finds the position of each lane's extreme in one pass: first the tile that holds it, then its place in that tile.
#include <vector>

#include "core/expr/host/kernels.hpp"
#include "core/ops/host/tiles.hpp"
#include "core/ops/kernels/kernels.hpp"
#include "core/simd.hpp"

namespace jfire::host {
namespace {

constexpr Index kPart = 1 << 16;

/// The first place of a value; 0 if it is not there, as NaN never is.
template <class T>
struct Find {
  template <int>
  static Index run(const T* values, Index count, T wanted) {
    using Place = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
    const auto size = static_cast<Place>(count);
    Place first = size;
    for (Place i = 0; i < static_cast<Place>(round_up(size, kPadding)); ++i)
      first = lesser(first, values[i] == wanted ? i : size);
    return first == size ? 0 : first;
  }
};

template <bool Greatest, class T>
void find(T* extremes, Index* out, const Plan& plan, Index length, Index lanes) {
  const Fold fold = find_fold(Greatest ? Op::max : Op::min, type_of<T>);
  const auto place_of = vectorised<Find<T>>();
  const Index work = plan.work * length * lanes / 2;
  if (length <= kLongestTile) {
    return parallel_ranges("jfire::extreme", lanes, work, [&](Index first, Index last) {
      const Index most = greater<Index>(tile_length(plan) / length, 1);
      Machine machine(plan, most * length);
      for (Index lane = first; lane < last; lane += most) {
        const Index count = lesser(most, last - lane);
        const T* values = machine.read<T>(lane * length, count * length, count * length);
        T* best = extremes + lane;
        fold(best, values, length, count);
        for (Index k = 0; k < count; ++k) out[lane + k] = place_of(values + k * length, length, best[k]);
      }
    });
  }

  struct Best {
    T value;
    Index position;
  };
  const Index parts = ceil_div(length, kPart);
  std::vector<Best> bests(parts * lanes);
  parallel_ranges("jfire::extreme", parts * lanes, work, [&](Index first, Index last) {
    Machine machine(plan, kLongestTile);
    for (Index t = first; t < last; ++t) {
      const Index begin = t / parts * length + t % parts * kPart;
      const Index end = lesser(begin + kPart, (t / parts + 1) * length);
      const Index step = lesser(2 * tile_length(plan), kLongestTile);
      Best best{};
      for (Index at = begin; at < end; at += step) {
        const Index count = lesser(step, end - at);
        T value;
        fold(&value, machine.read<T>(at, count, count), count, 1);
        if (at == begin || math::replaces<Greatest>(value, best.value)) best = {value, at};
      }
      const Index count = lesser(step, end - best.position);
      bests[t] = {best.value, best.position + place_of(machine.read<T>(best.position, count, 0), count, best.value)};
    }
  });
  for (Index lane = 0; lane < lanes; ++lane) {
    const Best* best = &bests[lane * parts];
    for (const Best* part = best + 1; part != bests.data() + (lane + 1) * parts; ++part) {
      if (math::replaces<Greatest>(part->value, best->value)) best = part;
    }
    extremes[lane] = best->value;
    out[lane] = best->position - lane * length;
  }
}

}  // namespace

std::pair<Array, Array> find_extremes(Op op, const Array& values, Index length) {
  const Index lanes = values->elements() / length;
  const Array best = allocate(values->type, column(lanes));
  const Array place = allocate(s64, column(lanes));
  const Plan plan(values);
  visit_type(values->type, [&](auto tag) {
    using T = typename decltype(tag)::type;
    if constexpr (std::is_arithmetic_v<T>)
      (op == Op::max ? find<true, T> : find<false, T>)(best->data<T>(), place->data<Index>(), plan, length, lanes);
  });
  return {best, place};
}

}  // namespace jfire::host
