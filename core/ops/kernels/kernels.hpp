// The kernels that operations cannot compose from the evaluator's. Lanes run along axis 0, and inputs are not empty.
//
// Each has a portable form, which runs on any device. Those with a host form use it unless portable_kernels().
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// The elements of `values` where `mask`, a u8 of 0 or 1, is set, as a vector.
Array compress(const Array& values, const Array& mask);

/// The bits [low, high) of keys. Those above are 0, and those below ascend along each lane.
struct KeyBits {
  int low = 0, high = 64;
};

/// Sorts each lane of u16, u32 or u64 keys. A stable sort needs to look only at `bits`.
Array sort_keys(const Array& keys, KeyBits bits = {});

/// The elements [first, first + count) of each lane of `sort_keys(keys)`.
Array order_statistics(const Array& keys, Index first, Index count, KeyBits bits = {});

/// For each lane, `extent` sums: values[i] goes into sum number places[i]. The places are s32 or s64 and valid; the
/// values are u32 or u64, or for the host form also f64 or c64. Both are matrices of one shape.
Array tally(const Array& places, const Array& values, Index extent);

/// result[i, lane] = values[indices[i, lane], lane]
Array take_along(const Array& values, const Array& indices);

/// Folds the elements [starts[g], starts[g + 1]) along an axis into element g, and the rest into the last. The starts
/// are s64. With an s64 `order`, element k is the one at order[k]. The result is of the accumulator's type.
Array fold_groups(Op op, const Array& values, int axis, const Array& starts, const Array& order = {});

/// For each value, how many elements of a sorted vector of its type come before it, or with `right` not after it.
Array search_sorted(const Array& sorted, const Array& values, bool right);

/// The low `bits` of each u64 in the lanes of `packed` are an index into `keys`. Puts each short run of equal high bits
/// in the order of the keys. Returns false if a long run is out of order.
bool order_ties(const Array& packed, int bits, const Array& keys);

/// The element of a sorting network's stage that `i` is compared with. A stage with `distance` size / 2 begins the
/// merge of runs into runs of `size`, and those with halved distances finish it. The lesser key goes to the lower
/// place.
JFIRE_HD Index partner(Index i, Index size, Index distance) { return i ^ (2 * distance == size ? size - 1 : distance); }

namespace gpu {

Array sort_keys(const Array& keys, KeyBits bits);

}  // namespace gpu

namespace host {

Array compress(const Array& values, const Array& mask);
Array sort_keys(const Array& keys);
Array order_statistics(const Array& keys, Index first, Index count);
Array tally(const Array& places, const Array& values, Index extent);

/// The least or greatest real value of each lane, ignoring NaN, and its first place as s64. Lanes have a `length` of
/// 64 or more.
std::pair<Array, Array> find_extremes(Op op, const Array& values, Index length);

}  // namespace host
}  // namespace jfire
