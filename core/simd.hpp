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

/// Goes before a loop whose iterations do not depend on each other.
#ifdef __clang__
#define JFIRE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define JFIRE_INDEPENDENT _Pragma("GCC ivdep") _Pragma("GCC unroll 1")
#endif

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
