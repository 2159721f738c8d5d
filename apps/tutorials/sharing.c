/* Computes on memory that the program owns, without copies: turns a row-major RGB image into a grey one.
 *
 * usage: sharing [pixels along each side] */
#include <jfire.h>
#include <math.h>

#include "tutorial.h"

static const float weights[3] = {0.299f, 0.587f, 0.114f};

/* One colour of the image. It is a view: nothing is copied. */
static af_array colour(af_array image, int channel) {
  const af_seq part[3] = {af_span, af_span, {channel, channel, 1}};
  af_array* out = temporary();
  check(af_index(out, image, 3, part));
  return *out;
}

static af_array weighted(af_array image, int channel) {
  return mul(scalar(weights[channel], f32), colour(image, channel));
}

int main(int argc, char** argv) {
  const dim_t n = size_argument(argc, argv, 2, 2048);
  check(af_set_backend(AF_BACKEND_CPU));
  check(jf_set_num_threads(2));
  unsigned char* pixels = malloc(n * n * 3);
  float* grey = malloc(n * n * sizeof *grey);
  if (!pixels || !grey) {
    fputs("out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  double expected = 0;
  for (dim_t i = 0; i < n * n * 3; ++i) {
    pixels[i] = (unsigned char)(i * 7 % 251);
    expected += weights[i % 3] * (double)pixels[i];
  }

  /* Element (row, column, channel) of the array is that of the image. The array frees it. */
  const dim_t dims[3] = {n, n, 3}, strides[3] = {3 * n, 3, 1};
  af_array image = NULL;
  check(jf_borrow(&image, pixels, 3, dims, strides, u8, AF_BACKEND_CPU, true, free, pixels));

  /* The pixels stay as they are until jf_end_fusion, so this is one kernel from them into `grey`. */
  const dim_t by_rows[2] = {n, 1};
  check(jf_begin_fusion());
  af_array sum = add(add(weighted(image, 0), weighted(image, 1)), weighted(image, 2));
  check(jf_eval_into(grey, 2, dims, by_rows, f32, AF_BACKEND_CPU, sum));
  end_scope();
  check(jf_end_fusion());
  check(af_release_array(image));

  /* The other way: the library's memory, read in place. */
  af_array borrowed = NULL, totals = NULL;
  check(jf_borrow(&borrowed, grey, 2, dims, by_rows, f32, AF_BACKEND_CPU, true, free, grey));
  check(af_sum(&totals, borrowed, 1));
  jf_loan loan = NULL;
  void* data = NULL;
  dim_t steps[4];
  check(jf_lend(&loan, &data, steps, totals, true));
  double total = 0;
  for (dim_t row = 0; row < n; ++row) {
    total += ((const float*)data)[row * steps[0]];
  }
  check(jf_end_loan(loan));

  /* A DLPack tensor would go to another library. Here it comes straight back. */
  struct DLManagedTensorVersioned* tensor = NULL;
  af_array again = NULL;
  check(jf_to_dlpack(&tensor, totals, 1, true));
  check(af_release_array(totals));
  check(jf_from_dlpack(&again, tensor));
  const double returned = reduce(af_sum_all, again);
  check(af_release_array(again));
  check(af_release_array(borrowed));

  const bool correct = fabs(total / expected - 1) < 1e-6 && fabs(returned / expected - 1) < 1e-6;
  printf("Sharing: %lld x %lld pixels, mean grey %.4f\n", n, n, total / (double)(n * n));
  puts(correct ? "  OK: matches a plain loop" : "  FAILED: differs from a plain loop");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
