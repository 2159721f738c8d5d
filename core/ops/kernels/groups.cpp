// Portable kernels that fold groups of elements.
#include "core/expr/evaluate.hpp"
#include "core/expr/evaluator.hpp"
#include "core/launch.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/index.hpp"
#include "core/ops/kernels/kernels.hpp"
#include "core/ops/scan.hpp"
#include "core/ops/sort.hpp"

namespace jfire {
namespace {

/// A thread folds one group of up to kAcross neighbouring lanes.
template <Op op, class Total, class In>
void fold(Total* out, const In* values, Lanes in, const Index* starts, Index groups) {
  constexpr Index kAcross = 64;
  const Index work = in.length / groups * lesser(in.inner, kAcross) * 16 + 64;
  if (in.inner == 1) {
    for_each("jfire::groups", groups, in.outer, work, KOKKOS_LAMBDA(Index g, Index o) {
      const In* lane = values + o * in.length;
      const Index end = g + 1 < groups ? starts[g + 1] : in.length;
      auto total = convert<Total>(lane[starts[g]]);
      for (Index k = starts[g] + 1; k < end; ++k) total = Row<op>::apply(total, convert<Total>(lane[k]));
      out[g + groups * o] = total;
    });
    return;
  }
  for_each("jfire::groups", ceil_div(in.inner, kAcross), groups * in.outer, work, KOKKOS_LAMBDA(Index part, Index go) {
    const Index g = go % groups;
    const Index width = lesser(in.inner - part * kAcross, Index{kAcross});
    const Index rows = (g + 1 < groups ? starts[g + 1] : in.length) - starts[g];
    const In* row = values + part * kAcross + in.inner * (starts[g] + in.length * (go / groups));
    Total* totals = out + part * kAcross + in.inner * go;
    for (Index j = 0; j < width; ++j) totals[j] = convert<Total>(row[j]);
    for (Index r = 1; r < rows; ++r) {
      for (Index j = 0; j < width; ++j) totals[j] = Row<op>::apply(totals[j], convert<Total>(row[r * in.inner + j]));
    }
  });
}

template <class T, class I>
void add_atomically(T* totals, const I* places, const T* value, Index step, Index count, Index lanes, Index extent) {
  for_each("jfire::tally", count, lanes, 64, KOKKOS_LAMBDA(Index i, Index lane) {
    Kokkos::atomic_add(totals + places[i + count * lane] + extent * lane, value[(i + count * lane) * step]);
  });
}

}  // namespace

Array fold_groups(Op op, const Array& values, int axis, const Array& starts) {
  const Array dense = contiguous(values);
  const Array firsts = contiguous(starts);
  const Index groups = starts->elements();
  Array result = allocate(accumulator_of(op, values->type), values->shape.with(axis, groups));
  visit_fold(op, [&](auto constant) {
    visit_type(values->type, [&](auto tag) {
      using In = typename decltype(tag)::type;
      constexpr Op kOp = decltype(constant)::value;
      if constexpr (is_in(type_of<In>, kNumbers)) {
        fold<kOp>(result->data<CppType<accumulator_of(kOp, type_of<In>)>>(), dense->data<In>(),
                  lanes_of(values->shape, axis), firsts->data<Index>(), groups);
      }
    });
  });
  return result;
}

Array tally(const Array& places, const Array& values, Index extent) {
  if (!portable_kernels()) return host::tally(places, values, extent);
  const Shape shape = places->shape.with(0, extent);
  if (is_floating(values->type)) {
    // Atomic additions would round in a different order each time.
    const Array flat_places = flat(places + indices(places->shape, 1) * constant(extent, s64));
    const auto [keys, ordered] = sort_by_key(flat_places, flat(values), 0, true);
    const auto [present, sums] = reduce_by_key(Op::add, keys, ordered, 0, values->type);
    const Array zeros = constant(0, values->type, column(shape.elements()));
    return reshape(settled(assign(zeros, {{{{}, present}, {{0, 1, 1}, {}}, {{0, 1, 1}, {}}, {{0, 1, 1}, {}}}}, sums)), shape);
  }
  const bool same = values->kind == Kind::constant;
  const Array terms = contiguous(same ? make_constant(values->type, column(1), values->value) : values);
  const Array dense = contiguous(places);
  Array totals = copy(constant(0, values->type, shape));
  const auto add = [&](auto* out) {
    const auto* in = terms->data<std::remove_pointer_t<decltype(out)>>();
    const auto at = [&](const auto* where) { add_atomically(out, where, in, !same, places->shape[0], shape[1], extent); };
    places->type == s32 ? at(dense->data<std::int32_t>()) : at(dense->data<Index>());
  };
  values->type == u32 ? add(totals->data<std::uint32_t>()) : add(totals->data<std::uint64_t>());
  return totals;
}

}  // namespace jfire
