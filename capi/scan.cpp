// The scans and differences of <af/algorithm.h>, and their relatives in <jfire.h>.
#include "core/ops/scan.hpp"

#include "capi/handles.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

Op op_from(const af_binary_op& op) {
  const int number = number_of(op);
  require(number >= AF_BINARY_ADD && number <= AF_BINARY_MAX, AF_ERR_ARG, "op is ", number, ", not a binary operation");
  constexpr Op ops[] = {Op::add, Op::mul, Op::min, Op::max};
  return ops[number];
}

}  // namespace

af_err af_accum(af_array* out, af_array in, int dim) {
  return produce(out, [&] { return scan(Op::add, ARRAY(in), checked_axis(dim)); });
}

af_err af_scan(af_array* out, af_array in, int dim, af_binary_op op, bool inclusive_scan) {
  return produce(out, [&] { return scan(op_from(op), ARRAY(in), checked_axis(dim), inclusive_scan); });
}

af_err af_scan_by_key(af_array* out, af_array key, af_array in, int dim, af_binary_op op, bool inclusive_scan) {
  return produce(out, [&] {
    const Array keys = ARRAY(key);
    const Array a = ARRAY(in);
    require(keys->shape == a->shape, AF_ERR_ARG, "key has the shape ", keys->shape, " and in ", a->shape);
    return scan(op_from(op), a, checked_axis(dim), inclusive_scan, keys);
  });
}

af_err af_diff1(af_array* out, af_array in, int dim) {
  return produce(out, [&] { return difference(ARRAY(in), checked_axis(dim)); });
}

af_err af_diff2(af_array* out, af_array in, int dim) {
  return produce(out, [&] {
    const int axis = checked_axis(dim);
    return difference(difference(ARRAY(in), axis), axis);
  });
}

af_err af_where(af_array* idx, af_array in) {
  return produce(idx, [&] { return where(ARRAY(in), u32); });
}

af_err jf_where(af_array* idx, af_array in) {
  return produce(idx, [&] { return where(ARRAY(in), s64); });
}

af_err jf_scatter_add(af_array* out, af_array in, af_array indices, af_array values, int dim) {
  return produce(out, [&] { return scatter_add(ARRAY(in), ARRAY(indices), ARRAY(values), checked_axis(dim)); });
}
