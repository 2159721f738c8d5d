#include "core/expr/host/machine.hpp"

#include "core/runtime.hpp"
#include "core/simd.hpp"

namespace jfire::host {
namespace {

constexpr Index kLine = 64;

constexpr Index kTileBytes = kLongestTile;

/// Whether another source reads the same buffer further on, and so has already brought this one's lines in.
bool trails(const Program& program, const Source& source) {
  const Index reach = cache_bytes() / 8 / width_of(source.type);
  for (int s = 0; s < program.source_count; ++s) {
    const Index lead = program.sources[s].mapping.offset - source.mapping.offset;
    if (program.sources[s].data == source.data && lead > 0 && lead < reach) return true;
  }
  return false;
}

/// Whether a source is read from beyond the caches.
bool is_far(const Program& program, const Source& source) {
  return source.limit - source.data > cache_bytes() / 4 && !trails(program, source);
}

/// Whether the program waits for memory rather than for its instructions. Then short tiles, prefetched further ahead,
/// keep the memory busier.
bool waits_for_memory(const Program& program) {
  if (program.instruction_count == 0 || program.shape.elements() * program.widest < cache_bytes() / 2) return false;
  int streams = 0;
  for (int s = 0; s < program.source_count; ++s) streams += is_far(program, program.sources[s]);
  return program.instruction_count <= streams;
}

Loop pair_at(const Program& program, int i) {
  if (i + 1 == program.instruction_count || !program.instructions[i].feeds_next_alone) return nullptr;
  const Instruction& first = program.instructions[i];
  const Instruction& second = program.instructions[i + 1];
  if (first.type != second.type || second.in[0] == second.in[1]) return nullptr;
  return find_pair(first.op, second.op, second.in[1] == first.out, static_cast<Type>(first.type));
}

}  // namespace

Index tile_length(const Program& program) {
  const int temporaries = program.register_count - program.source_count;
  return greater<Index>((temporaries > 6 || waits_for_memory(program) ? kTileBytes / 2 : kTileBytes) / program.widest,
                        2 * kPadding);
}

Machine::Machine(const Program& program, Index capacity)
    : program_(program),
      storage_(inline_),
      capacity_(capacity),
      // Random words come in whole groups, which may begin before a tile and end after it.
      pitch_((round_up(capacity, kPadding) + kPadding) * program.widest + kGroupWords * 4 + kLine),
      lead_(waits_for_memory(program) ? kTileBytes / 2 : 0),
      share_(program.instruction_count > 1 ? 65536 / program.instruction_count + 1 : 65536) {
  if (pitch_ * program.register_count > kInlineBytes) {
    heap_.reset(new char[pitch_ * program.register_count + kLine]);
    storage_ = heap_.get() + bytes_to_boundary(heap_.get(), kLine);
  }
  for (int i = 0; i < program.instruction_count; ++i) {
    const Instruction& it = program.instructions[i];
    loops_[i] = find_loop(it.op, static_cast<Type>(it.type), static_cast<Type>(it.result));
    pairs_[i] = pair_at(program, i);
  }
  for (int s = 0; s < program.source_count; ++s) {
    const Source& source = program.sources[s];
    const int width = width_of(source.type);
    if (source.kind == Kind::constant) {
      movers(width).gather(storage(s), 0, &source.value, {kPadding, 0, 1, 0});
      registers_[s] = {storage(s), 0};
      continue;
    }
    Input& input = inputs_[input_count_++];
    input.source = &source;
    input.reg = s;
    input.width = width;
    input.is_plain = source.kind != Kind::random && source.mapping.is_plain();
    input.last_in_place =
        source.kind == Kind::load ? ((source.limit - source.data) >> __builtin_ctz(width)) - kPadding : INT64_MIN;
    input.prefetches = is_far(program, source);
    input.has_walk = false;
  }
}

inline void Machine::fill(const Input& input, char* out, Index pitch, Index offset, const Runs& runs) const {
  const Movers& move = movers(input.width);
  if (input.source->kind == Kind::load) return move.gather(out, pitch, input.source->data + offset * input.width, runs);
  move.enumerate(out, pitch, offset, runs);
}

void Machine::draw(const Input& input, Index begin) {
  const Source& source = *input.source;
  const Index words = input.width / 4;
  const Index first = (source.mapping.offset + begin) * words;
  const Index skipped = first % kGroupWords;
  generate(storage(input.reg), source.generator, source.value.as<std::uint64_t>(), first / kGroupWords,
           ceil_div(skipped + count_ * words, kGroupWords));
  registers_[input.reg] = {storage(input.reg) + skipped * 4, -1};
}

inline char* Machine::room_for(const Input& input, void* direct) const {
  const bool is_result = direct && program_.instruction_count == 0 && program_.results[0] == input.reg;
  return is_result ? static_cast<char*>(direct) : storage(input.reg);
}

/// The tile is one evenly spaced run of the source, which may need no copy.
[[gnu::always_inline]] inline void Machine::load_run(Input& input, Index offset, Index stride, Index ahead,
                                                     void* direct) {
  input.held = 0;
  const char* in = input.source->data + (input.source->data ? offset * input.width : 0);
  if (input.prefetches && ahead != 0 && stride > 0 && stride * input.width <= kLine) {
    aheads_[ahead_count_++] = {in + ahead * stride * input.width + (ahead == count_ ? lead_ : 0),
                               count_ * stride * input.width};
  }
  if (stride == 1 && offset + count_ <= input.last_in_place) {
    registers_[input.reg] = {in, -1};
    return;
  }
  char* out = stride == 0 ? storage(input.reg) : room_for(input, direct);
  fill(input, out, 0, offset, {stride == 0 ? kPadding : count_, stride, 1, 0});
  registers_[input.reg] = {out, stride == 0 ? 0 : -1};
}

void Machine::load_pieces(Input& input, Index begin, Index ahead, void* direct) {
  if (input.source->kind == Kind::random) return draw(input, begin);
  if (!std::exchange(input.has_walk, true)) {
    input.walk = Walk(input.source->mapping, program_.shape);
    input.period = input.walk.period();
    input.held = 0;
  }
  const bool repeats = input.period != 0 && input.period <= capacity_;
  char* out = repeats ? storage(input.reg) : room_for(input, direct);
  registers_[input.reg] = {out, -1};
  if (repeats) {
    if (input.held >= count_ && input.phase == begin % input.period) return;
    input.phase = begin % input.period;
    input.held = count_;
  }
  input.walk.for_pieces(begin, count_, [&](Index done, Index pitch, Index offset, const Runs& runs) {
    if (runs.count == count_ && !runs.table) return load_run(input, offset, runs.stride, ahead, direct);
    fill(input, out + done * input.width, pitch, offset, runs);
  });
}

inline void Machine::start(Index count) {
  count_ = count;
  ahead_count_ = 0;
}

void Machine::compute_row(const Shape& position, Index begin, Index count, Index ahead, void* direct) {
  start(count);
  for (Input* input = inputs_; input != inputs_ + input_count_; ++input) {
    const Mapping& mapping = input->source->mapping;
    if (input->is_plain) {
      Index offset = mapping.offset;
      for (int a = 0; a < kRank; ++a) offset += position[a] * mapping.axes[a].stride;
      load_run(*input, offset, mapping.axes[0].stride, ahead, direct);
    } else {
      load_pieces(*input, begin, ahead, direct);
    }
  }
  run(direct);
}

void Machine::compute(Index begin, Index count, Index ahead, void* direct) {
  const Shape position = program_.shape.position_of(begin);
  if (position[0] + count <= program_.shape[0]) return compute_row(position, begin, count, ahead, direct);
  start(count);
  for (int k = 0; k < input_count_; ++k) load_pieces(inputs_[k], begin, ahead, direct);
  run(direct);
}

void Machine::compute_patch(const Shape& position, Index count, int axis, Index rows) {
  start(count * rows);
  for (Input* input = inputs_; input != inputs_ + input_count_; ++input) {
    const Mapping& mapping = input->source->mapping;
    fill(*input, storage(input->reg), count, mapping.at(position),
         {count, mapping.axes[0].stride, rows, mapping.axes[axis].stride});
    registers_[input->reg] = {storage(input->reg), -1};
  }
  run(nullptr);
}

void Machine::run(void* direct) {
  // Between instructions, ask for a share of the next tile's lines, so that memory works while they do.
  const auto fetch_share = [&](Index share) {
    for (int k = 0; k < ahead_count_; ++k) {
      const char* data = aheads_[k].data;
      const Index bytes = aheads_[k].bytes;
      const Index end = bytes * (share + 1) * share_ >> 16;
      for (Index at = (bytes * share * share_ >> 16) & -kLine; at < end; at += kLine) prefetch(data + at);
    }
  };
  const int total = program_.instruction_count;
  if (total == 0) fetch_share(0);
  for (int i = 0; i < total; ++i) {
    fetch_share(i);
    const Instruction* it = &program_.instructions[i];
    const Operand& a = registers_[it->in[0]];
    const Operand& b = registers_[it->in[1]];
    const Operand* c = &registers_[it->in[2]];
    Loop loop = loops_[i];
    // A pair may write over its own operand, unless that is one block which it reads again and again.
    if (pairs_[i] && (a.mask != 0 || it->in[0] != it[1].out) && (b.mask != 0 || it->in[1] != it[1].out) &&
        (a.mask | b.mask) != 0) {
      loop = pairs_[i];
      c = &registers_[it[1].in[it[1].in[0] == it->out ? 1 : 0]];
      ++it;
      fetch_share(++i);
    }
    const int mask = a.mask | b.mask | c->mask;
    const bool is_direct = direct && i + 1 == total && it->out == program_.results[0] && mask != 0;
    char* out = is_direct ? static_cast<char*>(direct) : storage(it->out);
    loop(out, a, b, *c, mask == 0 ? kPadding : static_cast<int>(count_));
    registers_[it->out] = {out, mask};
  }
}

void Machine::spread(int output) {
  const int reg = program_.results[output];
  const int width = width_of(program_.outputs[output].type);
  const auto value = *reinterpret_cast<const Scalar*>(storage(reg));
  // A constant stays, so it fills its register to the brim.
  const bool is_constant = reg < program_.source_count && program_.sources[reg].kind == Kind::constant;
  movers(width).gather(storage(reg), 0, &value, {is_constant ? capacity_ : count_, 0, 1, 0});
  registers_[reg].mask = -1;
}

void Machine::copy(Index begin, Index count, void* first, void* second, Index next) {
  for (Index done = 0; done < count; done += capacity_) {
    const Index part = lesser(capacity_, count - done);
    for (int o = 0; o < program_.output_count; ++o) {
      const int width = width_of(program_.outputs[o].type);
      char* out = static_cast<char*>(o == 0 ? first : second) + done * width;
      if (o == 0) compute(begin + done, part, next != 0 ? next : part, out);
      if (const char* values = result(o); values != out) memcpy(out, values, part * width);
    }
  }
}

}  // namespace jfire::host
