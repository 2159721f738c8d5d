#include "core/expr/compile.hpp"

#include <algorithm>

namespace jfire {
namespace {

void point_at(Source& source, const Buffer* buffer) {
  source.data = buffer ? buffer->data : nullptr;
  source.limit = buffer ? buffer->data + buffer->bytes + buffer->slack : nullptr;
}

bool same_source(const Source& a, const Source& b, const Shape& shape) {
  return a.kind == b.kind && a.type == b.type && a.data == b.data && a.generator == b.generator &&
         a.value.bits.low == b.value.bits.low && a.value.bits.high == b.value.bits.high &&
         a.mapping.same_as(b.mapping, shape);
}

/// The register of a leaf, which equal leaves share.
int add_source(Program& program, const Node& leaf) {
  Source& source = program.sources[program.source_count];
  source.kind = leaf.kind;
  source.type = leaf.type;
  source.generator = leaf.is_load() ? Generator{} : leaf.generator;
  source.value = leaf.is_load() ? Scalar{} : leaf.value;
  point_at(source, leaf.is_load() ? leaf.buffer.get() : nullptr);
  source.mapping.offset = leaf.layout.offset;
  for (int a = 0; a < kRank; ++a) source.mapping.axes[a] = leaf.shape[a] == 1 ? Axis::strided(0) : leaf.layout.axes[a];
  for (int s = 0; s < program.source_count; ++s) {
    if (same_source(program.sources[s], source, program.shape)) return s;
  }
  program.work += leaf.is_load() ? width_of(leaf.type) * (leaf.layout.is_plain() ? 1 : 3) : leaf.cost;
  return program.source_count++;
}

bool keeps_bits(const Node& node) {
  return node.op == Op::cast && is_integer(node.type) && !is_floating(node.code) &&
         width_of(node.type) == width_of(node.code);
}

/// The value of an operation, which equal operations share. Values are numbered after the sources.
int add_instruction(Program& program, const Node& node, const std::uint8_t* values) {
  const std::uint8_t first = values[node.operands[0]->place];
  if (keeps_bits(node)) return first;
  Instruction& added = program.instructions[program.instruction_count];
  added = {node.op, static_cast<std::uint8_t>(node.code), static_cast<std::uint8_t>(node.type), 0, {}, false};
  for (int k = 0; k < 3; ++k) added.in[k] = node.operands[k] ? values[node.operands[k]->place] : first;
  for (int i = 0; i < program.instruction_count; ++i) {
    if (memcmp(&program.instructions[i], &added, sizeof added) == 0) return program.source_count + i;
  }
  program.work += info(node.op).cost * width_of(node.code) / 4;
  return program.source_count + program.instruction_count++;
}

/// Replaces the numbers of values with registers. A register is free again after the last use of its value.
void allocate_registers(Program& program) {
  const int first = program.source_count;
  const int count = program.instruction_count;
  std::uint8_t last_use[kMaxNodes];
  for (int i = 0; i < count; ++i) {
    for (const std::uint8_t value : program.instructions[i].in) last_use[value] = i;
  }
  for (int o = 0; o < program.output_count; ++o) last_use[program.results[o]] = count;

  const auto register_of = [&](std::uint8_t value) {
    return value < first ? value : program.instructions[value - first].out;
  };
  std::uint8_t unused[kMaxNodes];
  int unused_count = 0;
  program.register_count = first;
  for (int i = 0; i < count; ++i) {
    Instruction& instruction = program.instructions[i];
    instruction.feeds_next_alone = last_use[first + i] == i + 1 && i + 1 < count;
    instruction.out = unused_count > 0 ? unused[--unused_count] : program.register_count++;
    for (std::uint8_t& value : instruction.in) {
      if (value >= first && last_use[value] == i) {
        last_use[value] = count;
        unused[unused_count++] = register_of(value);
      }
      value = register_of(value);
    }
  }
  for (int o = 0; o < program.output_count; ++o) program.results[o] = register_of(program.results[o]);
}

/// Orders the axes as they lie in the memory of a lone output, which the caller may have laid out by rows.
void follow_output(Program& program) {
  const Source& output = program.outputs[0];
  const auto is_random = [](const Source& source) { return source.kind == Kind::random; };
  if (program.output_count > 1 || !output.data || !output.mapping.is_plain()) return;
  const auto pitch = [&](int a) { return std::abs(output.mapping.axes[a].stride); };
  for (int a = 0; a < kRank; ++a) {
    for (int b = a + 1; b < kRank; ++b) {
      if (program.shape[a] == 1 || program.shape[b] == 1 || pitch(a) <= pitch(b)) continue;
      if (std::any_of(program.sources, program.sources + program.source_count, is_random)) return;
      const auto swap = [&](Source& source) { std::swap(source.mapping.axes[a], source.mapping.axes[b]); };
      std::for_each(program.sources, program.sources + program.source_count, swap);
      swap(program.outputs[0]);
      std::swap(program.shape[a], program.shape[b]);
    }
  }
}

/// Drops axes of extent 1, and merges neighbours that every mapping steps through evenly.
void collapse(Program& program) {
  Shape& shape = program.shape;
  if (shape[1] == 1 && shape[2] == 1 && shape[3] == 1) return;
  follow_output(program);
  Mapping* mappings[kMaxSources + kMaxOutputs];
  Mapping** end = mappings;
  for (int s = 0; s < program.source_count; ++s) *end++ = &program.sources[s].mapping;
  for (int o = 0; o < program.output_count; ++o) *end++ = &program.outputs[o].mapping;

  int rank = 0;
  for (int a = 0; a < kRank; ++a) {
    const Index extent = std::exchange(shape[a], 1);
    if (extent == 1) continue;
    if (rank > 0 &&
        std::all_of(mappings, end, [&](const Mapping* m) { return m->continues(rank - 1, shape[rank - 1], a); })) {
      shape[rank - 1] *= extent;
    } else {
      std::for_each(mappings, end, [&](Mapping* m) { m->axes[rank] = m->axes[a]; });
      shape[rank++] = extent;
    }
  }
  std::for_each(mappings, end, [&](Mapping* m) { std::fill(m->axes + rank, m->axes + kRank, Axis::strided(0)); });
}

}  // namespace

void compile(Program& program, const Graph& graph, const Shape& shape, const Output* outputs, int count) {
  program.shape = shape;
  program.source_count = program.instruction_count = program.work = 0;
  program.widest = 1;
  std::uint8_t values[kMaxNodes];
  for (const Node* node : graph) {
    program.widest = greater(program.widest, width_of(node->type));
    if (node->kind != Kind::operation) values[node->place] = add_source(program, *node);
  }
  for (const Node* node : graph) {
    if (node->kind == Kind::operation) values[node->place] = add_instruction(program, *node, values);
  }

  program.output_count = count;
  for (int o = 0; o < count; ++o) {
    Source& output = program.outputs[o];
    output.kind = Kind::load;
    output.type = outputs[o].value->type;
    point_at(output, outputs[o].buffer);
    output.mapping = *outputs[o].mapping;
    program.results[o] = values[outputs[o].value->place];
    program.work += width_of(output.type);
  }
  allocate_registers(program);
  collapse(program);
}

int transposed_axis(const Program& program) {
  if (program.shape[0] < 32 || program.shape[1] == 1 || !program.outputs[0].mapping.is_plain()) return 0;
  int found = 0;
  for (int s = 0; s < program.source_count; ++s) {
    const Source& source = program.sources[s];
    if (source.kind == Kind::random || !source.mapping.is_plain()) return 0;
    const Axis* axes = source.mapping.axes;
    for (int a = 1; a < kRank && source.kind == Kind::load; ++a) {
      const Index stride = std::abs(axes[a].stride);
      if (stride != 0 && stride < std::abs(axes[0].stride) && (found == 0 || stride == 1)) found = a;
    }
  }
  return found;
}

}  // namespace jfire
