// Cuts a program's elements into tiles, and writes their values to the outputs.
#include <algorithm>
#include <numeric>
#include <vector>

#include "core/expr/host/kernels.hpp"
#include "core/expr/host/machine.hpp"
#include "core/runtime.hpp"

namespace jfire::host {
namespace {

constexpr Index kPatchSide = 128;  // A patch has this many bytes of each transposed run,
constexpr Index kPatchRun = 2048;  // and this many of each run along axis 0.
constexpr Index kLongRow = 512;    // From this many bytes on, a tile ends with its row and is read in place.
constexpr const char* kLabel = "jfire::fused";

bool reads_own_output(const Program& program) {
  return std::any_of(program.sources, program.sources + program.source_count,
                     [&](const Source& source) { return source.data == program.outputs[0].data; });
}

/// Whether the outputs are large, and would be out of the cache by the end anyway.
bool should_stream(const Program& program) {
  const Index elements = program.shape.elements();
  Index written = 0;
  for (int o = 0; o < program.output_count; ++o) written += width_of(program.outputs[o].type) * elements;
  if (written < cache_bytes() / 4 || reads_own_output(program)) return false;
  Index read = 0;
  for (const Source* source = program.sources; source != program.sources + program.source_count; ++source) {
    const bool is_new = std::none_of(program.sources, source, [&](const Source& s) { return s.data == source->data; });
    if (is_new) read += lesser<Index>(source->limit - source->data, width_of(source->type) * elements);
  }
  return written + read > cache_bytes() / 8 * 7;
}

/// Whether one element may be written twice, in different rows. Then the order matters, and one thread does all.
bool rows_may_collide(const Program& program, bool tiles_hold_rows) {
  for (int a = tiles_hold_rows ? 1 : 0; a < kRank; ++a) {
    const Axis& axis = program.outputs[0].mapping.axes[a];
    if (!axis.table) continue;
    const Index count = program.shape[a];
    if (count * 256 > program.shape.elements()) return true;  // Not worth a look.
    std::vector<Index> offsets(count);
    for (Index i = 0; i < count; ++i) offsets[i] = axis.offset(i);
    std::sort(offsets.begin(), offsets.end());
    if (std::adjacent_find(offsets.begin(), offsets.end()) != offsets.end()) return true;
  }
  return false;
}

inline void put(const Source& output, Index offset, const Runs& runs, const char* values, Index pitch, bool streaming) {
  const int width = width_of(output.type);
  char* out = output.data + offset * width;
  if (out == values && runs.stride == 1 && runs.rows == 1 && !runs.table) return;
  if (streaming && runs.stride == 1 && runs.is_plain() && runs.count * width >= 256) {
    for (Index r = 0; r < runs.rows; ++r)
      stream(out + r * runs.row_stride * width, values + r * pitch * width, runs.count * width);
  } else {
    movers(width).scatter(out, runs, values, pitch);
  }
}

/// Computes and writes the tiles of one thread.
class Writer {
 public:
  /// The thread's flat positions stop at `end`.
  Writer(const Program& program, Index capacity, Index end)
      : program_(program), machine_(program, capacity), streaming_(should_stream(program)) {
    dense_ = std::all_of(program.outputs, program.outputs + program.output_count,
                         [&](const Source& output) { return output.mapping.is_contiguous(program.shape); });
    for (int o = 0; o < program.output_count && !dense_; ++o)
      walks_[o] = Walk(program.outputs[o].mapping, program.shape);
    // Padding may spill onto elements that this thread writes later, unless they are yet to be read.
    last_spill_ = dense_ && !reads_own_output(program) ? end - kPadding : 0;
  }
  ~Writer() {
    if (streaming_) finish_streams();
  }

  void write(Index begin, Index count, Index ahead) {
    machine_.compute(begin, count, ahead,
                     dense_ ? direct(program_.outputs[0].mapping.offset + begin, begin, count) : nullptr);
    put_all(begin, count);
  }

  void write_row(const Shape& position, Index begin, Index count) {
    const Source& output = program_.outputs[0];
    const Axis& axis = output.mapping.axes[0];
    if (!axis.is_plain() || program_.output_count > 1) {
      machine_.compute_row(position, begin, count, count);
      return put_all(begin, count);
    }
    const Index offset = row_offset(output.mapping, position) + position[0] * axis.stride;
    machine_.compute_row(position, begin, count, count, axis.stride == 1 ? direct(offset, begin, count) : nullptr);
    put(output, offset, {count, axis.stride, 1, 0}, machine_.result(0), 0, streaming_);
  }

 private:
  /// Where the machine may put the values itself.
  void* direct(Index offset, Index begin, Index count) const {
    const bool fits = begin + count <= last_spill_ || (count % kPadding == 0 && program_.instruction_count > 0);
    return fits && !streaming_ ? program_.outputs[0].data + offset * width_of(program_.type()) : nullptr;
  }

  void put_all(Index begin, Index count) {
    for (int o = 0; o < program_.output_count; ++o) {
      const Source& output = program_.outputs[o];
      const char* values = machine_.result(o);
      if (dense_) {
        put(output, output.mapping.offset + begin, {count, 1, 1, 0}, values, 0, streaming_);
        continue;
      }
      walks_[o].for_pieces(begin, count, [&](Index done, Index pitch, Index offset, const Runs& runs) {
        put(output, offset, runs, values + done * width_of(output.type), pitch, streaming_);
      });
    }
  }

  const Program& program_;
  Machine machine_;
  bool streaming_, dense_;
  Index last_spill_;
  Walk walks_[kMaxOutputs];
};

/// Runs body(first, last) on parts of the tiles, or on all of them at once.
template <class Body>
void share_tiles(const Program& program, Index tiles, bool tiles_hold_rows, const Body& body) {
  const bool in_order = tiles > 1 && rows_may_collide(program, tiles_hold_rows);
  parallel_ranges(kLabel, tiles, in_order ? 0 : program.work * program.shape.elements(), body);
}

/// Tiles are runs of whole rows, where rows are short.
void store_flat(const Program& program) {
  const Index total = program.shape.elements();
  const Index row = program.shape[0];
  Index tile = lesser(tile_length(program), total);
  // With whole periods in each tile, a broadcast column is loaded once.
  const Index period = row < total ? row : program.sources[0].mapping.axes[0].period;
  if (period > 0 && period <= tile && tile < total) {
    const Index even = std::lcm(period, Index{kPadding});
    tile = even <= tile ? tile / even * even : tile / period * period;
  }
  share_tiles(program, tile == total ? 1 : ceil_div(total, tile), row <= tile, [&](Index first, Index last) {
    Writer writer(program, tile, lesser(last * tile, total));
    for (Index t = first; t < last; ++t) writer.write(t * tile, lesser(tile, total - t * tile), tile);
  });
}

/// Tiles are parts of one row. They start on the output's cache lines, which streaming stores must fill whole.
void store_rows(const Program& program) {
  const Shape& shape = program.shape;
  const Index row = shape[0];
  const Source& output = program.outputs[0];
  const Index width = width_of(output.type);
  const Index longest = tile_length(program);
  const Index room = row + (2 * row > 3 * longest ? 64 / width - 1 : 0);
  const Index per_row = room == row ? 1 : (room + longest / 2) / longest;
  const Index tile = round_up(ceil_div(room, per_row), kPadding);
  share_tiles(program, per_row * (shape.elements() / row), per_row == 1, [&](Index first, Index last) {
    Writer writer(program, tile, last / per_row * row);
    Index start = first / per_row * row;
    Shape position = shape.position_of(start);
    for (Index t = first, part = first % per_row; t < last; part = 0, start += row) {
      const auto address = [&] {
        return reinterpret_cast<Index>(output.data + row_offset(output.mapping, position) * width);
      };
      const Index shift = per_row > 1 ? address() % 64 / width : 0;
      for (; part < per_row && t < last; ++part, ++t) {
        position[0] = greater<Index>(part * tile - shift, 0);
        const Index count = lesser((part + 1) * tile - shift, row) - position[0];
        if (count > 0) writer.write_row(position, start + position[0], count);
      }
      for (int a = 1; a < kRank && ++position[a] == shape[a]; ++a) position[a] = 0;
    }
  });
}

/// The distance from row to row that all sources share, if it is little more than a row, as inside a grid; else 0.
Index common_pitch(const Program& program) {
  if (program.shape[1] == 1 || program.instruction_count == 0) return 0;
  if (program.output_count > 1 || !program.outputs[0].mapping.is_plain()) return 0;
  const Source *const first = program.sources, *const last = first + program.source_count;
  const Source* dense = std::find_if(first, last, [](const Source& s) { return s.mapping.axes[0].stride == 1; });
  const Index row = program.shape[0], pitch = dense == last ? 0 : dense->mapping.axes[1].stride;
  const auto follows = [&](const Source& s) { return s.kind != Kind::random && s.mapping.continues(0, pitch, 1); };
  const auto is_plain = [](const Source& s) { return s.mapping.is_plain(); };
  const bool is_snug = pitch >= row && pitch <= row + row / 3;
  return is_snug && std::all_of(first, last, follows) && std::all_of(first, last, is_plain) ? pitch : 0;
}

/// Tiles are several rows with the gaps between them, which are read in place as one run. The gaps' values are dropped.
void store_sheets(const Program& program, Index pitch, Index rows) {
  const Shape& shape = program.shape;
  const Source& output = program.outputs[0];
  const Shape grid = shape.with(0, 1).with(1, ceil_div(shape[1], rows));
  const bool streaming = should_stream(program);
  parallel_ranges(kLabel, grid.elements(), program.work * shape.elements(), [&](Index first, Index last) {
    Machine machine(program, rows * pitch);
    for (Index t = first; t < last; ++t) {
      Shape position = grid.position_of(t);
      position[1] *= rows;
      const Index height = lesser(rows, shape[1] - position[1]);
      machine.compute_row(position, 0, (height - 1) * pitch + shape[0], rows * pitch);
      const Runs runs{shape[0], output.mapping.axes[0].stride, height, output.mapping.axes[1].stride};
      put(output, output.mapping.at(position), runs, machine.result(0), pitch, streaming);
    }
    if (streaming) finish_streams();
  });
}

/// Tiles are rectangles, so that both the transposed sources and the others use all of each cache line.
void store_patches(const Program& program, int axis) {
  const Shape& shape = program.shape;
  const Index width = greater(program.widest, 4);
  const Index rows = lesser(kPatchSide / width, shape[axis]);
  const Index longest = greater<Index>(kPatchSide * kPatchRun / program.widest / width / rows / 16 * 16, 16);
  const Index run = shape[0] < 2 * longest ? shape[0] : longest;
  const Shape grid = shape.with(0, ceil_div(shape[0], run)).with(axis, ceil_div(shape[axis], rows));
  const bool streaming = should_stream(program);
  parallel_ranges(kLabel, grid.elements(), 2 * program.work * shape.elements(), [&](Index first, Index last) {
    Machine machine(program, run * rows);
    for (Index t = first; t < last; ++t) {
      Shape position = grid.position_of(t);
      position[0] *= run;
      position[axis] *= rows;
      const Index count = lesser(run, shape[0] - position[0]);
      const Index height = lesser(rows, shape[axis] - position[axis]);
      machine.compute_patch(position, count, axis, height);
      for (int o = 0; o < program.output_count; ++o) {
        const Mapping& mapping = program.outputs[o].mapping;
        const Runs runs{count, mapping.axes[0].stride, height, mapping.axes[axis].stride};
        put(program.outputs[o], mapping.at(position), runs, machine.result(o), count, streaming);
      }
    }
    if (streaming) finish_streams();
  });
}

}  // namespace

void store(const Program& program) {
  if (const int axis = transposed_axis(program)) return store_patches(program, axis);
  if (const Index pitch = common_pitch(program); pitch > 0 && 2 * pitch <= tile_length(program)) {
    return store_sheets(program, pitch, tile_length(program) / pitch);
  }
  // A plain copy gains nothing from reading in place.
  const Index long_row = program.instruction_count > 0 ? kLongRow : 4 * kLongRow;
  program.shape[1] > 1 && program.shape[0] * program.widest >= long_row ? store_rows(program) : store_flat(program);
}

}  // namespace jfire::host
