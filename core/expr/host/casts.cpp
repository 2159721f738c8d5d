#include "core/expr/host/loops.hpp"
#include "core/simd.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace jfire::host {
namespace {

#ifdef __x86_64__

[[JFIRE_AVX2]] inline void convert_block(Half* out, const float* in) {
  for (int j = 0; j < kPadding; j += 8) {
    _mm_storeu_si128(reinterpret_cast<__m128i*>(out + j),
                     _mm256_cvtps_ph(_mm256_loadu_ps(in + j), _MM_FROUND_TO_NEAREST_INT));
  }
}

[[JFIRE_AVX2]] inline void convert_block(float* out, const Half* in) {
  for (int j = 0; j < kPadding; j += 8) {
    _mm256_storeu_ps(out + j, _mm256_cvtph_ps(_mm_loadu_si128(reinterpret_cast<const __m128i*>(in + j))));
  }
}

#endif

template <class From, class To>
struct CastLoop {
  template <int Bytes>
  static void run(void* out, const Operand& operand, const Operand&, const Operand&, int count) {
    Blocks<From, kPadding> blocks(operand);
    for (To *result = static_cast<To*>(out), *end = result + count; result < end; result += kPadding) {
      const From* a = blocks.next();
      if constexpr (Bytes > 16 && set_of(type_of<From>, type_of<To>) == set_of(f16, f32)) {
        convert_block(result, a);
      } else {
        for_lanes<kPadding>([&](int j) { result[j] = convert<To>(a[j]); });
      }
    }
  }
};

}  // namespace

Loop find_cast(Type from, Type to) {
  return visit_type(from, [&](auto from_tag) {
    return visit_type(to, [](auto to_tag) {
      // Casts that give the same bits share a loop.
      using Given = typename decltype(from_tag)::type;
      using To = typename decltype(to_tag)::type;
      using From = std::conditional_t<std::is_same_v<Given, Bool> && !std::is_same_v<To, Bool>, std::uint8_t, Given>;
      if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
        return vectorised<CastLoop<From, std::make_unsigned_t<To>>>();
      } else {
        return vectorised<CastLoop<From, To>>();
      }
    });
  });
}

}  // namespace jfire::host
