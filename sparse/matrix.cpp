#include "sparse/matrix.hpp"

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/expr/views.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/reduce.hpp"
#include "core/ops/scan.hpp"
#include "linalg/factor.hpp"
#include "sparse/kernels.hpp"

namespace jfire::sparse {
namespace {

Index element(const Array& vector, Index i) { return number<Index>(slice(vector, 0, {i, 1, 1})); }

/// A vector that no write by the caller can reach.
Array own(const Array& vector) {
  const Array dense = contiguous(vector);
  if (dense->elements() == 0) return dense;
  return dense->is_exposed() || dense->layout.offset != 0 ? jfire::copy(dense) : clone(*dense);
}

void check_length(const Array& part, const char* name, bool holds_starts, Index extent, Index count) {
  require(is_integer(part->type), AF_ERR_ARG, name, " must hold integers, not ", name_of(part->type));
  const Index length = holds_starts ? extent + 1 : count;
  require(part->elements() == length, AF_ERR_SIZE, name, " has ", part->elements(), " elements, not ", length,
          holds_starts ? ": one more than the compressed axis" : ": one for each value");
}

Array checked_indices(const Array& part, const char* name, Index extent, Index) {
  const Array list = contiguous(flat(part));
  if (const Index k = linalg::first_true((list < 0.0) | (constant(extent, s32) <= list)); k >= 0) {
    fail(AF_ERR_ARG, name, "[", k, "] is ", element(list, k), ", outside an axis of extent ", extent);
  }
  return own(jfire::cast(list, s32));
}

Array checked_starts(const Array& part, const char* name, Index extent, Index count) {
  const Array list = contiguous(flat(part));
  require(element(list, 0) == 0 && element(list, extent) == count, AF_ERR_ARG, name, " runs from ", element(list, 0),
          " to ", element(list, extent), ", not from 0 to the number of values, ", count);
  if (const Index i = linalg::first_true(slice(list, 0, {1, 1, extent}) < slice(list, 0, {0, 1, extent})); i >= 0) {
    fail(AF_ERR_ARG, name, " falls from ", element(list, i), " to ", element(list, i + 1), " at element ", i + 1);
  }
  return own(jfire::cast(list, s32));
}

/// The parts of a CSR matrix, which need not be canonical.
Rows given_rows(const Matrix& a) { return {a.width, a.parts.rows, a.parts.columns, a.parts.values}; }

Matrix csr(const Rows& rows) {
  return {AF_STORAGE_CSR, rows.height(), rows.width, {rows.starts, rows.columns, rows.values}, rows};
}

Rows rows_of(const Matrix& a) {
  if (a.storage == AF_STORAGE_CSR) return canonical(given_rows(a));
  return a.column_form ? transposed(*a.column_form) : compressed(a.height, a.width, a.entries());
}

}  // namespace

Entries Matrix::entries() const {
  if (storage == AF_STORAGE_COO) return parts;
  return storage == AF_STORAGE_CSR ? expanded(given_rows(*this)) : mirrored(*this).entries().swapped();
}

const Rows& Matrix::by_rows() const {
  need_kokkos();
  if (!row_form && storage == AF_STORAGE_CSC) by_columns();
  if (!row_form) row_form = rows_of(*this);
  return *row_form;
}

const Rows& Matrix::by_columns() const {
  need_kokkos();
  if (!column_form && storage == AF_STORAGE_CSR) by_rows();
  if (!column_form) column_form = rows_of(mirrored(*this));
  return *column_form;
}

Matrix Matrix::with(const Array& values) const {
  Matrix result{storage, height, width, {parts.rows, parts.columns, contiguous(values)}};
  const auto is_given = [&](const std::optional<Rows>& form) {
    return form && form->values.get() == parts.values.get();
  };
  if (is_given(row_form)) result.row_form = row_form->with(result.parts.values);
  if (is_given(column_form)) result.column_form = column_form->with(result.parts.values);
  return result;
}

Array as_array(Matrix matrix) {
  Array node = make_node(Kind::sparse, matrix.type(), matrix.shape());
  node->matrix = std::make_shared<const Matrix>(std::move(matrix));
  return node;
}

void check_extents(Index height, Index width) {
  require(height >= 0 && width >= 0 && height < kLimit && width < kLimit, AF_ERR_SIZE, "a sparse matrix has 0 to ",
          kLimit - 1, " rows and columns, not ", height, " and ", width);
}

Matrix from_parts(Storage storage, Index height, Index width, const Entries& parts) {
  check_extents(height, width);
  const Index count = parts.values->elements();
  check_entry_count(count);
  const auto checked_rows = storage == AF_STORAGE_CSR ? checked_starts : checked_indices;
  const auto checked_columns = storage == AF_STORAGE_CSC ? checked_starts : checked_indices;
  check_length(parts.rows, "rowIdx", storage == AF_STORAGE_CSR, height, count);
  check_length(parts.columns, "colIdx", storage == AF_STORAGE_CSC, width, count);
  const Array rows = checked_rows(parts.rows, "rowIdx", height, count);
  return {
      storage, height, width, {rows, checked_columns(parts.columns, "colIdx", width, count), own(flat(parts.values))}};
}

Matrix from_rows(const Rows& rows, Storage storage) {
  return storage == AF_STORAGE_CSR ? csr(rows) : converted(csr(rows), storage);
}

Matrix from_dense(const Array& dense, Storage storage) {
  const Index height = dense->shape[0], width = dense->shape[1];
  require(dense->shape[2] == 1 && dense->shape[3] == 1, AF_ERR_SIZE, "an array of shape ", dense->shape,
          " is not a matrix");
  check_extents(height, width);
  const Array places = where(dense, dense->elements() <= UINT32_MAX ? u32 : s64);
  check_entry_count(places->elements());
  const Array length = constant(height, places->type);
  const Array parts[] = {jfire::cast(binary(Op::mod, places, length), s32), jfire::cast(places / length, s32)};
  evaluate(parts, 2);
  Entries entries{parts[0], parts[1], places};
  entries.values = contiguous(gather(dense, entries));
  const Matrix result{AF_STORAGE_COO, height, width, entries};
  return storage == AF_STORAGE_COO ? result : converted(result, storage);
}

Matrix mirrored(const Matrix& a) {
  const Storage storage = a.storage == AF_STORAGE_CSR   ? AF_STORAGE_CSC
                          : a.storage == AF_STORAGE_CSC ? AF_STORAGE_CSR
                                                        : AF_STORAGE_COO;
  return {storage, a.width, a.height, a.parts.swapped(), a.column_form, a.row_form};
}

Matrix converted(const Matrix& a, Storage storage) {
  const Matrix scratch = a;  // Forms derived here belong to the result alone.
  if (storage == AF_STORAGE_CSC) return mirrored(csr(scratch.by_columns()));
  const Rows& rows = scratch.by_rows();
  return storage == AF_STORAGE_CSR ? csr(rows) : Matrix{storage, a.height, a.width, expanded(rows), rows};
}

Entries sorted_entries(const Matrix& a) {
  // Compressing the shorter axis takes less memory.
  const bool by_columns = a.storage == AF_STORAGE_COO ? !a.row_form && a.width < a.height : a.storage == AF_STORAGE_CSC;
  return by_columns ? expanded(Matrix(a).by_columns()).swapped() : expanded(Matrix(a).by_rows());
}

Array to_dense(const Matrix& a) {
  Array result = jfire::copy(constant(0, a.type(), checked(a.shape())));
  scatter(result, sorted_entries(a));
  return result;
}

Matrix copy(const Matrix& a) {
  const Entries parts{jfire::copy(a.parts.rows), jfire::copy(a.parts.columns), jfire::copy(a.parts.values)};
  return {a.storage, a.height, a.width, parts};
}

Array move_to(Backend& backend, const Array& array) {
  const Matrix& a = matrix_of(array);
  if (a.on_host && &backend == &host_backend()) return a.on_host;
  const auto moved = [&](const Array& part) { return jfire::move_to(backend, part); };
  const Entries parts{moved(a.parts.rows), moved(a.parts.columns), moved(a.parts.values)};
  const Visit visit(backend);
  Array result = as_array({a.storage, a.height, a.width, parts});
  const auto pair_up = [](const Array& device, const Array& host) {
    if (device->backend->own_evaluator && host->backend == &host_backend()) matrix_of(device).on_host = host;
  };
  pair_up(array, result);
  pair_up(result, array);
  return result;
}

Matrix cast(const Matrix& a, Type type) {
  if (type == a.type()) return a;
  // Integers truncate and wrap, so repeated entries must be added first.
  const Matrix source = is_floating(type) && is_floating(a.type()) ? a : converted(a, a.storage);
  return source.with(jfire::cast(source.parts.values, type));
}

Matrix transpose(const Matrix& a, bool conjugate) {
  const Matrix result = a.storage == AF_STORAGE_COO ? mirrored(a) : converted(mirrored(a), a.storage);
  return conjugate ? result.with(conj(result.parts.values)) : result;
}

}  // namespace jfire::sparse
