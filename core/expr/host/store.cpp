// Cuts a program's elements into tiles, and writes their values to the outputs.
#include <numeric>

#include "core/expr/host/kernels.hpp"
#include "core/expr/host/machine.hpp"
#include "core/runtime.hpp"

namespace jfire::host {
namespace {

Index env_or(const char* name, Index fallback) {
  const char* v = std::getenv(name);
  return v ? std::atol(v) : fallback;
}
const Index kStream = env_or("T_STREAM", 1);
const Index kPatchRun = env_or("T_PRUN", 256);
const Index kPatchRows = env_or("T_PROWS", 256);
const Index kLongRow = env_or("T_ROW", 96);  // From this length on, a tile ends with its row and is read in place.
constexpr const char* kLabel = "jfire::fused";

/// The bytes that a program moves between the processor and memory.
Index traffic(const Program& program) {
  Index bytes = 0;
  for (int o = 0; o < program.output_count; ++o) bytes += width_of(program.outputs[o].type);
  return bytes * program.shape.elements();
}

bool reads_own_output(const Program& program) {
  for (int s = 0; s < program.source_count; ++s) {
    if (program.sources[s].data == program.outputs[0].data) return true;
  }
  return false;
}

bool should_stream(const Program& program) {
  return kStream && traffic(program) > cache_bytes() / 2 / kStream && !reads_own_output(program);
}

void put(const Source& output, const Piece& piece, const char* values, bool streaming) {
  const int width = width_of(output.type);
  char* out = output.data + piece.offset * width;
  const Runs& runs = piece.runs;
  const Index bytes = runs.count * width;
  if (piece.table) {
    movers(width).place(out, values, piece.table, piece.step, runs.stride, runs.count);
  } else if (streaming && runs.stride == 1 && bytes >= 256) {
    for (Index r = 0; r < runs.rows; ++r) stream(out + r * runs.row_stride * width, values + r * bytes, bytes);
  } else if (out != values) {
    movers(width).scatter(out, runs, values);
  }
}

/// Computes and writes ranges of flat positions.
class Writer {
 public:
  Writer(const Program& program, Index capacity, bool streaming)
      : program_(program), machine_(program, capacity), streaming_(streaming) {
    for (int o = 0; o < program.output_count; ++o) walks_[o] = Walk(program.outputs[o].mapping, program.shape);
    const int last = program.instruction_count - 1;
    direct_ = !streaming && last >= 0 && program.output_count == 1 && program.results[0] == program.instructions[last].out;
  }
  ~Writer() {
    if (streaming_) finish_streams();
  }

  void write(Index begin, Index count, Index ahead) {
    machine_.load(begin, count, ahead);
    bool ran = false;
    for (int o = 0; o < program_.output_count; ++o) {
      const Source& output = program_.outputs[o];
      const int width = width_of(output.type);
      walks_[o].for_pieces(begin, count, [&](Index done, const Piece& piece) {
        if (!std::exchange(ran, true)) {
          const bool whole = piece.runs.count == count && piece.runs.stride == 1 && !piece.table;
          machine_.run(direct_ && whole && count % kPadding == 0 ? output.data + piece.offset * width : nullptr);
        }
        put(output, piece, machine_.result(o) + done * width, streaming_);
      });
    }
  }

 private:
  const Program& program_;
  Machine machine_;
  bool streaming_, direct_;
  Walk walks_[kMaxOutputs];
};

/// Tiles are runs of whole rows, where rows are short.
void store_flat(const Program& program, Index work, Index units) {
  const Index total = program.shape.elements();
  const Index row = program.shape[0];
  Index tile = lesser(tile_length(program), total);
  // With whole rows in each tile, a broadcast column is loaded once.
  const Index period = row < total ? row : program.sources[0].mapping.axes[0].period;
  if (period > 0 && period <= tile) {
    const Index even = std::lcm(period, Index{kPadding});
    tile = even <= 2 * tile ? round_up(tile - even + 1 > 0 ? tile - even + 1 : 1, even) : tile / period * period;
  }
  const Index tiles = ceil_div(total, tile);
  const bool streaming = should_stream(program);
  const Index group = units > 1 ? 1 : tiles;
  parallel_ranges(kLabel, tiles / group, work, [&](Index first, Index last) {
    Writer writer(program, tile, streaming);
    for (Index t = first * group; t < last * group; ++t) {
      writer.write(t * tile, lesser(tile, total - t * tile), t + 1 < tiles ? tile : 0);
    }
  });
}

/// Tiles are parts of one row. They start on the output's cache lines, which streaming stores must fill whole.
void store_rows(const Program& program, Index work, Index units) {
  const Index row = program.shape[0];
  const Source& output = program.outputs[0];
  const Index width = width_of(output.type);
  const bool streaming = should_stream(program);
  const Index longest = tile_length(program);
  const Index room = row + (row > longest ? 64 / width - 1 : 0);
  const Index per_row = greater<Index>((room + longest / 2) / longest, 1);
  const Index tile = round_up(ceil_div(room, per_row), kPadding);
  const Index tiles = per_row * (program.shape.elements() / row);
  const Index group = units > 1 ? 1 : tiles;
  parallel_ranges(kLabel, tiles / group, work, [&](Index first, Index last) {
    Writer writer(program, tile, streaming);
    for (Index t = first * group, stop = last * group; t < stop;) {
      const Index start = t / per_row * row;
      const char* address = output.data + output.mapping.at(program.shape.position_of(start)) * width;
      const Index shift = room > row ? reinterpret_cast<Index>(address) % 64 / width : 0;
      for (Index part = t % per_row; part < per_row && t < stop; ++part, ++t) {
        const Index begin = greater<Index>(part * tile - shift, 0);
        const Index count = lesser((part + 1) * tile - shift, row) - begin;
        if (count > 0) writer.write(start + begin, count, tiles > 1 ? count : 0);
      }
    }
  });
}

/// The axis along which some source is contiguous although it is not along axis 0; 0 if there is none.
int transposed_axis(const Program& program) {
  if (program.shape[0] < 32 || program.shape[1] == 1 || !program.outputs[0].mapping.is_plain()) return 0;
  int found = 0;
  for (int s = 0; s < program.source_count; ++s) {
    const Source& source = program.sources[s];
    if (source.kind == Kind::random || !source.mapping.is_plain()) return 0;
    const Axis* axes = source.mapping.axes;
    for (int a = 1; a < kRank && source.kind == Kind::load; ++a) {
      if (axes[a].stride != 0 && std::abs(axes[a].stride) < std::abs(axes[0].stride) &&
          (found == 0 || std::abs(axes[a].stride) == 1)) {
        found = a;
      }
    }
  }
  return found;
}

/// Tiles are rectangles, so that both the transposed sources and the others use all of each cache line.
void store_patches(const Program& program, Index work, int axis) {
  const Shape& shape = program.shape;
  const Index area = kPatchRun * kPatchRows / program.widest / greater(program.widest, 4);
  const Index rows = lesser(kPatchRows / greater(program.widest, 4), shape[axis]);
  const Index run = lesser(greater<Index>(area / rows / 16 * 16, 16), shape[0]);
  const Shape grid = shape.with(0, ceil_div(shape[0], run)).with(axis, ceil_div(shape[axis], rows));
  const bool streaming = should_stream(program);
  parallel_ranges(kLabel, grid.elements(), 2 * work, [&](Index first, Index last) {
    Machine machine(program, run * rows);
    for (Index t = first; t < last; ++t) {
      Shape position = grid.position_of(t);
      position[0] *= run;
      position[axis] *= rows;
      const Index count = lesser(run, shape[0] - position[0]);
      const Index height = lesser(rows, shape[axis] - position[axis]);
      machine.load_patch(position, count, axis, height);
      machine.run();
      for (int o = 0; o < program.output_count; ++o) {
        const Mapping& mapping = program.outputs[o].mapping;
        const Runs runs{count, mapping.axes[0].stride, height, mapping.axes[axis].stride};
        put(program.outputs[o], {mapping.at(position), runs, nullptr, 0}, machine.result(o), streaming);
      }
    }
    if (streaming) finish_streams();
  });
}

}  // namespace

void store(const Program& program) {
  const Index work = program.work * program.shape.elements();
  // A table may name an element twice, and then the order of the writes matters.
  const Index units = program.outputs[0].mapping.is_plain() ? 2 : 1;
  if (const int axis = transposed_axis(program)) return store_patches(program, work, axis);
  if (program.shape[1] > 1 && program.shape[0] >= kLongRow) return store_rows(program, work, units);
  store_flat(program, work, units);
}

}  // namespace jfire::host
