#include "core/expr/cuda/source.hpp"

#include <algorithm>

namespace jfire::cuda {
namespace {

using portable::Kernel;

const char* name_of(Kernel kernel) {
  constexpr const char* names[] = {"store", "patches", "reduce", "scan", "compress", "tally"};
  return names[static_cast<int>(kernel)];
}

}  // namespace

bool can_compile(const Program& program) {
  return std::none_of(program.instructions, program.instructions + program.instruction_count,
                      [](const Instruction& it) {
                        return is_complex(static_cast<Type>(it.type)) && info(it.op).cost >= info(Op::sqrt).cost;
                      });
}

std::string source_of(const Pattern& pattern, const portable::Form& form) {
  const Program& program = pattern.program;
  const bool stores = form.kernel == Kernel::store || form.kernel == Kernel::patches;
  const int outputs = greater(program.output_count, 2);
  const auto output = [&](int o) { return o % program.output_count; };
  const int batch = form.kernel == Kernel::store ? form.each : program.instruction_count <= 64 ? portable::kEach : 1;

  Text text;
  text.line("#include \"core/expr/cuda/compiled.hpp\"\nusing namespace jfire;\nusing namespace jfire::cuda;");
  text.line("struct Generated {\n  using Size = ", pattern.narrow ? "std::int32_t;" : "Index;");
  text.line("  static constexpr int kBatch = ", batch,
            ", kFold = ", code_type(form.op, static_cast<Type>(form.accumulator)), ";");
  text.line("  static constexpr Form form() { return {portable::Kernel(", form.kernel, "), ", form.rank, ", ",
            form.each, ", ", form.run, ", ", form.along, ", ", form.adjacent, ", ", form.single, ", ", form.segmented,
            ", Op(", form.op, "), ", form.accumulator, ", ", form.result, "}; }");
  for (int s = 0; s < program.source_count; ++s) text.line("  const Source& s", s, ";");
  for (int o = 0; o < program.output_count; ++o) text.line("  const Source& o", o, ";");
  text.line("  struct Values {");
  for (int o = 0; o < outputs; ++o) text.line("    CppType<Type(", program.outputs[output(o)].type, ")> v", o, ";");
  text.line("  };\n  Values at(const Place<Size>& place) const {");
  int values[kMaxNodes];  // The latest that each register holds.
  for (int s = 0; s < program.source_count; ++s) {
    const Source& source = program.sources[s];
    text.line("    const auto r", values[s] = s, " = fetch<Kind(", source.kind, "), ", source.type, ", Generator(",
              source.generator, "), ", pattern.sources[s], ">(s", s, ", place);");
  }
  for (int i = 0; i < program.instruction_count; ++i) {
    const Instruction& it = program.instructions[i];
    text.line("    const auto r", program.source_count + i, " = step<Op::", info(it.op).name, ", ", it.type, ", ",
              it.result, ">(r", values[it.in[0]], ", r", values[it.in[1]], ", r", values[it.in[2]], ");");
    values[it.out] = program.source_count + i;
  }
  text.line("    return {");
  for (int o = 0; o < outputs; ++o) {
    text.line("      as<", program.outputs[output(o)].type, ">(r", values[program.results[output(o)]], "),");
  }
  text.line("    };\n  }\n  void put(const Place<Size>& place, const Values& values) const {");
  for (int o = 0; stores && o < program.output_count; ++o) {
    text.line("    if (!is_overwritten<", pattern.outputs[o], ">(o", o, ", place)) element<", program.outputs[o].type,
              ", ", pattern.outputs[o], ">(o", o, ", place) = {values.v", o, "};");
  }
  text.line(
      "  }\n};\nextern \"C\" __global__ __launch_bounds__(portable::kTeam) void run(const __grid_constant__ Job job");
  for (int s = 0; s < program.source_count; ++s) text.line("    , const __grid_constant__ Source s", s);
  for (int o = 0; o < program.output_count; ++o) text.line("    , const __grid_constant__ Source o", o);
  text.line(") {\n  const Compiled<Generated> code{{");
  for (int s = 0; s < program.source_count; ++s) text.line("    s", s, ",");
  for (int o = 0; o < program.output_count; ++o) text.line("    o", o, ",");
  text.line("  }};\n  __shared__ __align__(16) char shared[code.kSharedBytes];");
  text.line("  portable::", name_of(form.kernel), "(code, job, Team{blockIdx.x, shared});\n}");
  return text.str();
}

}  // namespace jfire::cuda
