#include "core/expr/pattern.hpp"

namespace jfire {
namespace {

constexpr Index kNarrow = (Index{1} << 31) - (1 << 20);  // Teams count a little past the end.

Step step_along(const Axis& axis, Index extent) {
  if (extent == 1 || axis.stride == 0) return Step::none;
  if (axis.is_plain()) return axis.stride == 1 ? Step::unit : Step::strided;
  if (axis.period == 0) return Step::listed;
  if (axis.table || axis.step != 1) return Step::any;
  return axis.start + extent <= 2 * axis.period ? Step::shifted : Step::tiled;
}

Access access_to(const Source& source, const Shape& shape) {
  if (source.kind == Kind::constant) return 0;
  if (source.mapping.is_contiguous(shape)) return kDense;
  Access access = 0;
  for (int a = 0; a < kRank; ++a) access |= static_cast<int>(step_along(source.mapping.axes[a], shape[a])) << 3 * a;
  return access;
}

bool is_narrow(const Source& source) {
  if (source.kind == Kind::index) return source.type == s32;
  return source.kind != Kind::load || source.limit - source.data < kNarrow * width_of(source.type);
}

template <class T>
void append(std::string& key, const T& value) {
  key.append(reinterpret_cast<const char*>(&value), sizeof value);
}

}  // namespace

Pattern::Pattern(const Program& program, const void* form, std::size_t bytes) : program(program) {
  narrow = program.shape.elements() < kNarrow;
  key.reserve(256);
  key.append(static_cast<const char*>(form), bytes);
  const auto note = [&](const Source& source, Access& access) {
    narrow = narrow && is_narrow(source);
    access = access_to(source, program.shape);
    append(key, access);
    key += static_cast<char>(source.type);
  };
  key += {static_cast<char>(program.source_count), static_cast<char>(program.output_count)};
  for (int s = 0; s < program.source_count; ++s) {
    note(program.sources[s], sources[s]);
    key += {static_cast<char>(program.sources[s].kind), static_cast<char>(program.sources[s].generator)};
  }
  for (int o = 0; o < program.output_count; ++o) {
    note(program.outputs[o], outputs[o]);
    append(key, program.results[o]);
  }
  append(key, narrow);
  key.append(reinterpret_cast<const char*>(program.instructions), program.instruction_count * sizeof(Instruction));
}

}  // namespace jfire
