// <af/index.h> and <af/seq.h>.
#include "core/ops/index.hpp"

#include "capi/outputs.hpp"
#include "core/expr/evaluate.hpp"
#include "core/expr/shared.hpp"
#include "sparse/operations.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

/// Negative ends count from the end of the axis.
Slice slice_from(const af_seq& seq, Index extent, int axis) {
  if (seq.begin == 1 && seq.end == 1 && seq.step == 0) return {0, 1, extent};
  const auto size = static_cast<double>(extent);
  const double begin = seq.begin < 0 ? seq.begin + size : seq.begin;
  const double end = seq.end < 0 ? seq.end + size : seq.end;
  const auto check = [&](bool condition, af_err code, const char* problem) {
    require(condition, code, "the sequence {", seq.begin, ", ", seq.end, ", ", seq.step, "} ", problem, " axis ", axis,
            " of extent ", extent);
  };
  if (extent == 0 && seq.begin == 0 && seq.end == -1) return {0, 1, 0};
  check(begin >= 0 && end >= 0, AF_ERR_ARG, "lies before the start of");
  if (begin == end) {
    check(begin < size, AF_ERR_SIZE, "reaches past the end of");
    return {static_cast<Index>(begin), 1, 1};
  }
  check(begin < end ? seq.step > 0 : seq.step < 0, AF_ERR_ARG, "steps away from its end, on");
  check(seq.step == std::trunc(seq.step), AF_ERR_ARG, "has a step that is not whole, on");
  check(begin < size && end < size, AF_ERR_SIZE, "reaches past the end of");
  const auto count = static_cast<Index>((end - begin) / seq.step) + 1;
  return {static_cast<Index>(begin), count > 1 ? static_cast<Index>(seq.step) : 1, count};
}

Selector selector_from(const af_seq& seq, Index extent, int axis) { return {slice_from(seq, extent, axis), {}}; }

Selector selector_from(const af_index_t& index, Index extent, int axis) {
  if (index.isSeq) return selector_from(index.idx.seq, extent, axis);
  return {{}, settled(peek(index.idx.arr, "an index array"))};
}

/// The shape that indices refer to: one index alone counts through all elements.
Shape indexed(const Shape& shape, dim_t ndims) {
  require(ndims >= 1 && ndims <= kRank, AF_ERR_ARG, "ndims is ", ndims, ", not 1 to 4");
  return ndims == 1 ? column(shape.elements()) : shape;
}

template <class T>
Selection selection_from(const Shape& shape, dim_t ndims, const T* indices) {
  NON_NULL(indices);
  Selection selection;
  for (int a = 0; a < kRank; ++a) {
    selection[a] = a < ndims ? selector_from(indices[a], shape[a], a) : Selector{{0, 1, shape[a]}, {}};
  }
  return selection;
}

template <class T>
af_array read(af_array in, dim_t ndims, const T* indices) {
  if (const Array& a = PEEK_ANY(in); a->is_sparse()) {
    require(ndims <= kRank && ndims >= (a->shape[1] == 1 ? 1 : 2), AF_ERR_ARG, "ndims is ", ndims,
            ", but a sparse matrix takes an index for each axis");
    return make_handle(sparse::as_array(sparse::index(sparse::matrix_of(a), selection_from(a->shape, ndims, indices))));
  }
  const Array a = reshape(ARRAY(in), indexed(PEEK(in)->shape, ndims));
  const Selection selection = selection_from(a->shape, ndims, indices);
  return make_selection_handle(index(a, selection), in, a->shape, selection);
}

template <class T>
void write(af_array* out, af_array lhs, dim_t ndims, const T* indices, af_array rhs) {
  NON_NULL(out);
  const Array target = ARRAY(lhs);
  const Selection selection = selection_from(indexed(target->shape, ndims), ndims, indices);
  const Array value = ARRAY(rhs);
  Array result = ndims == 1 ? assign_flat(target, selection[0], value) : assign(target, selection, value);
  if (target->buffer && !target->is_load()) evaluate(target);  // A random array keeps the buffer it was given.
  if (*out == lhs) {
    rebind(lhs, std::move(result));
  } else {
    *out = make_handle(std::move(result));
  }
}

af_index_t& indexer_at(af_index_t* indexer, dim_t dim) { return NON_NULL(indexer)[checked_axis(dim)]; }

af_index_t sequence(const af_seq& seq, bool is_batch) {
  af_index_t index{};
  index.idx.seq = seq;
  index.isSeq = true;
  index.isBatch = is_batch;
  return index;
}

}  // namespace

af_seq af_make_seq(double begin, double end, double step) { return {begin, end, step}; }

af_err af_index(af_array* out, af_array in, unsigned ndims, const af_seq* index) {
  return answer(out, [&] { return read(in, ndims, index); });
}

af_err af_index_gen(af_array* out, af_array in, dim_t ndims, const af_index_t* indices) {
  return answer(out, [&] { return read(in, ndims, indices); });
}

af_err af_lookup(af_array* out, af_array in, af_array indices, unsigned dim) {
  return produce(out, [&] {
    const Array list = ARRAY(indices);
    require(list->shape.is_vector(), AF_ERR_ARG, "indices has the shape ", list->shape, ", not a vector's");
    const Array a = OPERAND(in);
    if (!a->is_sparse()) return lookup(a, list, checked_axis(dim));
    Selection selection = selection_from(a->shape, 1, &af_span);
    selection[checked_axis(dim)].indices = list;
    return sparse::as_array(sparse::index(sparse::matrix_of(a), selection));
  });
}

af_err af_assign_seq(af_array* out, af_array lhs, unsigned ndims, const af_seq* indices, af_array rhs) {
  return guard([&] { write(out, lhs, ndims, indices, rhs); });
}

af_err af_assign_gen(af_array* out, af_array lhs, dim_t ndims, const af_index_t* indices, af_array rhs) {
  return guard([&] { write(out, lhs, ndims, indices, rhs); });
}

af_err jf_update(af_array arr, af_array values) {
  return guard([&] {
    constexpr Index kSmall = 4096;  // Up to here, staying lazy saves more than a second buffer costs.
    const Array old = OPERAND(arr);
    const Array value = OPERAND(values);
    const bool fits = old->type == value->type && old->shape == value->shape && !value->is_sparse();
    const bool is_reusable = old->handles == 1 && old->is_contiguous() && old->elements() > kSmall;
    const bool assigns = old->is_exposed() || (fits && is_reusable);
    rebind(arr, assigns ? assign(old, everything(old->shape), ARRAY(values)) : as_value(value));
  });
}

af_err af_create_indexers(af_index_t** indexers) {
  return answer(indexers, [] {
    const af_index_t all = sequence(af_span, false);
    return new af_index_t[kRank]{all, all, all, all};
  });
}

af_err af_set_array_indexer(af_index_t* indexer, af_array idx, dim_t dim) {
  return guard([&] {
    PEEK(idx);
    indexer_at(indexer, dim) = {{idx}, false, false};
  });
}

af_err af_set_seq_indexer(af_index_t* indexer, const af_seq* idx, dim_t dim, bool is_batch) {
  return guard([&] { indexer_at(indexer, dim) = sequence(*NON_NULL(idx), is_batch); });
}

af_err af_set_seq_param_indexer(af_index_t* indexer, double begin, double end, double step, dim_t dim, bool is_batch) {
  return guard([&] { indexer_at(indexer, dim) = sequence({begin, end, step}, is_batch); });
}

af_err af_release_indexers(af_index_t* indexers) {
  delete[] indexers;
  return AF_SUCCESS;
}
