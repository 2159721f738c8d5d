/// @file
/// Sparse matrices in CSR, CSC and COO storage. Indices count from 0.
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A matrix from a value, a row and a column for each entry. In CSR `rowIdx` holds instead the nRows + 1 places where
/// the rows start and the last one ends, and in CSC `colIdx` those of the columns. Entries may come in any order that
/// the storage can express, and those at one position add up. A malformed structure is refused.
AFAPI af_err af_create_sparse_array(af_array* out, dim_t nRows, dim_t nCols, af_array values, af_array rowIdx,
                                    af_array colIdx, af_storage stype);

/// The same from copies of the caller's memory. With no entries, the pointers may be null.
AFAPI af_err af_create_sparse_array_from_ptr(af_array* out, dim_t nRows, dim_t nCols, dim_t nNZ, const void* values,
                                             const int* rowIdx, const int* colIdx, af_dtype type, af_storage stype,
                                             af_source src);

/// The elements of a matrix that are not zero. COO lists them column by column.
AFAPI af_err af_create_sparse_array_from_dense(af_array* out, af_array dense, af_storage stype);

/// A sparse or dense matrix in any storage. A sparse `in` comes out sorted, with repeated entries added up.
AFAPI af_err af_sparse_convert_to(af_array* out, af_array in, af_storage destStorage);

/// The matrix with its zeros written out.
AFAPI af_err af_sparse_to_dense(af_array* out, af_array sparse);

/// The parts of a matrix, as af_create_sparse_array takes them, with s32 indices. Any output may be null.
AFAPI af_err af_sparse_get_info(af_array* values, af_array* rowIdx, af_array* colIdx, af_storage* stype, af_array in);

/// The `values` of af_sparse_get_info.
AFAPI af_err af_sparse_get_values(af_array* out, af_array in);

/// The `rowIdx` of af_sparse_get_info.
AFAPI af_err af_sparse_get_row_idx(af_array* out, af_array in);

/// The `colIdx` of af_sparse_get_info.
AFAPI af_err af_sparse_get_col_idx(af_array* out, af_array in);

/// The number of stored values, which counts stored zeros and repeated entries.
AFAPI af_err af_sparse_get_nnz(dim_t* out, af_array in);

/// The storage of any array, which is AF_STORAGE_DENSE unless it is sparse.
AFAPI af_err af_sparse_get_storage(af_storage* out, af_array in);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
