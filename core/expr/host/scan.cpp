// Scans of a program's values. Blocks that fit the cache are scanned on their own, and then take in what came before.
#include <atomic>
#include <thread>

#include "core/expr/host/kernels.hpp"
#include "core/expr/host/machine.hpp"
#include "core/runtime.hpp"
#include "core/simd.hpp"

namespace jfire::host {
namespace {

constexpr Index kBlockBytes = 32 << 10;
constexpr Index kLeastRows = 4;  // In a block. Wider lanes are cut into columns.
constexpr const char* kLabel = "jfire::scan";

/// `heads` is null, or marks where a fold begins anew.
struct Scanner {
  /// Scans `slabs` matrices of `rows` rows of `width`, down the rows, perhaps in place. Each head spreads down its
  /// column.
  void (*prefix)(void* out, const void* in, std::uint8_t* heads, Index width, Index rows, Index slabs);
  /// Folds a row of carries into each row, but for elements with heads.
  void (*carry)(void* data, const std::uint8_t* heads, const void* carries, Index width, Index rows);
};

template <Op op, class T>
struct Loops {
  static T combine(T a, T b) { return Row<op>::apply(a, b); }

  /// Sums eight at a time, in the same order for every instruction set. Returns how many are done.
  static Index prefix_sums(T* out, const T* in, Index count) {
    using V = Vector<T, 8>;
    const V none = -V{};  // Adding -0 changes nothing, not even -0.
    V total = none;
    Index i = 0;
    for (; i + 8 <= count; i += 8) {
      V v = load_vector<V>(in + i);
      v += __builtin_shufflevector(none, v, 0, 8, 9, 10, 11, 12, 13, 14);
      v += __builtin_shufflevector(none, v, 0, 1, 8, 9, 10, 11, 12, 13);
      v += __builtin_shufflevector(none, v, 0, 1, 2, 3, 8, 9, 10, 11);
      store_vector(out + i, total + v);
      total += __builtin_shufflevector(v, v, 7, 7, 7, 7, 7, 7, 7, 7);
    }
    return i;
  }

  static void prefix_lane(T* out, const T* in, Index count) {
    T total = out[0] = in[0];
    Index i = 1;
    if constexpr (op == Op::add && !is_complex_v<T>) {
      if (count >= 32) {
        i = prefix_sums(out, in, count);
        total = out[i - 1];
      }
    }
    // Folding pairs first halves the chain that each step waits for.
    for (; count >= 32 && i + 2 <= count; i += 2) {
      const T pair = combine(in[i], in[i + 1]);
      out[i] = combine(total, in[i]);
      out[i + 1] = total = combine(total, pair);
    }
    for (; i < count; ++i) out[i] = total = combine(total, in[i]);
  }

  static void prefix_runs(T* out, const T* in, std::uint8_t* heads, Index count) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    T total = out[0] = in[0];
    std::uint8_t seen = heads[0];
    for (Index i = 1; i < count; ++i) {
      if constexpr (sizeof(T) <= 8) {  // Heads come at random, so a branch would often miss.
        const Bits restarts = -Bits{heads[i] != 0};
        total = bit_cast<T>((bit_cast<Bits>(combine(total, in[i])) & ~restarts) | (bit_cast<Bits>(in[i]) & restarts));
      } else {
        total = heads[i] != 0 ? in[i] : combine(total, in[i]);
      }
      out[i] = total;
      heads[i] = seen |= heads[i];
    }
  }

  static void fold_row(T* out, const T* in, const std::uint8_t* heads, const T* __restrict before, Index width) {
    if (!heads) {
      for (Index j = 0; j < width; ++j) out[j] = combine(before[j], in[j]);
    } else {
      for (Index j = 0; j < width; ++j) {
        const T value = in[j];
        const T folded = combine(before[j], value);
        out[j] = heads[j] != 0 ? value : folded;
      }
    }
  }

  struct Prefix {
    template <int>
    static void run(void* to, const void* from, std::uint8_t* heads, Index width, Index rows, Index slabs) {
      T* out = static_cast<T*>(to);
      const T* in = static_cast<const T*>(from);
      const Index size = width * rows;
      for (Index s = 0; s < slabs; ++s, out += size, in += size, heads += heads ? size : 0) {
        if (width == 1) {
          heads ? prefix_runs(out, in, heads, rows) : prefix_lane(out, in, rows);
          continue;
        }
        for (Index j = 0; j < width; ++j) out[j] = in[j];
        if (width < 16 && !heads) {
          for (Index i = width; i < size; ++i) out[i] = combine(out[i - width], in[i]);
          continue;
        }
        for (Index at = width; at < size; at += width) {
          fold_row(out + at, in + at, heads ? heads + at : nullptr, out + at - width, width);
          for (Index j = 0; heads && j < width; ++j) heads[at + j] |= heads[at + j - width];
        }
      }
    }
  };

  struct Carry {
    template <int>
    static void run(void* block, const std::uint8_t* heads, const void* carries, Index width, Index rows) {
      // Narrow rows take their carries several at a time.
      T repeated[2 * kPadding];
      const auto* row = static_cast<const T*>(carries);
      Index step = width;
      if (width < kPadding && rows > 1) {
        step = 2 * kPadding / width * width;
        for (Index j = 0; j < step; ++j) repeated[j] = j < width ? row[j] : repeated[j - width];
        row = repeated;
      }
      for (Index at = 0; at < width * rows; at += step) {
        T* data = static_cast<T*>(block) + at;
        fold_row(data, data, heads ? heads + at : nullptr, row, lesser(step, width * rows - at));
      }
    }
  };
};

/// Null loops for types that scans never get.
Scanner find_scanner(Op op, Type type) {
  return visit_fold(op, [&](auto constant) {
    return visit_type(code_type(op, type), [](auto tag) -> Scanner {
      using T = typename decltype(tag)::type;
      constexpr Op kOp = decltype(constant)::value;
      constexpr TypeSet types = kOp == Op::add || kOp == Op::mul ? set_of(u32, u64, f64, c64) : kNumbers;
      if constexpr (sizeof(T) >= 4 && is_in(type_of<T>, types)) {
        return {vectorised<typename Loops<kOp, T>::Prefix>(), vectorised<typename Loops<kOp, T>::Carry>()};
      }
      return {};
    });
  });
}

/// The last row so far of the lanes that are being scanned. Threads take their turns at it in order.
struct Relay {
  std::atomic<Index> next_block{0};
  alignas(64) std::atomic<Index> turn{0};
  char row[kBlockBytes / kLeastRows];
};

class Worker {
 public:
  Worker(const Program& program, const Scan& job)
      : job_(job),
        tile_(lesser(tile_length(program), job.lanes.elements())),
        machine_(program, tile_),
        scanner_(find_scanner(job.op, program.type())),
        cast_(width_of(job.result) == width_of(program.type()) ? nullptr : find_cast(program.type(), job.result)),
        width_(width_of(program.type())),
        heads_(program.output_count > 1 ? head_storage_ : nullptr),
        streaming_(job.lanes.elements() * width_of(job.result) > cache_bytes() / 2) {}
  ~Worker() {
    if (streaming_) finish_streams();
  }

  /// Whole slabs of inner by length elements.
  void slabs(Index first, Index last) {
    const Index slab = job_.lanes.inner * job_.lanes.length;
    const Index most = greater<Index>(tile_ / slab, 1);
    for (Index o = first; o < last; o += most) {
      const Index count = lesser(most, last - o);
      // Without heads, a cast or streaming, the values go from the machine straight to their place.
      const void* in = data_;
      if (heads_ || slab > tile_) {
        machine_.copy(o * slab, count * slab, data_, heads_);
      } else {
        in = machine_.read<char>(o * slab, count * slab, count * slab);
      }
      const bool direct = !cast_ && !streaming_;
      char* out = direct ? static_cast<char*>(job_.out) + o * slab * width_ : data_;
      scanner_.prefix(out, in, heads_, job_.lanes.inner, job_.lanes.length, count);
      if (!direct) emit(data_, o * slab, count * slab);
    }
  }

  /// Blocks of whole rows. Threads take them in order, so the block before is always under way.
  void blocks(Relay& relay) {
    const auto [inner, length, outer] = job_.lanes;
    const Index most = kBlockBytes / width_ / inner;
    const Index per_lane = ceil_div(length, most);
    const Index row_bytes = inner * width_;
    for (Index block = 0; (block = relay.next_block++) < per_lane * outer;) {
      const Index first = block % per_lane * most;
      const Index rows = lesser(most, length - first);
      const Index begin = inner * (first + length * (block / per_lane));
      machine_.copy(begin, rows * inner, data_, heads_);
      scanner_.prefix(data_, data_, heads_, inner, rows, 1);

      for (int spins = 0; relay.turn.load(std::memory_order_acquire) != block; ++spins) {
        if (spins > 4096) std::this_thread::yield();
      }
      memcpy(row_, relay.row, row_bytes);
      memcpy(relay.row, data_ + (rows - 1) * row_bytes, row_bytes);
      if (first > 0) scanner_.carry(relay.row, heads_ ? heads_ + (rows - 1) * inner : nullptr, row_, inner, 1);
      relay.turn.store(block + 1, std::memory_order_release);

      if (first > 0) scanner_.carry(data_, heads_, row_, inner, rows);
      emit(data_, begin, rows * inner);
    }
  }

  /// `count` lanes out of many, a row at a time.
  void columns(Index begin, Index count) {
    char* row = data_;
    char* before = data_ + kBlockBytes / 2;
    for (Index r = 0; r < job_.lanes.length; ++r, begin += job_.lanes.inner, std::swap(row, before)) {
      machine_.copy(begin, count, row, heads_, job_.lanes.inner);
      if (r > 0) scanner_.carry(row, heads_, before, count, 1);
      emit(row, begin, count);
    }
  }

 private:
  void emit(const char* values, Index position, Index count) {
    const int width = width_of(job_.result);
    const Index most = cast_ ? 2048 / width : count;
    for (Index done = 0; done < count; done += most) {
      const Index part = lesser(most, count - done);
      const char* ready = values + done * width_;
      if (cast_) cast_(narrowed_, {std::exchange(ready, narrowed_), -1}, {}, {}, static_cast<int>(part));
      char* out = static_cast<char*>(job_.out) + (position + done) * width;
      streaming_ ? stream(out, ready, part * width) : void(memcpy(out, ready, part * width));
    }
  }

  const Scan& job_;
  Index tile_;
  Machine machine_;
  Scanner scanner_;
  Loop cast_;
  int width_;
  std::uint8_t* heads_;
  bool streaming_;
  alignas(64) char data_[kBlockBytes + kSlackBytes];
  alignas(64) char narrowed_[2048 + kSlackBytes];
  char row_[kBlockBytes / kLeastRows];
  std::uint8_t head_storage_[kBlockBytes / 4 + kPadding];
};

}  // namespace

void scan(const Program& program, const Scan& job) {
  const Lanes lanes = job.lanes;
  const Index work = (program.work + 8) * lanes.elements();
  const Index block = kBlockBytes / width_of(program.type());
  if (lanes.inner * lanes.length <= block) {
    parallel_ranges(kLabel, lanes.outer, work,
                    [&](Index first, Index last) { Worker(program, job).slabs(first, last); });
  } else if (lanes.inner * kLeastRows <= block) {
    Relay relay;
    parallel_ranges(kLabel, lanes.elements() / block, work, [&](Index, Index) { Worker(program, job).blocks(relay); });
  } else {
    const Index columns = round_up(ceil_div(lanes.inner, 2 * ceil_div(lanes.inner, 2 * block / kLeastRows)), kPadding);
    const Index per_row = ceil_div(lanes.inner, columns);
    parallel_ranges(kLabel, per_row * lanes.outer, work, [&](Index first, Index last) {
      Worker worker(program, job);
      for (Index t = first; t < last; ++t) {
        const Index column = t % per_row * columns;
        worker.columns(column + t / per_row * lanes.inner * lanes.length, lesser(columns, lanes.inner - column));
      }
    });
  }
}

}  // namespace jfire::host
