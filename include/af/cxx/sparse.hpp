/// @file
/// The functions of <af/sparse.h>.
#pragma once

#include <af/cxx/array.hpp>

namespace af {

inline array sparse(dim_t nRows, dim_t nCols, const array& values, const array& rowIdx, const array& colIdx,
                    storage stype = AF_STORAGE_CSR) {
  return jf::detail::make(af_create_sparse_array, nRows, nCols, values, rowIdx, colIdx, stype);
}
inline array sparse(dim_t nRows, dim_t nCols, dim_t nNZ, const void* values, const int* rowIdx, const int* colIdx,
                    dtype type = f32, storage stype = AF_STORAGE_CSR, source src = afHost) {
  return jf::detail::make(af_create_sparse_array_from_ptr, nRows, nCols, nNZ, values, rowIdx, colIdx, type, stype, src);
}
inline array sparse(const array& dense, storage stype = AF_STORAGE_CSR) {
  return jf::detail::make(af_create_sparse_array_from_dense, dense, stype);
}
inline array sparseConvertTo(const array& in, storage destStorage) {
  return jf::detail::make(af_sparse_convert_to, in, destStorage);
}
inline array dense(const array& sparse) { return jf::detail::make(af_sparse_to_dense, sparse); }

inline void sparseGetInfo(array& values, array& rowIdx, array& colIdx, storage& stype, const array& in) {
  using jf::detail::out;
  jf::detail::check(af_sparse_get_info(out(values), out(rowIdx), out(colIdx), &stype, in.get()));
}
inline array sparseGetValues(const array& in) { return jf::detail::make(af_sparse_get_values, in); }
inline array sparseGetRowIdx(const array& in) { return jf::detail::make(af_sparse_get_row_idx, in); }
inline array sparseGetColIdx(const array& in) { return jf::detail::make(af_sparse_get_col_idx, in); }
inline dim_t sparseGetNNZ(const array& in) { return jf::detail::ask(af_sparse_get_nnz, in); }
inline storage sparseGetStorage(const array& in) { return jf::detail::ask(af_sparse_get_storage, in); }

}  // namespace af
