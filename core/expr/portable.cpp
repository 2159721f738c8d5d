// The evaluator that a GPU runs: each thread interprets the whole program for an element.
#include "core/expr/evaluator.hpp"
#include "core/launch.hpp"

namespace jfire {
namespace {

constexpr int kWorkPerStep = 64;

// One copy of the interpreter serves all kernels.
#define JFIRE_SHARED __attribute__((noinline)) JFIRE_HD

JFIRE_SHARED Scalar cast(Type from, Type to, Scalar value) {
  return visit_type(from, [&](auto from_tag) {
    const auto typed = value.as<typename decltype(from_tag)::type>();
    return visit_type(to, [&](auto to_tag) { return Scalar::of(convert<typename decltype(to_tag)::type>(typed)); });
  });
}

JFIRE_SHARED Scalar step(Op op, Type code, Type result, Scalar a, Scalar b, Scalar c) {
  if (op == Op::select) return is_nonzero(a.as<Bool>()) ? b : c;
  if (op == Op::cast) return cast(code, result, a);
  Scalar value{};
  visit_row(op, code, [&](auto row, auto tag) {
    using T = typename decltype(tag)::type;
    value = Scalar::of(row.apply(a.as<T>(), b.as<T>()));
  });
  return value;
}

JFIRE_HD Scalar load(Type type, const void* data, Index offset) {
  return visit_width(width_of(type), [&](auto tag) {
    return Scalar::of(static_cast<const typename decltype(tag)::type*>(data)[offset]);
  });
}

JFIRE_HD void put(Type type, void* data, Index offset, Scalar value) {
  visit_width(width_of(type), [&](auto tag) {
    using T = typename decltype(tag)::type;
    static_cast<T*>(data)[offset] = value.as<T>();
  });
}

JFIRE_HD Scalar fetch(const Source& source, const Shape& position) {
  if (source.kind == Kind::constant) return source.value;
  const Index offset = source.mapping.at(position);
  if (source.kind == Kind::load) return load(source.type, source.data, offset);
  if (source.kind == Kind::index) return Scalar::of(offset);  // Its low bytes are the s32.
  const auto word = [&](Index at) { return random_word(source.generator, source.value.as<std::uint64_t>(), at); };
  return source.type == u32 ? Scalar::of(word(offset))
                            : Scalar::of(word(2 * offset) | std::uint64_t{word(2 * offset + 1)} << 32);
}

JFIRE_SHARED void interpret(const Program& program, const Shape& position, Scalar* registers) {
  for (int s = 0; s < program.source_count; ++s) registers[s] = fetch(program.sources[s], position);
  for (int i = 0; i < program.instruction_count; ++i) {
    const Instruction& it = program.instructions[i];
    registers[it.out] = step(it.op, static_cast<Type>(it.type), static_cast<Type>(it.result), registers[it.in[0]],
                             registers[it.in[1]], registers[it.in[2]]);
  }
}

int work_of(const Program& program) { return kWorkPerStep * (program.source_count + program.instruction_count); }

void store_elements(const Program& program) {
  // Positions that differ only along axes with tables may be the same element, so one thread takes them, in order.
  Shape threads = program.shape;
  Shape turns = column(1);
  for (int a = 0; a < kRank; ++a) {
    if (program.outputs[0].mapping.axes[a].table) std::swap(threads[a], turns[a]);
  }
  for_each(
      "jfire::fused", threads.elements(), work_of(program) * turns.elements(), KOKKOS_LAMBDA(Index thread) {
        Scalar registers[kMaxNodes];
        for (Index turn = 0; turn < turns.elements(); ++turn) {
          Shape position = threads.position_of(thread);
          const Shape more = turns.position_of(turn);
          for (int a = 0; a < kRank; ++a) position[a] += more[a];
          interpret(program, position, registers);
          for (int o = 0; o < program.output_count; ++o) {
            const Source& output = program.outputs[o];
            put(output.type, output.data, output.mapping.at(position), registers[program.results[o]]);
          }
        }
      });
}

/// The fold of a stretch of a lane.
struct Running {
  Scalar total;
  bool any;        ///< Whether the stretch has an element.
  bool restarted;  ///< Whether the fold began anew in it.

  JFIRE_HD void extend(Op op, Type code, const Running& next) {
    total = any && !next.restarted ? step(op, code, code, total, next.total, total) : next.total;
    restarted = restarted || next.restarted;
    any = true;
  }
};

/// The parts of a lane are interleaved, so that neighbouring threads read neighbouring elements.
void reduce_parts(const Program& program, const Reduction& job) {
  const Lanes in = job.lanes;
  const Shape out{{in.inner, job.parts, in.outer, 1}};
  const Type code = code_type(job.op, job.accumulator);
  for_each(
      "jfire::reduce", out.elements(), work_of(program) * in.length / job.parts, KOKKOS_LAMBDA(Index thread) {
        const Shape at = out.position_of(thread);
        Scalar registers[kMaxNodes];
        Running all{};
        for (Index k = at[1]; k < in.length;) {
          Running some{};  // Sums of short runs round less than one long run.
          for (int n = 0; n < 32 && k < in.length; ++n, k += job.parts) {
            interpret(program, program.shape.position_of(at[0] + in.inner * (k + in.length * at[2])), registers);
            some.extend(job.op, code,
                        {cast(program.outputs[0].type, job.accumulator, registers[program.results[0]]), true, false});
          }
          all.extend(job.op, code, some);
        }
        put(job.result, job.out, thread, cast(job.accumulator, job.result, all.total));
      });
}

/// Folds each part of each lane, then passes the folds along the lane, then goes through the parts again.
void scan_parts(const Program& program, const Scan& job) {
  const Lanes in = job.lanes;
  const Index rows = greater<Index>(256, static_cast<Index>(std::sqrt(in.length)));
  const Shape parts{{in.inner, ceil_div(in.length, rows), in.outer, 1}};
  const Type type = program.type();
  const Type code = code_type(job.op, type);
  const BufferRef buffer = parts[1] > 1 ? make_buffer(parts.elements() * Index{sizeof(Running)}) : BufferRef();
  Running* const carries = buffer ? buffer->as<Running>() : nullptr;
  for (int pass = carries ? 0 : 1; pass < 2; ++pass) {
    for_each(
        "jfire::scan", parts.elements(), work_of(program) * lesser(rows, in.length), KOKKOS_LAMBDA(Index thread) {
          const Shape at = parts.position_of(thread);
          Scalar registers[kMaxNodes];
          Running running = pass == 1 && carries ? carries[thread] : Running{};
          for (Index k = at[1] * rows; k < lesser((at[1] + 1) * rows, in.length); ++k) {
            const Index flat = at[0] + in.inner * (k + in.length * at[2]);
            interpret(program, program.shape.position_of(flat), registers);
            const bool restarts = program.output_count > 1 && is_nonzero(registers[program.results[1]].as<Bool>());
            running.extend(job.op, code, {registers[program.results[0]], true, restarts});
            if (pass == 1) put(job.result, job.out, flat, cast(type, job.result, running.total));
          }
          if (pass == 0) carries[thread] = running;
        });
    if (pass == 1) break;
    for_each(
        "jfire::carry", in.count(), kWorkPerStep * parts[1], KOKKOS_LAMBDA(Index lane) {
          Running* part = carries + Lanes{in.inner, parts[1], in.outer}.start(lane);
          Running before{};
          for (Index p = 0; p < parts[1]; ++p, part += in.inner) {
            const Running own = *part;
            *part = before;
            before.extend(job.op, code, own);
          }
        });
  }
}

struct Portable final : Evaluator {
  void store(const Program& program) const override { store_elements(program); }
  Index parts(const Lanes& lanes) const override { return ceil_div(lanes.length, 1024); }
  void reduce(const Program& program, const Reduction& reduction) const override { reduce_parts(program, reduction); }
  void scan(const Program& program, const Scan& scan) const override { scan_parts(program, scan); }
  Scalar apply(Op op, Type code, Type result, const Scalar* operands) const override {
    return step(op, code, result, operands[0], operands[1], operands[2]);
  }
};

}  // namespace

void add_atomically(const Program& program, void* totals, Index length, Index extent) {
  for_each(
      "jfire::tally", program.shape.elements(), work_of(program), KOKKOS_LAMBDA(Index flat) {
        Scalar registers[kMaxNodes];
        interpret(program, program.shape.position_of(flat), registers);
        const Index at =
            cast(program.outputs[0].type, s64, registers[program.results[0]]).as<Index>() + flat / length * extent;
        const Scalar value = registers[program.results[1]];
        if (program.outputs[1].type == u32) {
          Kokkos::atomic_add(static_cast<std::uint32_t*>(totals) + at, value.as<std::uint32_t>());
        } else {
          Kokkos::atomic_add(static_cast<std::uint64_t*>(totals) + at, value.as<std::uint64_t>());
        }
      });
}

const Evaluator& portable_evaluator() {
  static const Portable instance;
  return instance;
}

}  // namespace jfire
