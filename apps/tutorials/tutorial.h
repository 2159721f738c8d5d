/* What the tutorials share: error checks, a clock, and a scope that owns temporary arrays. */
#ifndef JFIRE_TUTORIAL_H
#define JFIRE_TUTORIAL_H

#include <arrayfire.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void check(af_err status) {
  if (status == AF_SUCCESS) {
    return;
  }
  char* message = NULL;
  dim_t length = 0;
  af_get_last_error(&message, &length);
  fprintf(stderr, "%s: %s\n", af_err_to_string(status), length > 0 ? message : "no details");
  af_free_host(message);
  exit(EXIT_FAILURE);
}

/* The optional size on the command line. */
static inline dim_t size_argument(int argc, char** argv, dim_t least, dim_t standard) {
  if (argc < 2) {
    return standard;
  }
  char* end = NULL;
  const dim_t size = strtoll(argv[1], &end, 10);
  if (argc > 2 || *end != '\0' || size < least) {
    fprintf(stderr, "usage: %s [size, at least %lld; default %lld]\n", argv[0], least, standard);
    exit(EXIT_FAILURE);
  }
  return size;
}

/* Waits for the device, then reads a monotonic clock. */
static inline double seconds(void) {
  check(af_sync(-1));
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Every call returns a new handle. The scope collects them, so that expressions can nest. */
enum { SCOPE_CAPACITY = 128 };
static af_array scope[SCOPE_CAPACITY];
static int scope_size;

/* An output argument whose handle is released by the next end_scope(). */
static inline af_array* temporary(void) {
  if (scope_size == SCOPE_CAPACITY) {
    fputs("too many temporary arrays in one scope\n", stderr);
    exit(EXIT_FAILURE);
  }
  return &scope[scope_size++];
}

static inline void end_scope(void) {
  while (scope_size > 0) {
    check(af_release_array(scope[--scope_size]));
    scope[scope_size] = NULL;
  }
}

/* Ends the scope and computes `array`. The caller releases the result. */
static inline af_array keep(af_array array) {
  af_array kept = NULL;
  check(af_retain_array(&kept, array));
  end_scope();
  check(af_eval(kept));
  return kept;
}

static inline af_array unary(af_err (*function)(af_array*, af_array), af_array x) {
  af_array* out = temporary();
  check(function(out, x));
  return *out;
}

static inline af_array binary(af_err (*function)(af_array*, af_array, af_array, bool), af_array x, af_array y) {
  af_array* out = temporary();
  check(function(out, x, y, false));
  return *out;
}

static inline af_array add(af_array x, af_array y) { return binary(af_add, x, y); }
static inline af_array sub(af_array x, af_array y) { return binary(af_sub, x, y); }
static inline af_array mul(af_array x, af_array y) { return binary(af_mul, x, y); }

/* One value, which broadcasts against an array of any shape. */
static inline af_array scalar(double value, af_dtype type) {
  const dim_t one = 1;
  af_array* out = temporary();
  check(af_constant(out, value, 1, &one, type));
  return *out;
}

/* Reduces a real array with af_sum_all, af_max_all or the like. */
static inline double reduce(af_err (*function)(double*, double*, af_array), af_array x) {
  double real = 0;
  double imaginary = 0;
  check(function(&real, &imaginary, x));
  return real;
}

#endif
