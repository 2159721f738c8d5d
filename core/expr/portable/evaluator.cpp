// Cuts the work of the portable kernels into teams.
#include "core/expr/evaluator.hpp"

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "core/expr/cuda/compiled_kernels.hpp"
#include "core/expr/evaluate.hpp"
#include "core/expr/portable/launch.hpp"
#include "core/expr/views.hpp"

namespace jfire {
namespace portable {
namespace {

constexpr Index kBusy = 1 << 18;  // The threads that keep a large GPU busy.
constexpr Index kMostEach = 64;   // A thread's share of a part. With more, the last teams would run long alone.
static_assert(kTeam * kMostEach <= kLongestPart);

void launch(const char* label, const Program& program, Form form, Job job) {
  need_kokkos();
  require(job.teams <= INT32_MAX, AF_ERR_SIZE, "the shape ", program.shape, " is too large for one kernel");
  form.rank = program.shape.rank();
  job.shape = program.shape;
#ifdef JFIRE_CUDA
  if (on_device() && cuda::launch_compiled(label, program, form, job)) return;
#endif
  interpret(label, program, form, job);
}

Index power_of_two_from(Index n) { return n <= 1 ? 1 : Index{1} << (64 - __builtin_clzll(n - 1)); }

/// A kernel's division of lanes among teams and threads.
struct Cut {
  Form form{};
  Job job{};

  explicit Cut(const Lanes& lanes, Index least_along = 1) {
    const Index each = std::clamp<Index>(power_of_two_from(lanes.elements() / kBusy), kEach, kMostEach);
    const Index side = lanes.inner <= 64 ? lanes.inner : 32;
    // Enough threads to read 32 neighbours at once, if the lane has work for them.
    const Index coalesced = lesser(ceil_div(32, side), ceil_div(lanes.length, kEach));
    const Index wanted = power_of_two_from(std::max({least_along, coalesced, ceil_div(lanes.length, each)}));
    form.along = lesser(wanted, power_of_two_from(kTeam / side + 1) / 2);
    form.adjacent = lanes.inner == 1;
    form.single = lanes.count() == 1;
    job.lanes = lanes;
    job.across = static_cast<int>(lesser<Index>(lanes.inner, kTeam / form.along));
    split(lanes.length <= form.along * kMostEach ? 1 : ceil_div(lanes.length, form.along * each));
  }

  void split(Index parts) {
    const Lanes& lanes = job.lanes;
    job.parts = parts;
    job.steps = ceil_div(ceil_div(lanes.length, parts), Index{form.along} * kEach);
    job.teams = ceil_div(lanes.inner, job.across) * parts * ceil_div(lanes.outer, kTeam / (job.across * form.along));
  }

  Shape partial_shape() const { return {{job.lanes.inner, job.parts, job.lanes.outer, 1}}; }

  void run(Kernel kernel, const char* label, const Program& program, Op op, Type accumulator, Type result, void* out) {
    form.kernel = kernel;
    form.op = op;
    form.accumulator = accumulator;
    form.result = result;
    job.out = out;
    job.identity = visit_fold(op, [&](auto constant) {
      return visit_type(accumulator, [](auto tag) {
        return Scalar::of(identity<decltype(constant)::value, typename decltype(tag)::type>());
      });
    });
    launch(label, program, form, job);
  }
};

bool draws(const Program& program) {
  return std::any_of(program.sources, program.sources + program.source_count,
                     [](const Source& source) { return source.kind == Kind::random; });
}

void store_flat(const Program& program) {
  int bytes = 0;
  for (int s = 0; s < program.source_count; ++s) {
    if (program.sources[s].kind == Kind::load) bytes += width_of(program.sources[s].type);
  }
  Form form{};
  form.kernel = Kernel::store;
  form.each = bytes > 0 && bytes < 4 && program.work < 16 ? 16 : bytes <= 8 && program.work < 32 ? 8 : 4;
  form.run = draws(program) ? kRun : 32;
  Job job{};
  const Index elements = program.shape.elements();
  const Index tile = Index{kTeam} * form.each;
  job.tiles = elements < kBusy / 2 ? 0 : elements / tile;
  job.teams = job.tiles + ceil_div(elements - job.tiles * tile, kTeam);
  launch("jfire::fused", program, form, job);
}

void store_patches(const Program& program) {
  const Shape& shape = program.shape;
  Job job{};
  job.teams = ceil_div(shape[0], kPatchRows) * ceil_div(shape[1], kPatchColumns) * shape[2] * shape[3];
  Form form{};
  form.kernel = Kernel::patches;
  launch("jfire::fused", program, form, job);
}

void swap_axes(Program& program, int a, int b) {
  const auto swap = [&](Source& source) { std::swap(source.mapping.axes[a], source.mapping.axes[b]); };
  std::for_each(program.sources, program.sources + program.source_count, swap);
  std::for_each(program.outputs, program.outputs + program.output_count, swap);
  std::swap(program.shape[a], program.shape[b]);
}

void store(const Program& given) {
  const int turned = transposed_axis(given);
  if (turned == 0 && given.outputs[0].mapping.is_plain()) return store_flat(given);
  Program program = given;
  if (turned != 0) {
    const bool is_short = program.shape[turned] < kPatchColumns / 2;
    swap_axes(program, turned, 1);
    if (!is_short) return store_patches(program);
    swap_axes(program, 0, 1);
  }
  BufferRef tables[kRank];
  for (int a = 0; a < kRank; ++a) {
    Axis& axis = program.outputs[0].mapping.axes[a];
    if (!axis.table) continue;
    tables[a] = last_occurrences(axis, program.shape[a]);
    axis = {axis.stride, 0, 1, 0, tables[a]->as<Index>()};
  }
  store_flat(program);
}

void scan(const Program& program, const Scan& job);

/// Running totals of the parts' totals.
Array carried(Op op, const Array& totals, const Array& restarts = {}) {
  Array carries = allocate(totals->type, totals->shape);
  scan(Plan(totals, restarts), {op, lanes_of(totals->shape, 1), totals->type, carries->data()});
  return carries;
}

/// A lane with several parts is read twice: for the totals of its parts, and then for the results.
void scan(const Program& program, const Scan& job) {
  const Type type = program.type();
  Cut cut(job.lanes);
  cut.form.segmented = program.output_count > 1;
  if (cut.job.teams / cut.job.parts >= kBusy / kTeam / 2) cut.split(1);
  Array carries;
  if (cut.job.parts > 1) {
    const Array totals = allocate(type, cut.partial_shape());
    const Array restarts = cut.form.segmented ? allocate(b8, totals->shape) : Array();
    cut.job.restarts = restarts ? restarts->data<Bool>() : nullptr;
    cut.run(restarts ? Kernel::scan : Kernel::reduce, "jfire::carry", program, job.op, type, type, totals->data());
    carries = carried(job.op, totals, restarts);
    cut.job.restarts = nullptr;
    cut.job.carries = carries->data();
  }
  cut.run(Kernel::scan, "jfire::scan", program, job.op, type, job.result, job.out);
}

struct Portable final : Evaluator {
  void store(const Program& program) const override { portable::store(program); }
  Index parts(const Lanes& lanes) const override { return Cut(lanes).job.parts; }
  void reduce(const Program& program, const Reduction& job) const override {
    Cut(job.lanes).run(Kernel::reduce, "jfire::reduce", program, job.op, job.accumulator, job.result, job.out);
  }
  void scan(const Program& program, const Scan& job) const override { portable::scan(program, job); }
  Scalar apply(Op op, Type code, Type result, const Scalar* operands) const override {
    return portable::apply(op, code, result, operands);
  }
};

}  // namespace

Array compress(const Program& program) {
  const Type type = program.outputs[1].type;
  Cut cut({1, program.shape.elements(), 1}, kTeam);
  Array ends = allocate(s64, cut.partial_shape());
  cut.run(Kernel::reduce, "jfire::count", program, Op::add, u32, s64, ends->data());
  if (cut.job.parts > 1) ends = carried(Op::add, ends);
  Array result = allocate(type, column(number<Index>(slice(ends, 1, {cut.job.parts - 1, 1, 1}))));
  cut.job.carries = ends->data();
  if (result->is_load()) cut.run(Kernel::compress, "jfire::compress", program, Op::add, u32, type, result->data());
  return result;
}

void tally(const Program& program, void* totals, Index length, Index extent) {
  const Type type = program.outputs[1].type;
  Cut cut({1, length, program.shape.elements() / length});
  cut.job.extent = extent;
  cut.run(Kernel::tally, "jfire::tally", program, Op::add, type, type, totals);
}

}  // namespace portable

const Evaluator& portable_evaluator() {
  static const portable::Portable instance;
  return instance;
}

}  // namespace jfire
