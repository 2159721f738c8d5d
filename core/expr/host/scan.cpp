// Scans of a program's values. Pieces that fit the cache are scanned on their own, and then take in what came before.
#include <atomic>
#include <thread>

#include "core/expr/host/kernels.hpp"
#include "core/expr/host/machine.hpp"
#include "core/expr/host/scanner.hpp"
#include "core/runtime.hpp"

namespace jfire::host {
namespace {

// These fix the order of the additions, so none depends on the program or the machine.
constexpr Index kPieceBytes = 4 << 10;
constexpr Index kBlockBytes = 128 << 10;
constexpr Index kRowBytes = 4 << 10;  // Longer rows are cut into columns.
constexpr Index kSlabBytes = 32 << 10;
constexpr Index kLeastRows = 4;  // In a piece.
constexpr const char* kLabel = "jfire::scan";

/// The last row so far of the lanes that are being scanned. Threads take their turns at it in order.
struct Relay {
  alignas(64) std::atomic<Index> next_block{0};
  alignas(64) std::atomic<Index> turn{0};
  char row[kRowBytes];
};

/// Room for the values of some elements, and for their heads if the scan has any.
class Rows {
 public:
  Rows(const Program& program, Index count)
      : width_(width_of(program.type())),
        heads_at_(program.output_count > 1 ? (count + kPadding) * width_ : 0),
        memory_(new char[(count + kPadding) * (width_ + 1) + 64]),
        first_(memory_.get() + bytes_to_boundary(memory_.get(), 64)) {}

  char* values(Index at = 0) const { return first_ + at * width_; }
  std::uint8_t* heads(Index at = 0) const {
    return heads_at_ != 0 ? reinterpret_cast<std::uint8_t*>(first_ + heads_at_ + at) : nullptr;
  }

 private:
  Index width_, heads_at_;
  std::unique_ptr<char[]> memory_;
  char* first_;
};

class Worker {
 public:
  /// Works on up to `piece` elements at a time.
  Worker(const Program& program, const Scan& job, Index piece)
      : program_(program),
        job_(job),
        capacity_(piece * program.widest <= 2 * kPieceBytes ? piece : tile_length(program)),
        machine_(program, capacity_),
        scanner_(find_scanner(job.op, program.type())),
        width_(width_of(program.type())),
        cast_(width_of(job.result) == width_ ? nullptr : find_cast(program.type(), job.result)),
        streaming_(job.lanes.elements() * width_of(job.result) > cache_bytes() / 2) {}
  ~Worker() {
    if (streaming_) finish_streams();
  }

  /// Whole slabs of inner by length elements, `most` at a time.
  void slabs(Index first, Index last, Index most) {
    const Index slab = job_.lanes.inner * job_.lanes.length;
    const Rows rows(program_, most * slab);
    for (Index o = first; o < last; o += most) {
      const Index count = lesser(most, last - o);
      const char* in = read(o * slab, count * slab, count * slab, rows, 0);
      char* out = place_for(o * slab, rows.values());
      scanner_.prefix(out, in, rows.heads(), job_.lanes.inner, job_.lanes.length, count);
      emit(out, o * slab, count * slab);
    }
  }

  /// Blocks of pieces of `height` whole rows. Threads take them in order, so the block before is always under way.
  void blocks(Relay& relay, Index height) {
    const auto [inner, length, outer] = job_.lanes;
    const Index piece = height * inner;
    const Index most = kBlockBytes / width_ / piece;
    const Index per_lane = ceil_div(length, most * height);
    const Index row_bytes = inner * width_;
    const Rows rows(program_, most * piece);
    const Rows ends(program_, (most + 1) * inner);  // The row before the block, and then the last row of each piece.
    for (Index block = 0; (block = relay.next_block++) < per_lane * outer;) {
      const Index first = block % per_lane * most * height;
      const Index size = lesser(most * height, length - first) * inner;
      const Index begin = inner * (first + length * (block / per_lane));
      Index last = 0;
      for (Index at = 0; at < size; at += piece) {
        const Index count = lesser(piece, size - at);
        scanner_.prefix(rows.values(at), read(begin + at, count, count, rows, at), rows.heads(at), inner, count / inner,
                        1);
        last += inner;
        memcpy(ends.values(last), rows.values(at + count - inner), row_bytes);
        if (ends.heads()) memcpy(ends.heads(last), rows.heads(at + count - inner), inner);
      }
      scanner_.prefix(ends.values(inner), ends.values(inner), ends.heads(inner), inner, last / inner, 1);

      for (int spins = 0; relay.turn.load(std::memory_order_acquire) != block; ++spins) {
        if (spins > 4096) std::this_thread::yield();
      }
      if (first > 0) {
        memcpy(ends.values(), relay.row, row_bytes);
        scanner_.carry(ends.values(inner), ends.values(inner), ends.heads(inner), ends.values(), inner, last / inner);
      }
      memcpy(relay.row, ends.values(last), row_bytes);
      relay.turn.store(block + 1, std::memory_order_release);

      for (Index at = 0; at < size; at += piece) {
        const Index count = lesser(piece, size - at);
        char* out = rows.values(at);
        if (first + at > 0) {
          out = place_for(begin + at, out);
          scanner_.carry(out, rows.values(at), rows.heads(at), ends.values(at / height), inner, count / inner);
        }
        emit(out, begin + at, count);
      }
    }
  }

  /// `count` lanes out of many, a row at a time.
  void columns(Index begin, Index count) {
    const Index pitch = round_up(count, kPadding) + kPadding;
    const Rows rows(program_, 2 * pitch);
    const char* before = nullptr;
    for (Index r = 0; r < job_.lanes.length; ++r, begin += job_.lanes.inner) {
      const Index at = r % 2 * pitch;
      const char* in = read(begin, count, job_.lanes.inner, rows, at);
      char* out = place_for(begin, rows.values(at));
      r > 0 ? scanner_.carry(out, in, rows.heads(at), before, count, 1) : void(memmove(out, in, count * width_));
      emit(out, begin, count);
      before = out;
    }
  }

 private:
  /// The values at some flat positions. They go to rows.values(at) if they need room, and their heads always go there.
  const char* read(Index begin, Index count, Index ahead, const Rows& rows, Index at) {
    if (!rows.heads() && count <= capacity_) return machine_.read<char>(begin, count, ahead);
    machine_.copy(begin, count, rows.values(at), rows.heads(at), ahead == count ? 0 : ahead);
    return rows.values(at);
  }

  char* final_place(Index position) const { return static_cast<char*>(job_.out) + position * width_of(job_.result); }

  /// Where to compute results: in their final place, unless they have to be cast or streamed.
  char* place_for(Index position, char* spare) const { return cast_ || streaming_ ? spare : final_place(position); }

  void emit(const char* values, Index position, Index count) {
    if (values == final_place(position)) return;
    const int width = width_of(job_.result);
    const Index most = cast_ ? kPieceBytes / width : count;
    for (Index done = 0; done < count; done += most) {
      const Index part = lesser(most, count - done);
      const char* ready = values + done * width_;
      char* out = final_place(position + done);
      char* narrowed = streaming_ || part % kPadding != 0 ? narrowed_ : out;
      if (cast_) cast_(narrowed, {std::exchange(ready, narrowed), -1}, {}, {}, static_cast<int>(part));
      if (ready != out) streaming_ ? stream(out, ready, part * width) : void(memcpy(out, ready, part * width));
    }
  }

  const Program& program_;
  const Scan& job_;
  Index capacity_;
  Machine machine_;
  Scanner scanner_;
  int width_;
  Loop cast_;
  bool streaming_;
  alignas(64) char narrowed_[kPieceBytes + kSlackBytes];
};

}  // namespace

void scan(const Program& program, const Scan& job) {
  const Lanes lanes = job.lanes;
  const Index work = (program.work + 8) * lanes.elements();
  const Index width = width_of(program.type());
  const Index slab = lanes.inner * lanes.length;
  if (slab * width <= kSlabBytes) {
    const Index most = lesser(greater<Index>(kPieceBytes / width / slab, 1), lanes.outer);
    parallel_ranges(kLabel, lanes.outer, work,
                    [&](Index first, Index last) { Worker(program, job, most * slab).slabs(first, last, most); });
  } else if (lanes.inner * width <= kRowBytes) {
    const Index height = greater(kPieceBytes / width / lanes.inner, kLeastRows);
    Relay relay;
    parallel_ranges(kLabel, ceil_div(lanes.elements() * width, kBlockBytes), work,
                    [&](Index, Index) { Worker(program, job, height * lanes.inner).blocks(relay, height); });
  } else {
    const Index columns = round_up(ceil_div(lanes.inner, 2 * ceil_div(lanes.inner * width, 3 * kRowBytes)), kPadding);
    const Index per_row = ceil_div(lanes.inner, columns);
    parallel_ranges(kLabel, per_row * lanes.outer, work, [&](Index first, Index last) {
      Worker worker(program, job, columns);
      for (Index t = first; t < last; ++t) {
        const Index column = t % per_row * columns;
        worker.columns(column + t / per_row * slab, lesser(columns, lanes.inner - column));
      }
    });
  }
}

}  // namespace jfire::host
