// <af/sparse.h>.
#include "capi/handles.hpp"
#include "capi/memory.hpp"
#include "core/ops/elementwise.hpp"
#include "sparse/matrix.hpp"

using namespace jfire;
using namespace jfire::capi;
using sparse::as_array;
using sparse::Matrix;

namespace {

af_storage checked_storage(const af_storage& storage, bool may_be_dense = false) {
  const int number = number_of(storage);
  require(number >= (may_be_dense ? AF_STORAGE_DENSE : AF_STORAGE_CSR) && number <= AF_STORAGE_COO, AF_ERR_ARG,
          "the storage is ", number, may_be_dense ? ", not dense, CSR, CSC or COO" : ", not CSR, CSC or COO");
  return storage;
}

#define MATRIX(handle) sparse::matrix_of(peek_sparse(handle, #handle))

/// Another node, so that the caller's writes through it leave the matrix as it is.
Array lend(const Array& part) { return clone(*part); }

}  // namespace

af_err af_create_sparse_array(af_array* out, dim_t nRows, dim_t nCols, af_array values, af_array rowIdx,
                              af_array colIdx, af_storage stype) {
  return produce(out, [&] {
    const sparse::Entries parts{ARRAY(rowIdx), ARRAY(colIdx), ARRAY(values)};
    return as_array(sparse::from_parts(checked_storage(stype), nRows, nCols, parts));
  });
}

af_err af_create_sparse_array_from_ptr(af_array* out, dim_t nRows, dim_t nCols, dim_t nNZ, const void* values,
                                       const int* rowIdx, const int* colIdx, af_dtype type, af_storage stype,
                                       af_source src) {
  return produce(out, [&] {
    const af_storage storage = checked_storage(stype);
    check_source(src);
    sparse::check_extents(nRows, nCols);
    sparse::check_entry_count(nNZ);
    const auto part = [&](const void* data, const char* name, Type of, Index count) {
      if (!data && nNZ == 0) return constant(0, of, column(count));
      non_null(data, name);
      return src == afHost ? upload(data, of, column(count)) : copy(borrow_from(src, data, of, column(count)));
    };
    const sparse::Entries parts{part(rowIdx, "rowIdx", s32, storage == AF_STORAGE_CSR ? nRows + 1 : nNZ),
                                part(colIdx, "colIdx", s32, storage == AF_STORAGE_CSC ? nCols + 1 : nNZ),
                                part(values, "values", checked_type(type), nNZ)};
    return as_array(sparse::from_parts(storage, nRows, nCols, parts));
  });
}

af_err af_create_sparse_array_from_dense(af_array* out, af_array dense, af_storage stype) {
  return produce(out, [&] { return as_array(sparse::from_dense(ARRAY(dense), checked_storage(stype))); });
}

af_err af_sparse_convert_to(af_array* out, af_array in, af_storage destStorage) {
  return produce(out, [&] {
    const Array a = OPERAND(in);
    const af_storage storage = checked_storage(destStorage, true);
    if (storage == AF_STORAGE_DENSE) return a->is_sparse() ? sparse::to_dense(MATRIX(in)) : a;
    return as_array(a->is_sparse() ? sparse::converted(MATRIX(in), storage) : sparse::from_dense(a, storage));
  });
}

af_err af_sparse_to_dense(af_array* out, af_array sparse) {
  return produce(out, [&] { return sparse::to_dense(MATRIX(sparse)); });
}

af_err af_sparse_get_info(af_array* values, af_array* rowIdx, af_array* colIdx, af_storage* stype, af_array in) {
  return guard([&] {
    const Matrix& a = MATRIX(in);
    publish({{values, lend(a.parts.values)}, {rowIdx, lend(a.parts.rows)}, {colIdx, lend(a.parts.columns)}});
    if (stype) *stype = a.storage;
  });
}

af_err af_sparse_get_values(af_array* out, af_array in) {
  return produce(out, [&] { return lend(MATRIX(in).parts.values); });
}

af_err af_sparse_get_row_idx(af_array* out, af_array in) {
  return produce(out, [&] { return lend(MATRIX(in).parts.rows); });
}

af_err af_sparse_get_col_idx(af_array* out, af_array in) {
  return produce(out, [&] { return lend(MATRIX(in).parts.columns); });
}

af_err af_sparse_get_nnz(dim_t* out, af_array in) {
  return answer(out, [&] { return MATRIX(in).parts.values->elements(); });
}

af_err af_sparse_get_storage(af_storage* out, af_array in) {
  return answer(out, [&] { return PEEK_ANY(in)->is_sparse() ? MATRIX(in).storage : AF_STORAGE_DENSE; });
}
