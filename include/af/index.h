/// @file
/// Reading and writing parts of arrays.
#pragma once

#include <af/defines.h>
#include <af/seq.h>

/// What to select along one axis.
typedef struct af_index_t {
  union {
    af_array arr;  ///< A vector of positions.
    af_seq seq;    ///< Evenly spaced positions.
  } idx;
  bool isSeq;    ///< Whether `idx` holds `seq` rather than `arr`.
  bool isBatch;  ///< Whether the sequence is the variable of a batched loop.
} af_index_t;

#ifdef __cplusplus
extern "C" {
#endif

/// The part of `in` that one sequence for each of the first `ndims` axes selects.
AFAPI af_err af_index(af_array* out, af_array in, unsigned ndims, const af_seq* index);

/// Gathers the slices of `in` along `dim` at the positions in the vector `indices`.
AFAPI af_err af_lookup(af_array* out, af_array in, af_array indices, unsigned dim);

/// `lhs` with the part that the sequences select replaced by `rhs`. If `*out` is `lhs`, that handle is updated.
AFAPI af_err af_assign_seq(af_array* out, af_array lhs, unsigned ndims, const af_seq* indices, af_array rhs);

/// af_index with a sequence or an array of positions for each axis.
AFAPI af_err af_index_gen(af_array* out, af_array in, dim_t ndims, const af_index_t* indices);

/// af_assign_seq with a sequence or an array of positions for each axis.
AFAPI af_err af_assign_gen(af_array* out, af_array lhs, dim_t ndims, const af_index_t* indices, af_array rhs);

/// Allocates four indexers, each selecting its whole axis. Free them with af_release_indexers.
AFAPI af_err af_create_indexers(af_index_t** indexers);

/// Makes `indexer[dim]` select the positions in `idx`.
AFAPI af_err af_set_array_indexer(af_index_t* indexer, af_array idx, dim_t dim);

/// Makes `indexer[dim]` select the sequence `idx`.
AFAPI af_err af_set_seq_indexer(af_index_t* indexer, const af_seq* idx, dim_t dim, bool is_batch);

/// Makes `indexer[dim]` select the sequence from `begin` to `end` by `step`.
AFAPI af_err af_set_seq_param_indexer(af_index_t* indexer, double begin, double end, double step, dim_t dim,
                                      bool is_batch);

/// Frees indexers from af_create_indexers.
AFAPI af_err af_release_indexers(af_index_t* indexers);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <arrayfire.h>
#endif
