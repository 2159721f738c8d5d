// Portable kernels that fold groups of elements.
#include "core/expr/evaluate.hpp"
#include "core/expr/evaluator.hpp"
#include "core/launch.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/kernels/kernels.hpp"

namespace jfire {
namespace {

/// The elements of one group.
struct Groups {
  const Index* starts;
  const Index* order;
  Index count, length;

  JFIRE_HD Index end(Index g) const { return g + 1 < count ? starts[g + 1] : length; }
  JFIRE_HD Index at(Index k) const { return order ? order[k] : k; }
};

/// A thread folds one group of up to kAcross neighbouring lanes.
template <Op op, class Total, class In>
void fold(Total* out, const In* values, Lanes in, Groups groups) {
  constexpr Index kAcross = 256;
  const Index work = in.length / groups.count * lesser(in.inner, kAcross) * 16 + 64;
  if (in.inner == 1) {
    for_each(
        "jfire::groups", groups.count, in.outer, work, KOKKOS_LAMBDA(Index g, Index o) {
          const In* lane = values + o * in.length;
          auto total = identity<op, Total>();
          for (Index k = groups.starts[g], end = groups.end(g); k < end; ++k) {
            total = Row<op>::apply(total, convert<Total>(lane[groups.at(k)]));
          }
          out[g + groups.count * o] = total;
        });
    return;
  }
  for_each(
      "jfire::groups", ceil_div(in.inner, kAcross), groups.count * in.outer, work, KOKKOS_LAMBDA(Index part, Index go) {
        const Index g = go % groups.count;
        const Index width = lesser(in.inner - part * kAcross, Index{kAcross});
        const In* lanes = values + part * kAcross + in.inner * in.length * (go / groups.count);
        Total* totals = out + part * kAcross + in.inner * go;
        for (Index j = 0; j < width; ++j) totals[j] = identity<op, Total>();
        for (Index k = groups.starts[g], end = groups.end(g); k < end; ++k) {
          const In* row = lanes + groups.at(k) * in.inner;
          for (Index j = 0; j < width; ++j) totals[j] = Row<op>::apply(totals[j], convert<Total>(row[j]));
        }
      });
}

template <class T, class I>
void add_atomically(T* totals, const I* places, const T* value, Index step, Index count, Index lanes, Index extent) {
  for_each(
      "jfire::tally", count, lanes, 64, KOKKOS_LAMBDA(Index i, Index lane) {
        Kokkos::atomic_add(totals + places[i + count * lane] + extent * lane, value[(i + count * lane) * step]);
      });
}

}  // namespace

Array fold_groups(Op op, const Array& values, int axis, const Array& starts, const Array& order) {
  const Array dense = contiguous(values);
  const Array firsts = contiguous(starts);
  const Array places = order ? contiguous(order) : order;
  const Groups groups{firsts->data<Index>(), places ? places->data<Index>() : nullptr, starts->elements(),
                      values->shape[axis]};
  Array result = allocate(accumulator_of(op, values->type), values->shape.with(axis, groups.count));
  visit_fold(op, [&](auto constant) {
    visit_type(values->type, [&](auto tag) {
      using In = typename decltype(tag)::type;
      constexpr Op kOp = decltype(constant)::value;
      if constexpr (is_in(type_of<In>, kNumbers)) {
        fold<kOp>(result->data<CppType<accumulator_of(kOp, type_of<In>)>>(), dense->data<In>(),
                  lanes_of(values->shape, axis), groups);
      }
    });
  });
  return result;
}

Array tally(const Array& places, const Array& values, Index extent) {
  if (!portable_kernels()) return host::tally(places, values, extent);
  const Shape shape = places->shape.with(0, extent);
  const bool same = values->kind == Kind::constant;
  const Array terms = contiguous(same ? make_constant(values->type, column(1), values->value) : values);
  const Array dense = contiguous(places);
  Array totals = copy(constant(0, values->type, shape));
  const auto add = [&](auto* out) {
    const auto* in = terms->data<std::remove_pointer_t<decltype(out)>>();
    const auto at = [&](const auto* where) {
      add_atomically(out, where, in, !same, places->shape[0], shape[1], extent);
    };
    places->type == s32 ? at(dense->data<std::int32_t>()) : at(dense->data<Index>());
  };
  values->type == u32 ? add(totals->data<std::uint32_t>()) : add(totals->data<std::uint64_t>());
  return totals;
}

}  // namespace jfire
