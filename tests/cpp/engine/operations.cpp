// The element-wise, rearranging and reducing calls that support/properties.cpp checks.
#include "../support/operation.hpp"

namespace jfire::test {
namespace {

af_err reshape_to_row(af_array* out, af_array in) {
  return af_moddims(out, in, 4, Shape(1, shape_of(in).elements()).data());
}

af_err join_with_itself(af_array* out, af_array in, int axis) { return af_join(out, axis, in, in); }

af_err look_up(af_array* out, af_array in, unsigned axis) { return af_lookup(out, in, column({2, 0, 2}, s32), axis); }

af_err every_other_row(af_array* out, af_array in) {
  const Slices rows = {seq(-1, 0, -2), af_span, af_span};
  return af_index(out, in, rows.size(), rows.data());
}

af_err assign_reversed(af_array* out, af_array in) {
  const Slices rows = {seq(-1, 0, -1), af_span, af_span};
  return af_assign_seq(out, in, rows.size(), rows.data(), in);
}

af_err replace_zeros(af_array* out, af_array in) { return af_select_scalar_l(out, call(af_iszero, in), 5, in); }

af_err pad(af_array* out, af_array in, af_border_type border) {
  return af_pad(out, in, 4, Shape(2, 1, 0, 0).data(), 4, Shape(1, 0, 0, 0).data(), border);
}

}  // namespace

const std::vector<Operation>& operations() {
  static const std::vector<Operation> list = {
      OPERATION(unary, af_copy_array),
      OPERATION(unary, af_retain_array),
      OPERATION(unary, af_cast, s16),
      OPERATION(unary, af_cast, c64),
      OPERATION(unary, af_abs),
      OPERATION(unary, af_exp),
      OPERATION(unary, af_erf),
      OPERATION(unary, af_conjg),
      OPERATION(unary, af_bitnot),
      OPERATION(binary, af_add, false),
      OPERATION(binary, af_div, false),
      OPERATION(binary, af_pow, false),
      OPERATION(binary, af_le, false),
      OPERATION(binary, af_cplx2, false),
      OPERATION(unary, replace_zeros),
      OPERATION(unary, af_flat),
      OPERATION(unary, reshape_to_row),
      OPERATION(unary, af_flip, 1),
      OPERATION(unary, af_reorder, 2, 0, 1, 3),
      OPERATION(unary, af_transpose, true),
      OPERATION(unary, af_tile, 2, 1, 1, 2),
      OPERATION(unary, af_shift, 2, -1, 1, 0),
      OPERATION(unary, af_lower, true),
      OPERATION(unary, af_upper, false),
      OPERATION(unary, af_diag_extract, 1),
      OPERATION(unary, join_with_itself, 0),
      OPERATION(unary, join_with_itself, 2),
      OPERATION(unary, look_up, 0),
      OPERATION(unary, look_up, 1),
      OPERATION(unary, every_other_row),
      OPERATION(unary, assign_reversed),
      OPERATION(unary, pad, AF_PAD_ZERO),
      OPERATION(unary, pad, AF_PAD_PERIODIC),
      OPERATION(unary, af_sum, 0),
      OPERATION(unary, af_sum, 1),
      OPERATION(unary, af_sum, 3),
      OPERATION(unary, af_sum_nan, 2, 1.0),
      OPERATION(unary, af_product, 1),
      OPERATION(unary, af_min, 0),
      OPERATION(unary, af_max, 1),
      OPERATION(unary, af_all_true, 0),
      OPERATION(unary, af_any_true, 2),
      OPERATION(unary, af_count, 1),
      OPERATION(unary, af_sum_all_array),
      OPERATION(whole, af_sum_all),
      OPERATION(whole, af_max_all),
      OPERATION(whole, af_all_true_all),
      OPERATION(whole, af_count_all),
  };
  return list;
}

}  // namespace jfire::test
