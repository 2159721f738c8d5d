// Sorts by CUB or rocPRIM.
#ifdef JFIRE_HIP
#include <rocprim/device/device_radix_sort.hpp>
#include <rocprim/device/device_segmented_radix_sort.hpp>
#include <rocprim/iterator/counting_iterator.hpp>
#include <rocprim/iterator/transform_iterator.hpp>
#else
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#endif

#include "core/expr/evaluate.hpp"
#include "core/gpu/gpu.hpp"
#include "core/ops/kernels/kernels.hpp"

namespace jfire::gpu {
namespace {

/// From this length on, one lane keeps the device busy.
constexpr Index kLongLane = 1 << 18;

struct LaneStart {
  Index length;
  JFIRE_HD Index operator()(Index lane) const { return lane * length; }
};

/// The sorts first tell how much scratch memory they need.
template <class Sort>
void with_scratch(const Sort& sort) {
  forget_error();  // The caller may have left one behind.
  std::size_t bytes = 0;
  check(sort(nullptr, bytes), "planning a sort");
  const BufferRef scratch = make_buffer(static_cast<Index>(bytes));
  const Launch launch("jfire::sort");
  check(sort(scratch->data, bytes), "sorting");
}

// Each returns whether the result is in `spare` rather than in `keys`.
#ifdef JFIRE_HIP

template <class Key>
bool sort_lane(Key* keys, Key* spare, Index length, KeyBits bits) {
  rocprim::double_buffer<Key> both(keys, spare);
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return rocprim::radix_sort_keys(scratch, bytes, both, length, bits.low, bits.high, stream());
  });
  return both.current() == spare;
}

template <class Key>
bool sort_together(Key* keys, Key* spare, Index length, Index lanes, KeyBits bits) {
  rocprim::double_buffer<Key> both(keys, spare);
  const auto starts = rocprim::make_transform_iterator(rocprim::counting_iterator<Index>(0), LaneStart{length});
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return rocprim::segmented_radix_sort_keys(scratch, bytes, both, length * lanes, lanes, starts, starts + 1, bits.low,
                                              bits.high, stream());
  });
  return both.current() == spare;
}

#else

template <class Key>
bool sort_lane(Key* keys, Key* spare, Index length, KeyBits bits) {
  cub::DoubleBuffer<Key> both(keys, spare);
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(scratch, bytes, both, length, bits.low, bits.high, stream());
  });
  return both.selector != 0;
}

template <class Key>
bool sort_together(Key* keys, Key* spare, Index length, Index lanes, KeyBits) {
  cub::DoubleBuffer<Key> both(keys, spare);
  const auto starts = thrust::make_transform_iterator(thrust::counting_iterator<Index>(0), LaneStart{length});
  with_scratch([&](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::SortKeys(scratch, bytes, both, length * lanes, lanes, starts, starts + 1,
                                              stream());
  });
  return both.selector != 0;
}

#endif

template <class Key>
bool sort_lanes(Key* keys, Key* spare, Index length, Index lanes, KeyBits bits) {
  bits.high = lesser<int>(bits.high, 8 * sizeof(Key));
  if (length < kLongLane && lanes * 4096 > length + 4096) return sort_together(keys, spare, length, lanes, bits);
  bool swapped = false;
  for (Index lane = 0; lane < lanes; ++lane)
    swapped = sort_lane(keys + lane * length, spare + lane * length, length, bits);
  return swapped;
}

}  // namespace

Array sort_keys(const Array& keys, KeyBits bits) {
  if (active_backend->id == JF_BACKEND_HIP && keys->elements() > INT32_MAX)
    throw HostOnly{};  // rocPRIM counts in 32 bits.
  const Array buffers[] = {copy(keys), allocate(keys->type, keys->shape)};
  const Index length = keys->shape[0];
  return buffers[visit_width(width_of(keys->type), [&](auto tag) {
    using Key = typename decltype(tag)::type;
    if constexpr (sizeof(Key) > 1 && sizeof(Key) <= 8) {
      return sort_lanes(buffers[0]->data<Key>(), buffers[1]->data<Key>(), length, keys->elements() / length, bits);
    } else {
      return false;
    }
  })];
}

}  // namespace jfire::gpu
