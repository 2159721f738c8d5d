/* Multi-threaded kernels that run at the speed of memory. Arrays are 64-byte aligned, and `count` is a multiple of
 * 64. */
#include <stddef.h>
#include <string.h>

#if defined(__SSE2__)
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
typedef __m512d Vector;
#define STREAM _mm512_stream_pd
#elif defined(__AVX__)
typedef __m256d Vector;
#define STREAM _mm256_stream_pd
#elif defined(__SSE2__)
typedef __m128d Vector;
#define STREAM _mm_stream_pd
#else
/* Arm cores detect streams of whole-line stores by themselves. */
typedef double Vector __attribute__((vector_size(16), may_alias));
#define STREAM(address, value) (*(Vector*)(address) = (value))
#endif

enum { LANES = sizeof(Vector) / sizeof(double), READ_STREAMS = 4 };

static inline Vector load(const double* address) {
  Vector value;
  memcpy(&value, address, sizeof value);
  return value;
}

/* Writing the pages on the threads that use them places them on the right NUMA nodes. */
void perf_fill(double* out, size_t count) {
#pragma omp parallel for schedule(static)
  for (size_t i = 0; i < count; ++i) {
    out[i] = 1;
  }
}

/* A core prefetches several streams faster than one, so each thread reads a few parts of the array at once. */
double perf_read(const double* in, size_t count) {
  const size_t part = count / READ_STREAMS;
  double total = 0;
#pragma omp parallel reduction(+ : total)
  {
    Vector sums[READ_STREAMS] = {0};
#pragma omp for schedule(static) nowait
    for (size_t i = 0; i < part; i += LANES) {
      for (size_t stream = 0; stream < READ_STREAMS; ++stream) {
        sums[stream] += load(in + stream * part + i);
      }
    }
    for (size_t stream = 0; stream < READ_STREAMS; ++stream) {
      for (size_t lane = 0; lane < LANES; ++lane) {
        total += sums[stream][lane];
      }
    }
  }
  return total;
}

void perf_copy(double* out, const double* in, size_t count) {
#pragma omp parallel for schedule(static)
  for (size_t i = 0; i < count; i += LANES) {
    STREAM(out + i, load(in + i));
  }
}

void perf_triad(double* out, const double* b, const double* c, size_t count) {
#pragma omp parallel for schedule(static)
  for (size_t i = 0; i < count; i += LANES) {
    STREAM(out + i, load(b + i) + 3.0 * load(c + i));
  }
}
