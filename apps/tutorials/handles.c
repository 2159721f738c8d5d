/* The C API's habits: handles, error codes, lazy calls and slices. Converts a week of temperatures and finds the
 * warmest day. */
#include <arrayfire.h>
#include <stdio.h>

static void check(af_err code) {
  if (code == AF_SUCCESS) return;
  char* message = NULL;
  af_get_last_error(&message, NULL);
  fprintf(stderr, "%s\n", message);
  af_free_host(message);
  exit(EXIT_FAILURE);
}

int main(void) {
  /* Arrays are column-major: each column is a day, at dawn and at noon. */
  const float readings[] = {41, 59, 43, 63, 46, 68, 50, 77, 48, 70, 45, 61, 39, 55};
  const dim_t dims[] = {2, 7};
  af_array fahrenheit = NULL;
  check(af_create_array(&fahrenheit, readings, 2, dims, f32));

  /* A single element broadcasts. These calls check their arguments, and compute nothing yet. */
  const dim_t one = 1;
  af_array freezing = NULL, scale = NULL, above = NULL, celsius = NULL;
  check(af_constant(&freezing, 32, 1, &one, f32));
  check(af_constant(&scale, 1.8, 1, &one, f32));
  check(af_sub(&above, fahrenheit, freezing, false));
  check(af_div(&celsius, above, scale, false));

  /* One kernel converts row 1 and finds its greatest value. */
  const af_seq at_noon[] = {{1, 1, 1}, af_span};
  af_array noon = NULL;
  double warmest = 0;
  unsigned day = 0;
  check(af_index(&noon, celsius, 2, at_noon));
  check(af_imax_all(&warmest, NULL, &day, noon));
  printf("day %u is the warmest, at %.1f C\n", day, warmest);

  /* With the target as its output, an assignment updates that handle. No other handle sees the change. */
  const af_seq first_day[] = {af_span, {0, 0, 1}};
  check(af_assign_seq(&fahrenheit, fahrenheit, 2, first_day, freezing));
  float converted[14];
  check(af_get_data_ptr(converted, celsius));

  /* A failed call returns a code and leaves its output alone. */
  af_array product = NULL;
  const af_err refusal = af_matmul(&product, celsius, celsius, AF_MAT_NONE, AF_MAT_NONE);
  printf("2 x 7 times 2 x 7: %s\n", af_err_to_string(refusal));

  /* Every handle is released once, in any order. */
  const af_array handles[] = {fahrenheit, freezing, scale, above, celsius, noon};
  for (size_t i = 0; i < sizeof handles / sizeof *handles; ++i) check(af_release_array(handles[i]));

  const bool correct = day == 3 && warmest > 24.99 && warmest < 25.01 && converted[0] > 4.99 && refusal == AF_ERR_SIZE;
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
