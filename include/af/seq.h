/// @file
/// Sequences of indices.
#pragma once

#include <af/defines.h>

/// The positions from `begin` to `end` inclusive, by `step`. Negative positions count from the end: -1 is the last.
typedef struct af_seq {
  double begin;
  double end;
  double step;
} af_seq;

/// Selects a whole axis.
static const af_seq af_span = {1, 1, 0};

#ifdef __cplusplus
extern "C" {
#endif

/// The sequence from `begin` to `end` inclusive, by `step`.
AFAPI af_seq af_make_seq(double begin, double end, double step);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus) && !defined(AFDLL)
#include <af/cxx/seq.hpp>
#endif
