// Compiles a loop once for each instruction set, and picks among the copies at run time. For host sources only.
#pragma once

#include <cstdlib>
#include <string_view>

#include "core/error.hpp"

namespace jfire {

enum class Isa { baseline, avx2, avx512 };

/// The best instruction set that the processor has and JFIRE_SIMD allows.
inline Isa active_isa() {
  static const Isa isa = [] {
    const char* setting = std::getenv("JFIRE_SIMD");
    const std::string_view cap = setting && *setting ? setting : "avx512";
    require(cap == "baseline" || cap == "avx2" || cap == "avx512", AF_ERR_ARG, "JFIRE_SIMD is '", cap,
            "', not baseline, avx2 or avx512");
#ifdef __x86_64__
    if (cap == "avx512" && __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl")) {
      return Isa::avx512;
    }
    if (cap != "baseline" && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Isa::avx2;
#endif
    return Isa::baseline;
  }();
  return isa;
}

#define JFIRE_AVX2 gnu::target("avx2,fma,bmi2,f16c")
#ifdef __clang__
#define JFIRE_AVX512 gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2,f16c"), clang::min_vector_width(512)
#else
#define JFIRE_AVX512 gnu::target("avx512f,avx512bw,avx512dq,avx512vl,fma,bmi2,f16c,prefer-vector-width=512")
#endif

/// Calls f(j) for each j below Count, as a loop to be vectorised: no call may depend on another.
template <int Count, class F>
[[gnu::always_inline]] inline void for_lanes(const F& f) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
  for (int j = 0; j < Count; ++j) f(j);
#else
  // GCC unrolls up to 16 iterations before it vectorises, and then often fails to.
  if constexpr (Count <= 16) {
#pragma GCC ivdep
#pragma GCC unroll 1
    for (int j = 0; j < Count; ++j) f(j);
  } else {
#pragma GCC ivdep
    for (int j = 0; j < Count; ++j) f(j);
  }
#endif
}

template <class Loop, class Signature>
struct Clones;

template <class Loop, class Result, class... Args>
struct Clones<Loop, Result (*)(Args...)> {
  [[gnu::flatten]] static Result baseline(Args... args) { return Loop::template run<16>(args...); }
#ifdef __x86_64__
  [[gnu::flatten, JFIRE_AVX2]] static Result avx2(Args... args) { return Loop::template run<32>(args...); }
  [[gnu::flatten, JFIRE_AVX512]] static Result avx512(Args... args) { return Loop::template run<64>(args...); }
#endif
};

/// The best copy of `Loop::run<VectorBytes>`, with everything that it calls inlined.
template <class Loop>
auto vectorised() {
  using Copies = Clones<Loop, decltype(&Loop::template run<16>)>;
#ifdef __x86_64__
  const Isa isa = active_isa();
  if (isa == Isa::avx512) return &Copies::avx512;
  if (isa == Isa::avx2) return &Copies::avx2;
#endif
  return &Copies::baseline;
}

[[gnu::always_inline]] inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // GCC drops loops and functions that do nothing but prefetch.
}

template <class T, int Lanes>
struct VectorOf {
  using type [[gnu::vector_size(Lanes * sizeof(T))]] = T;
};

/// The compiler's own vector type.
template <class T, int Lanes>
using Vector = typename VectorOf<T, Lanes>::type;

template <class V>
[[gnu::always_inline]] inline V load_vector(const void* from) {
  V vector;
  __builtin_memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class V>
[[gnu::always_inline]] inline void store_vector(void* to, const V& vector) {
  __builtin_memcpy(to, &vector, sizeof vector);
}

}  // namespace jfire
