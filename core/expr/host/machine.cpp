#include "core/expr/host/machine.hpp"

namespace jfire::host {
namespace {

constexpr Index kLine = 64;

Index env_or(const char* name, Index fallback) {
  const char* v = std::getenv(name);
  return v ? std::atol(v) : fallback;
}
const Index kTileBytes = env_or("T_TILE", 2048);
const Index kPrefetch = env_or("T_PF", 1);

}  // namespace

Index tile_length(const Program& program) { return greater<Index>(kTileBytes / program.widest, 2 * kPadding); }

Machine::Machine(const Program& program, Index capacity)
    : program_(program), storage_(inline_), capacity_(capacity),
      // Random words come in whole groups, which may begin before a tile and end after it.
      pitch_((round_up(capacity, kPadding) + kPadding) * program.widest + kGroupWords * 4 + kLine) {
  if (pitch_ * program.register_count > kInlineBytes) {
    heap_.reset(new char[pitch_ * program.register_count + kLine]);
    storage_ = heap_.get() + floor_mod(-reinterpret_cast<Index>(heap_.get()), kLine);
  }
  for (int i = 0; i < program.instruction_count; ++i) {
    const Instruction& it = program.instructions[i];
    loops_[i] = find_loop(it.op, static_cast<Type>(it.type), static_cast<Type>(it.result));
  }
  for (int s = 0; s < program.source_count; ++s) {
    const Source& source = program.sources[s];
    cached_[s].ready = false;
    if (source.kind == Kind::constant) splat(s, &source.value, width_of(source.type));
  }
}

void Machine::splat(int reg, const void* value, int width) {
  movers(width).gather(storage(reg), 0, value, {kPadding, 0, 1, 0});
  registers_[reg] = {storage(reg), 0};
}

void Machine::fill(int s, char* out, const Piece& piece) const {
  const Source& source = program_.sources[s];
  const int width = width_of(source.type);
  const Movers& move = movers(width);
  const Runs& runs = piece.runs;
  if (source.kind == Kind::load) {
    const char* in = source.data + piece.offset * width;
    piece.table ? move.look_up(out, in, piece.table, piece.step, runs.stride, runs.count)
                : move.gather(out, runs.count, in, runs);
  } else if (piece.table) {
    for (Index i = 0; i < runs.count; ++i) {
      move.enumerate(out + i * width, piece.offset + piece.table[i * piece.step] * runs.stride, {1, 0, 1, 0});
    }
  } else {
    move.enumerate(out, piece.offset, runs);
  }
}

void Machine::draw(int s, Index begin) {
  const Source& source = program_.sources[s];
  const Index words = width_of(source.type) / 4;
  const Index first = (source.mapping.offset + begin) * words;
  const Index skipped = first % kGroupWords;
  generate(storage(s), source.generator, source.value.as<std::uint64_t>(), first / kGroupWords,
           ceil_div(skipped + count_ * words, kGroupWords));
  registers_[s] = {storage(s) + skipped * 4, -1};
}

/// The tile is one evenly spaced run of the source, which may need no copy.
inline void Machine::load_run(int s, Index offset, Index stride, Index ahead) {
  const Source& source = program_.sources[s];
  const int width = width_of(source.type);
  cached_[s].count = 0;
  if (source.kind == Kind::load && stride == 1) {
    const char* in = source.data + offset * width;
    if (ahead != 0) aheads_[ahead_count_++] = {in + ahead * width, Index{count_} * width};
    if (source.limit - in >= Index{count_ + kPadding} * width) {
      registers_[s] = {in, -1};
      return;
    }
  }
  fill(s, storage(s), {offset, {stride == 0 ? kPadding : count_, stride, 1, 0}, nullptr, 0});
  registers_[s] = {storage(s), stride == 0 ? 0 : -1};
}

void Machine::load_pieces(int s, Index begin, Index ahead) {
  Cached& cached = cached_[s];
  if (!cached.ready) {
    cached.walk = Walk(program_.sources[s].mapping, program_.shape);
    cached.period = cached.walk.period();
    cached.count = 0;
    cached.ready = true;
  }
  registers_[s] = {storage(s), -1};
  if (cached.period != 0) {
    if (cached.count >= count_ && cached.phase == begin % cached.period) return;
    cached.phase = begin % cached.period;
    cached.count = count_;
  }
  const int width = width_of(program_.sources[s].type);
  cached.walk.for_pieces(begin, count_, [&](Index done, const Piece& piece) {
    if (piece.runs.count == count_ && !piece.table) return load_run(s, piece.offset, piece.runs.stride, ahead);
    fill(s, storage(s) + done * width, piece);
  });
}

void Machine::load(Index begin, Index count, Index ahead) {
  count_ = static_cast<int>(count);
  ahead_count_ = 0;
  ahead *= kPrefetch;
  const Shape position = program_.shape.position_of(begin);
  const bool in_one_row = position[0] + count <= program_.shape[0];
  for (int s = 0; s < program_.source_count; ++s) {
    const Source& source = program_.sources[s];
    if (source.kind == Kind::constant) continue;
    const Axis& axis = source.mapping.axes[0];
    if (source.kind == Kind::random) {
      draw(s, begin);
    } else if (in_one_row && axis.is_plain()) {
      load_run(s, row_offset(source.mapping, position) + position[0] * axis.stride, axis.stride, ahead);
    } else {
      load_pieces(s, begin, ahead);
    }
  }
}

void Machine::load_patch(const Shape& position, Index count, int axis, Index rows) {
  count_ = static_cast<int>(count * rows);
  ahead_count_ = 0;
  for (int s = 0; s < program_.source_count; ++s) {
    const Source& source = program_.sources[s];
    if (source.kind == Kind::constant) continue;
    const Axis* axes = source.mapping.axes;
    fill(s, storage(s), {source.mapping.at(position), {count, axes[0].stride, rows, axes[axis].stride}, nullptr, 0});
    registers_[s] = {storage(s), -1};
  }
}

/// Asks for a few of the next tile's lines, so that memory works while the instructions do.
inline void Machine::prefetch(int shares_left) {
  for (int k = 0; k < ahead_count_; ++k) {
    Ahead& ahead = aheads_[k];
    const Index bytes = static_cast<unsigned>(ahead.bytes / kLine + shares_left - 1) / shares_left * kLine;
    for (Index at = 0; at < bytes; at += kLine) __builtin_prefetch(ahead.data + at);
    ahead.data += bytes;
    ahead.bytes -= bytes;
  }
}

void Machine::run(void* direct) {
  const int total = program_.instruction_count;
  if (total == 0) prefetch(1);
  for (int i = 0; i < total; ++i) {
    prefetch(total - i);
    const Instruction& it = program_.instructions[i];
    const Operand& a = registers_[it.in[0]];
    const Operand& b = registers_[it.in[1]];
    const Operand& c = registers_[it.in[2]];
    const bool is_direct = direct && i + 1 == total;
    char* out = is_direct ? static_cast<char*>(direct) : storage(it.out);
    const int mask = is_direct ? -1 : a.mask | b.mask | c.mask;
    loops_[i](out, a, b, c, mask == 0 ? kPadding : count_);
    registers_[it.out] = {out, mask};
  }
}

const char* Machine::result(int output) {
  const int reg = program_.results[output];
  if (registers_[reg].mask == 0) {
    const int width = width_of(program_.outputs[output].type);
    Scalar value{};
    memcpy(&value, registers_[reg].data, width);
    const bool is_constant = reg < program_.source_count && program_.sources[reg].kind == Kind::constant;
    // A constant is filled to the brim, once.
    movers(width).gather(storage(reg), 0, &value, {is_constant ? (pitch_ - kLine) / width : count_, 0, 1, 0});
    registers_[reg].mask = -1;
  }
  return registers_[reg].data;
}

void Machine::copy(Index begin, Index count, void* first, void* second) {
  const int last = program_.instruction_count - 1;
  const bool direct = last >= 0 && program_.results[0] == program_.instructions[last].out;
  for (Index done = 0; done < count; done += capacity_) {
    const Index part = lesser(capacity_, count - done);
    load(begin + done, part, part);
    for (int o = 0; o < program_.output_count; ++o) {
      const int width = width_of(program_.outputs[o].type);
      char* out = static_cast<char*>(o == 0 ? first : second) + done * width;
      if (o == 0) run(direct ? out : nullptr);
      if (const char* values = result(o); values != out) memcpy(out, values, part * width);
    }
  }
}

}  // namespace jfire::host
