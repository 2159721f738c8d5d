// The sorts and sets of <af/algorithm.h>, af_topk, and their relatives in <jfire.h>.
#include "core/ops/sort.hpp"

#include "capi/handles.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/rearrange.hpp"
#include "core/ops/scan.hpp"

using namespace jfire;
using namespace jfire::capi;

af_err af_sort(af_array* out, af_array in, unsigned dim, bool isAscending) {
  return produce(out, [&] { return sort(ARRAY(in), checked_axis(dim), isAscending); });
}

af_err af_sort_index(af_array* out, af_array* indices, af_array in, unsigned dim, bool isAscending) {
  return produce(out, indices, [&] { return sort_index(ARRAY(in), checked_axis(dim), isAscending, u32); });
}

af_err jf_sort_index(af_array* out, af_array* indices, af_array in, unsigned dim, bool ascending) {
  return produce(out, indices, [&] { return sort_index(ARRAY(in), checked_axis(dim), ascending, s64); });
}

af_err af_sort_by_key(af_array* out_keys, af_array* out_values, af_array keys, af_array values, unsigned dim,
                      bool isAscending) {
  return produce(out_keys, out_values,
                 [&] { return sort_by_key(ARRAY(keys), ARRAY(values), checked_axis(dim), isAscending); });
}

af_err af_topk(af_array* values, af_array* indices, af_array in, int k, int dim, af_topk_function order) {
  return produce(values, indices, [&] {
    const Array a = ARRAY(in);
    int axis = dim == -1 ? 0 : checked_axis(dim);
    while (dim == -1 && a->shape[axis] == 1 && axis + 1 < a->shape.rank()) ++axis;
    require(k > 0 && k <= a->shape[axis], AF_ERR_ARG, "k is ", k, ", not from 1 to ", a->shape[axis],
            ", the extent of axis ", axis);
    const int direction = number_of(order) & ~AF_TOPK_STABLE;
    require(direction >= 0 && direction <= AF_TOPK_MAX, AF_ERR_ARG, "order is ", number_of(order),
            ", not a top-k function");
    return top(a, k, axis, direction == AF_TOPK_MIN, u32);
  });
}

af_err af_set_unique(af_array* out, af_array in, bool is_sorted) {
  return produce(out, [&] { return is_sorted ? distinct(ARRAY(in)) : unique(ARRAY(in)); });
}

af_err af_set_union(af_array* out, af_array first, af_array second, bool) {
  return produce(out, [&] { return unique(join({flat(ARRAY(first)), flat(ARRAY(second))}, 0)); });
}

af_err af_set_intersect(af_array* out, af_array first, af_array second, bool is_unique) {
  return produce(out, [&] {
    const Type type = promote(PEEK(first)->type, PEEK(second)->type);
    const auto set = [&](const Array& a) { return is_unique ? a : unique(cast(a, type)); };
    return intersection(set(ARRAY(first)), set(ARRAY(second)));
  });
}

af_err jf_unique(af_array* values, af_array* counts, af_array* inverse, af_array in) {
  return guard([&] {
    NON_NULL(values);
    const Array a = ARRAY(in);
    const Array sorted = sort(flat(a), 0, true);
    const Array found = distinct(sorted);
    publish({{values, found},
             {counts, counts ? run_lengths(where(run_starts(sorted, 0), s64), a->elements()) : Array()},
             {inverse, inverse ? insertion_points(found, a, false) : Array()}});
  });
}

af_err jf_searchsorted(af_array* out, af_array sorted, af_array values, bool right) {
  return produce(out, [&] { return insertion_points(ARRAY(sorted), ARRAY(values), right); });
}
