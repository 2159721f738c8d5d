// A user's first program: sums x + x over an array large enough to start the threads.
#include <arrayfire.h>
#include <jfire.h>
#include <stdio.h>

int main(void) {
  const dim_t n = 1 << 20;
  af_array x = NULL, y = NULL;
  double sum = 0, imag = 0;
  int major = 0, minor = 0, patch = 0;
  if (jf_get_version(&major, &minor, &patch) || af_range(&x, 1, &n, 0, f64) || af_add(&y, x, x, false) ||
      af_sum_all(&sum, &imag, y) || af_release_array(x) || af_release_array(y)) {
    char* message = NULL;
    af_get_last_error(&message, NULL);
    fprintf(stderr, "%s\n", message);
    return 1;
  }
  printf("jfire %d.%d.%d: %.0f\n", major, minor, patch, sum);
  return sum == (double)(n * (n - 1)) ? 0 : 1;
}
