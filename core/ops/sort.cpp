// Values become unsigned keys that sort as they do, and indices ride in the keys' low bits. So the kernels sort only
// plain integers, and no two keys with indices are equal.
#include "core/ops/sort.hpp"

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/kernels/kernels.hpp"
#include "core/ops/rearrange.hpp"
#include "core/ops/reduce.hpp"
#include "core/ops/scan.hpp"
#include "core/runtime.hpp"

namespace jfire {
namespace {

void require_real(Type type) { require(!is_complex(type), AF_ERR_TYPE, name_of(type), " values have no order"); }

/// Swaps an axis with axis 0, along which the kernels work.
Array to_front(const Array& a, int axis) {
  if (axis == 0) return a;
  std::array<int, kRank> order{0, 1, 2, 3};
  std::swap(order[0], order[axis]);
  return reorder(a, order);
}

Array bits(Op op, const Array& a, std::uint64_t b) { return binary(op, a, constant(b, a->type)); }

/// The bits that turn an integer of `type` into its key and back.
std::uint64_t flips(Type type, bool ascending) {
  const std::uint64_t top = std::uint64_t{1} << (8 * width_of(type) - 1);
  return (is_in(type, kSigned) ? top : 0) ^ (ascending ? 0 : 2 * top - 1);
}

Array flipped(const Array& a, std::uint64_t flips) { return flips == 0 ? a : bits(Op::bit_xor_, a, flips); }

Array to_keys(const Array& a, bool ascending) {
  need_kokkos();
  const Array whole = is_floating(a->type) ? compute(Op::to_key, arithmetic_type(a->type), a) : a;
  const int width = width_of(whole->type);
  return cast(flipped(cast(whole, unsigned_of_width(width)), flips(whole->type, ascending)),
              unsigned_of_width(greater(width, 2)));
}

Array from_keys(const Array& keys, Type type, bool ascending) {
  if (is_floating(type))
    return cast(compute(Op::from_key, keys->type, flipped(keys, flips(keys->type, ascending))), type);
  const Array whole = flipped(keys, flips(type, ascending));
  return type == b8 ? reinterpret(cast(whole, u8), b8) : cast(whole, type);
}

/// Keys that are equal for equal values: adding 0 turns -0 into 0.
Array to_tying_keys(const Array& a, bool ascending) { return to_keys(is_floating(a->type) ? a + 0.0 : a, ascending); }

int bits_for(std::uint64_t largest) { return largest == 0 ? 0 : 64 - __builtin_clzll(largest); }

/// Keys, which fit beside them, above the indices of their lanes.
Array packed(const Array& keys, int index_bits, Type type) {
  return binary(Op::bit_or_, bits(Op::shift_left, cast(keys, type), index_bits), cast(indices(keys->shape, 0), type));
}

Array low_bits(const Array& packed, int count) {
  const Array indices = bits(Op::bit_and_, packed, (std::uint64_t{1} << count) - 1);
  return cast(indices, count <= 32 ? u32 : s64);
}

/// The indices of the k least keys of each lane, in order, and those keys if they come for free.
std::pair<Array, Array> order_of(const Array& keys, Index k);

/// The same for u64 keys: sorts by their `low` bits first, and then by the others.
std::pair<Array, Array> order_by_halves(const Array& keys, int low, Index k) {
  const Array minor = order_of(cast(low_bits(keys, low), low <= 32 ? u32 : u64), keys->shape[0]).first;
  const Array rest = bits(Op::shift_right, take_along(keys, minor), low);
  return {take_along(minor, order_of(cast(rest, low >= 32 ? u32 : u64), k).first), {}};
}

std::pair<Array, Array> order_of(const Array& keys, Index k) {
  const Index length = keys->shape[0];
  const int index_bits = bits_for(length - 1);
  if (const int all_bits = 8 * width_of(keys->type) + index_bits; all_bits <= 64) {
    const Array sorted =
        order_statistics(packed(keys, index_bits, all_bits <= 32 ? u32 : u64), 0, k, {index_bits, all_bits});
    return {low_bits(sorted, index_bits), cast(bits(Op::shift_right, sorted, index_bits), keys->type)};
  }
  // A look at the keys would make a device wait.
  if (portable_kernels() && index_bits <= 32) return order_by_halves(contiguous(keys), 32, k);
  if (k < length / 4) {
    // The k-th key tells which are in. Only those need to be put in order.
    const Array last = order_statistics(keys, k - 1, 1);
    const Array standing = cast(last <= keys, u8) + cast(last < keys, u8);
    const Array chosen =
        low_bits(order_statistics(packed(standing, index_bits, index_bits <= 30 ? u32 : u64), 0, k), index_bits);
    return {take_along(chosen, order_of(take_along(keys, chosen), k).first), {}};
  }

  // Sort by as many of the leading bits as fit, among those that vary. Few keys tie in those, as a rule.
  const Array wide = contiguous(cast(keys, u64));
  const Array least = reduce(Op::min, wide, kAllAxes, u64);
  const int varying =
      bits_for(number<std::uint64_t>(reduce(Op::max, wide, kAllAxes, u64)) - number<std::uint64_t>(least));
  const int dropped = greater(varying + index_bits - 64, 0);
  Array sorted = sort_keys(packed(bits(Op::shift_right, wide - least, dropped), index_bits, u64));
  if (dropped == 0 || order_ties(sorted, index_bits, wide))
    return {low_bits(slice(sorted, 0, {0, 1, k}), index_bits), {}};

  sorted = {};
  return order_by_halves(wide - least, dropped, k);
}

/// Whether the lanes of keys are in order already. That is worth a look for large arrays, which mostly fail it at once.
bool is_sorted(const Array& keys) {
  const Index pairs = keys->shape[0] - 1;
  if (keys->elements() < 1 << 14 || pairs == 0 || on_device()) return false;
  Slices start{{{0, greater<Index>(pairs / 64, 1), lesser<Index>(pairs, 64) + 1},
                {0, 1, lesser<Index>(keys->shape[1], 16)},
                {0, 1, 1},
                {0, 1, 1}}};
  const auto descends = [](const Array& k) {
    const Index count = k->shape[0] - 1;
    return any(slice(k, 0, {1, 1, count}) < slice(k, 0, {0, 1, count}));
  };
  const Array sample = lazy_slice(keys, start);
  return sample && !descends(sample) && !descends(keys);
}

bool has_negative_zero(const Array& a) { return any(to_keys(a, true) == to_keys(constant(-0.0, a->type), true)); }

/// Between two f64 values, without overflow, and exact at the ends.
Array interpolate(const Array& low, const Array& high, double fraction) {
  if (fraction == 0) return low;
  return select(low == high, low, low * (1 - fraction) + high * fraction);
}

}  // namespace

Array sort(const Array& a, int axis, bool ascending) {
  require_real(a->type);
  if (a->elements() == 0) return a;
  const Array unsorted = to_keys(to_front(a, axis), ascending);
  if (a->shape[axis] == 1 || is_sorted(unsorted)) return a->is_exposed() ? copy(a) : a;
  const Array keys = sort_keys(unsorted);
  const Array values = to_front(from_keys(keys, a->type, ascending), axis);
  if (axis != 0 || width_of(a->type) != width_of(keys->type)) return evaluate(values);
  store(values, a->shape, *keys->buffer, keys->layout);
  return reinterpret(keys, a->type);
}

std::pair<Array, Array> top(const Array& a, Index k, int axis, bool ascending, Type type) {
  require_real(a->type);
  if (a->elements() == 0)
    return {make_empty(a->type, a->shape.with(axis, k)), make_empty(type, a->shape.with(axis, k))};
  Array lanes = to_front(a, axis);
  // The host selects from one lane at a time, which is slow across strides.
  if (axis != 0 && k < a->shape[axis] / 4 && !portable_kernels()) lanes = contiguous(lanes);
  const Array unsorted = to_tying_keys(lanes, ascending);
  if (is_sorted(unsorted)) {
    return {as_rearranged(slice(a, axis, {0, 1, k})),
            narrow_indices(indices(a->shape.with(axis, k), axis), k - 1, type)};
  }
  const auto [order, keys] = order_of(unsorted, k);
  // Values come cheaper from their keys than from all over the input, but a key has lost the sign of zero.
  const bool gathers =
      !keys || (is_floating(a->type) &&
                (on_device() || (any(is_zero(from_keys(keys, a->type, ascending))) && has_negative_zero(a))));
  const Array results[] = {to_front(gathers ? take_along(lanes, order) : from_keys(keys, a->type, ascending), axis),
                           to_front(narrow_indices(order, lanes->shape[0] - 1, type), axis)};
  evaluate(results, 2);
  return {results[0], results[1]};
}

std::pair<Array, Array> sort_index(const Array& a, int axis, bool ascending, Type type) {
  return top(a, a->shape[axis], axis, ascending, type);
}

std::pair<Array, Array> sort_by_key(const Array& keys, const Array& values, int axis, bool ascending) {
  require(keys->shape == values->shape, AF_ERR_SIZE, "keys have the shape ", keys->shape, " and values ",
          values->shape);
  const auto [sorted, order] =
      sort_index(to_front(keys, axis), 0, ascending, keys->shape[axis] <= UINT32_MAX ? u32 : s64);
  if (keys->elements() == 0) return {keys, values};
  return {to_front(sorted, axis), to_front(take_along(to_front(values, axis), order), axis)};
}

Array quantiles(const Array& a, const std::vector<double>& levels, int axis) {
  require_real(a->type);
  if (axis == kAllAxes) return quantiles(flat(a), levels, 0);
  const Index length = a->shape[axis];
  require(length > 0, AF_ERR_ARG, "an array of shape ", a->shape, " has no quantile along an empty axis");
  if (a->elements() == 0) return make_empty(f64, a->shape.with(axis, static_cast<Index>(levels.size())));
  Array keys = to_keys(to_front(a, axis), true);
  if (axis != 0) keys = contiguous(keys);
  // A selection is a pass over the keys, and a sort costs about ten.
  const Array sorted =
      length <= 512 || levels.size() > 8 || (portable_kernels() && levels.size() > 1) ? sort_keys(keys) : Array();
  std::vector<Array> parts;
  for (const double level : levels) {
    const double position = level * static_cast<double>(length - 1);
    const Index rank = lesser(static_cast<Index>(position), length - 1);
    const Index count = position > static_cast<double>(rank) && rank + 1 < length ? 2 : 1;
    const Array around = sorted ? slice(sorted, 0, {rank, 1, count}) : order_statistics(keys, rank, count);
    const auto value = [&](Index i) { return cast(from_keys(slice(around, 0, {i, 1, 1}), a->type, true), f64); };
    parts.push_back(interpolate(value(0), value(count - 1), position - static_cast<double>(rank)));
  }
  Array result = join(parts, 0);
  if (is_floating(a->type)) {
    const Array last = sorted ? slice(sorted, 0, {length - 1, 1, 1}) : reduce(Op::max, keys, 0, keys->type);
    result = select(last == constant(-1, last->type), constant(NAN, f64), result);
  }
  return to_front(result, axis);
}

Array insertion_points(const Array& sorted, const Array& values, bool right) {
  require(sorted->shape.is_vector(), AF_ERR_ARG, "sorted has the shape ", sorted->shape, ", not a vector's");
  Type type = promote(sorted->type, values->type);
  require_real(type);
  if (sorted->elements() == 0 || values->elements() == 0) return constant(0, s64, values->shape);
  // Two types meet in one that holds both, where there is one.
  if (sorted->type != values->type) type = is_floating(type) ? f64 : type == u64 ? u64 : s64;
  type = arithmetic_type(type);
  if (type != u64 || (!is_in(sorted->type, kSigned) && !is_in(values->type, kSigned))) {
    return search_sorted(cast(sorted, type), cast(values, type), right);
  }
  const auto clipped = [](const Array& a) { return cast(binary(Op::max, a, constant(0, a->type)), u64); };
  const Array points = search_sorted(clipped(sorted), clipped(values), right);
  const Array negatives = reduce(Op::add, truth(sorted < 0.0), kAllAxes, s64);
  return select(values < 0.0, constant(0, s64), binary(Op::max, points, negatives));
}

Array distinct(const Array& grouped) {
  const Array list = flat(grouped);
  return list->elements() == 0 ? list : compress(list, truth(run_starts(list, 0)));
}

Array unique(const Array& a) { return distinct(sort(flat(a), 0, true)); }

Array intersection(const Array& a, const Array& b) {
  if (a->elements() == 0 || b->elements() == 0) return make_empty(promote(a->type, b->type));
  const Array both = sort(join({flat(a), flat(b)}, 0), 0, true);
  return compress(both, truth(is_zero(run_starts(both, 0))));
}

}  // namespace jfire
