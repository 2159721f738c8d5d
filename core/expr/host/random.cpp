#include "core/expr/host/movers.hpp"
#include "core/simd.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace jfire::host {
namespace {

/// Compilers do not see that the high halves are unused, and would multiply all 64 bits.
struct VectorProduct {
#ifdef __x86_64__
  void operator()(Vector<std::uint64_t, 2>& out, const Vector<std::uint64_t, 2>& a, std::uint32_t m) const {
    out = Vector<std::uint64_t, 2>(_mm_mul_epu32(__m128i(a), _mm_set1_epi64x(m)));
  }
  [[JFIRE_AVX2]] void operator()(Vector<std::uint64_t, 4>& out, const Vector<std::uint64_t, 4>& a,
                                 std::uint32_t m) const {
    out = Vector<std::uint64_t, 4>(_mm256_mul_epu32(__m256i(a), _mm256_set1_epi64x(m)));
  }
  [[JFIRE_AVX512]] void operator()(Vector<std::uint64_t, 8>& out, const Vector<std::uint64_t, 8>& a,
                                   std::uint32_t m) const {
    out = Vector<std::uint64_t, 8>(_mm512_maskz_mul_epu32(0xff, __m512i(a), _mm512_set1_epi64(m)));
  }
#else
  template <class V>
  void operator()(V& out, const V& a, std::uint32_t m) const {
    out = (a & 0xffffffffU) * m;
  }
#endif
};

struct Philox {
  template <int Bytes>
  static void run(std::uint32_t* out, std::uint64_t key, Index first_group, Index groups) {
    constexpr int lanes = Bytes / 8;
    constexpr int ways = Bytes == 64 ? 4 : 2;  // Independent vectors, to hide the multiplier's latency.
    using V = Vector<std::uint64_t, lanes>;
    V evens;
    for (int l = 0; l < lanes; ++l) evens[l] = 2 * l;
    for (Index first = 0; first < groups * kGroupCounters; first += ways * lanes) {
      // A pair of vectors holds the even and the odd counters of a run, and so makes one vector of words.
      V x[ways][4];
#pragma GCC unroll 4
      for (int w = 0; w < ways; ++w) {
        const V counters =
            evens + static_cast<std::uint64_t>(first_group * kGroupCounters + first + w / 2 * 2 * lanes + w % 2);
        x[w][0] = counters;
        x[w][1] = counters >> 32;
        x[w][2] = x[w][3] = V{};
      }
#pragma GCC unroll 10
      for (unsigned round = 0; round < kPhiloxRounds; ++round) {
#pragma GCC unroll 4
        for (int w = 0; w < ways; ++w) philox_round(x[w], key, round, VectorProduct{});
      }
#pragma GCC unroll 2
      for (int w = 0; w < ways; w += 2) {
        const Index counter = first + w * lanes;
        if (counter >= groups * kGroupCounters) break;
        std::uint32_t* words = out + counter / kGroupCounters * kGroupWords + counter % kGroupCounters;
#pragma GCC unroll 4
        for (int k = 0; k < 4; ++k)
          store_vector(words + k * kGroupCounters, (x[w][k] & 0xffffffffU) | x[w + 1][k] << 32);
      }
    }
  }
};

struct Threefry {
  template <int>
  static void run(std::uint32_t* out, std::uint64_t key, Index first_group, Index groups) {
    for (Index half = 0; half < 2 * groups; ++half, out += 2 * kGroupCounters) {
      for_lanes<kGroupCounters>([&](int c) {
        std::uint32_t a = 0, b = 0;
        threefry_pair(key, (first_group + half / 2) * kGroupCounters + c, static_cast<int>(half % 2), a, b);
        out[c] = a;
        out[c + kGroupCounters] = b;
      });
    }
  }
};

}  // namespace

void generate(void* out, Generator generator, std::uint64_t key, Index first_group, Index groups) {
  const auto loop = generator == Generator::philox ? vectorised<Philox>() : vectorised<Threefry>();
  loop(static_cast<std::uint32_t*>(out), key, first_group, groups);
}

}  // namespace jfire::host
