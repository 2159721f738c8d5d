// SIMD loops that keep some elements and pack them together. They may read and write 64 elements past their ends.
#pragma once

#include "core/simd.hpp"
#include "core/types.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace jfire::host {

#ifdef __x86_64__

/// Packs the chosen elements of one vector at `out`, and returns how many they are.
template <class T>
[[JFIRE_AVX512]] inline Index pack(T* out, __m512i values, unsigned chosen) {
  _mm512_storeu_si512(out, sizeof(T) == 4 ? _mm512_mask_compress_epi32(values, chosen, values)
                                          : _mm512_mask_compress_epi64(values, chosen, values));
  return __builtin_popcount(chosen);
}

template <class T>
[[JFIRE_AVX512]] inline Index pack_marked(T* out, const T* in, const std::uint8_t* mask, Index count) {
  constexpr int lanes = 64 / sizeof(T);
  Index kept = 0;
  for (Index i = 0; i < count; i += 64) {
    const __m512i marks = _mm512_loadu_si512(mask + i);
    std::uint64_t bits = _bzhi_u64(_mm512_test_epi8_mask(marks, marks), lesser<Index>(count - i, 64));
    for (Index j = i; bits != 0 && j < i + 64; j += lanes) {
      kept += pack(out + kept, _mm512_loadu_si512(in + j), bits >> (j - i) & ((1U << lanes) - 1));
    }
  }
  return kept;
}

template <class Key>
[[JFIRE_AVX512]] inline Index pack_between(Key* out, const Key* in, Index count, Key low, Key high) {
  constexpr int lanes = 64 / sizeof(Key);
  using V = Vector<Key, lanes>;
  const auto range = __m512i(V{} + static_cast<Key>(high - low));
  Index kept = 0;
  for (Index i = 0; i < count; i += lanes) {
    const __m512i keys = _mm512_loadu_si512(in + i);
    const auto above = __m512i(V(keys) - low);
    const unsigned inside =
        sizeof(Key) == 4 ? _mm512_cmple_epu32_mask(above, range) : _mm512_cmple_epu64_mask(above, range);
    kept += pack(out + kept, keys, _bzhi_u32(inside, lesser<Index>(count - i, lanes)));
  }
  return kept;
}

#endif

/// Keeps the elements whose mask is 1, and returns how many.
template <class T>
struct KeepMarked {
  template <int Bytes>
  static Index run(T* out, const T* in, const std::uint8_t* mask, Index count) {
#ifdef __x86_64__
    if constexpr (Bytes == 64 && (sizeof(T) == 4 || sizeof(T) == 8)) return pack_marked(out, in, mask, count);
#endif
    Index kept = 0;
    for (Index i = 0; i < count; kept += mask[i++]) out[kept] = in[i];
    return kept;
  }
};

/// Keeps the keys in [low, high], and returns how many.
template <class Key>
struct KeepBetween {
  template <int Bytes>
  static Index run(Key* out, const Key* in, Index count, Key low, Key high) {
#ifdef __x86_64__
    if constexpr (Bytes == 64 && sizeof(Key) >= 4) return pack_between(out, in, count, low, high);
#endif
    Index kept = 0;
    for (Index i = 0; i < count; ++i) {
      out[kept] = in[i];
      kept += static_cast<Key>(in[i] - low) <= static_cast<Key>(high - low);
    }
    return kept;
  }
};

/// Counts the keys up to a limit, among at most 65,535.
template <class Key>
struct CountUpTo {
  template <int>
  static Index run(const Key* in, Index count, Key limit) {
    std::common_type_t<Key, std::uint16_t> found = 0;
    for (Index i = 0; i < count; ++i) found += in[i] <= limit;
    return static_cast<Index>(found);
  }
};

}  // namespace jfire::host
