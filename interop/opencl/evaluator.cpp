#include "interop/opencl/evaluator.hpp"

#include <algorithm>

#include "core/expr/evaluate.hpp"
#include "core/expr/portable/launch.hpp"
#include "core/runtime.hpp"
#include "interop/opencl/kernels.hpp"
#include "interop/opencl/operations.hpp"

namespace jfire::opencl {
namespace {

constexpr int kUsesToCompile = 100;  // By then the trips to the host have cost a few percent of a compilation.
constexpr Index kMostBytesToMap = 8 << 20;

template <class P, class Body>
void each_source(P& program, const Body& body) {
  std::for_each(program.sources, program.sources + program.source_count, body);
  std::for_each(program.outputs, program.outputs + program.output_count, body);
}

/// Whether the host can stand in for a kernel: it reaches the buffers quickly, and gives the same bits.
bool suits_host(const Program& program, const Arguments& arguments) {
  Index bytes = 0;
  for (const void* address : arguments.buffers) bytes += address ? locate(address).size : 0;
  return program.shape.elements() < kElementsToCompile && bytes <= kMostBytesToMap && active_device().follows_ieee() &&
         std::all_of(program.instructions, program.instructions + program.instruction_count,
                     [](const Instruction& it) { return is_exact(it.op, Type(it.type)); });
}

bool is_due(Entry& entry) {
  return entry.kernel || ++entry.uses >= kUsesToCompile || kernel_setting() == Kernels::compiled;
}

void store_on_host(Program program) {
  HostAccess access;
  each_source(program, [&](Source& source) {
    for (Axis& axis : source.mapping.axes) {
      if (axis.table) axis.table = reinterpret_cast<const Index*>(access.map(axis.table));
    }
    if (!source.data) return;
    source.limit = access.map(source.data) + (source.limit - source.data);
    source.data = access.map(source.data);
  });
  access.wait();
  const Visit visit(host_backend());
  host_evaluator().store(program);
}

/// Threads write in any order, so the table that they get has only the last of the positions that repeat.
BufferRef last_occurrences(Axis axis, Index count) {
  HostAccess access;
  axis.table = reinterpret_cast<const Index*>(access.map(axis.table));
  access.wait();
  const BufferRef table = [&] {
    const Visit visit(host_backend());
    return portable::last_occurrences(axis, count);
  }();
  return upload(table->data, s64, column(count))->buffer;
}

std::uint8_t rank_of(const Program& program) { return program.shape.rank(); }

void store(const Program& program) {
  const Form form{rank_of(program), false, {}, 0, 0};
  const Job job{program.shape, 0, nullptr};
  const Pattern pattern(program, form);
  const Arguments arguments(pattern, form, job);
  Entry& entry = entry_of(pattern);
  if (!arguments.buffers_fit() || (!is_due(entry) && suits_host(program, arguments))) return store_on_host(program);
  if (program.outputs[0].mapping.is_plain()) return launch(entry, pattern, form, job, arguments);

  Program once = program;
  BufferRef tables[kRank];
  for (int a = 0; a < kRank; ++a) {
    Axis& axis = once.outputs[0].mapping.axes[a];
    if (!axis.table) continue;
    tables[a] = last_occurrences(axis, once.shape[a]);
    axis = {axis.stride, 0, 1, 0, tables[a]->as<Index>()};
  }
  const Pattern same(once, form);
  launch(entry_of(same), same, form, job, {same, form, job});
}

/// The program's values in memory.
Array stored(Program program) {
  Array values = allocate(program.type(), program.shape);
  program.outputs[0].data = values->data();
  program.outputs[0].limit = values->data() + values->bytes();
  store(program);
  return values;
}

bool is_one_load(const Program& program) {
  return program.instruction_count == 0 && program.sources[0].kind == Kind::load && program.shape.rank() == 1 &&
         program.sources[0].type == program.type() && program.sources[0].mapping.is_contiguous(program.shape);
}

// The order of a sum is that of its kernel. So a program that is not worth a kernel of its own is stored first.
void reduce(const Program& program, const Reduction& reduction) {
  const auto [inner, length, outer] = reduction.lanes;
  const Form form{rank_of(program), true, reduction.op, std::uint8_t(reduction.accumulator),
                  std::uint8_t(reduction.result)};
  const Job job{{{inner * reduction.parts, outer, 1, 1}}, inner * length, reduction.out};
  const Pattern pattern(program, form);
  const Arguments arguments(pattern, form, job);
  Entry& entry = entry_of(pattern);
  const bool waits = !is_one_load(program) && !is_due(entry) && suits_host(program, arguments);
  if (waits || !arguments.buffers_fit()) return reduce(Plan(stored(program)), reduction);
  launch(entry, pattern, form, job, arguments);
}

struct Generated final : Evaluator {
  void store(const Program& program) const override { opencl::store(program); }

  Index parts(const Lanes& lanes) const override { return ceil_div(lanes.length, kTerms); }

  void reduce(const Program& program, const Reduction& job) const override {
    if (!has(job.op, code_type(job.op, job.accumulator), job.result)) throw HostOnly{};
    opencl::reduce(program, job);
  }

  void scan(const Program&, const Scan&) const override { throw HostOnly{}; }

  bool has(Op op, Type code, Type result) const override {
    return is_spelled(op, code) && (active_backend->has_doubles || !(is_double(code) || is_double(result)));
  }

  Scalar apply(Op op, Type code, Type result, const Scalar* operands) const override {
    return portable::apply(op, code, result, operands);
  }
};

}  // namespace

const Evaluator& evaluator() {
  static const Generated instance;
  return instance;
}

}  // namespace jfire::opencl
