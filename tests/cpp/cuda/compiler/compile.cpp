// NVRTC takes the kernels' headers and every kind of generated line. This needs no GPU, and runs no kernel.
#include <gtest/gtest.h>

#include <memory>

#include "core/expr/cuda/nvrtc.hpp"
#include "core/expr/cuda/source.hpp"

namespace jfire::cuda {
namespace {

using portable::Form;
using portable::Kernel;

/// A matrix program whose register t holds a load of type t.
std::unique_ptr<Program> loads_of_every_type() {
  auto program = std::make_unique<Program>();
  program->shape = {{100, 7, 1, 1}};
  for (int type = 0; type < kTypeCount; ++type) {
    program->sources[type] = {
        Kind::load, {}, Type(type), nullptr, nullptr, {}, {0, {Axis::strided(1), Axis::strided(100)}}};
  }
  program->source_count = program->register_count = kTypeCount;
  return program;
}

void add_output(Program& program, Type type, int from) {
  program.outputs[program.output_count] = program.sources[type];
  program.results[program.output_count++] = from;
}

void add_step(Program& program, Op op, std::uint8_t code, std::uint8_t result, std::uint8_t first) {
  program.instructions[program.instruction_count++] = {op, code, result, kTypeCount, {first, code, code}, false};
}

void expect_to_compile(const Program& program, Kernel kernel, Op op = Op::add, Type accumulator = f32,
                       Type result = f32) {
  const Form form{
      kernel, 2, 4, 32, 256, true, false, kernel == Kernel::scan, op, std::uint8_t(accumulator), std::uint8_t(result)};
  EXPECT_EQ(compile_kernel(source_of({program, form}, form), 90).substr(1, 3), "ELF");
}

TEST(KernelCompiler, TakesEveryOperationAndCastInEveryType) {
  for (int code = 0; code < kTypeCount; ++code) {
    const auto program = loads_of_every_type();
    add_output(*program, f32, f32);
    for (int result = 0; result < kTypeCount; ++result) add_step(*program, Op::cast, code, result, code);
    add_step(*program, Op::select, code, code, b8);
    for (int op = 0; op < kRowCount; ++op) {
      visit_row(Op(op), Type(code), [&](auto row, auto tag) {
        using T = typename decltype(tag)::type;
        add_step(*program, Op(op), code, type_of<decltype(row.apply(T{}, T{}))>, code);
        program->instruction_count -= !can_compile(*program);
      });
    }
    expect_to_compile(*program, Kernel::store);
  }
}

TEST(KernelCompiler, TakesEveryKindOfSource) {
  const Index table[1] = {};
  const auto program = loads_of_every_type();
  Source* sources = program->sources;
  sources[c64].kind = Kind::constant;
  sources[s64].kind = Kind::index;
  sources[u32].kind = sources[u64].kind = Kind::random;
  sources[u32].generator = Generator::threefry;
  sources[f32].mapping.axes[0] = {1, 3, 1, 100, nullptr};
  sources[f32].mapping.axes[1] = {100, 0, 1, 2, nullptr};
  sources[f64].mapping.axes[0] = {1, 0, 2, 5, table};
  sources[s32].mapping.axes[1].table = table;
  for (const Type type : {s32, c64, s64, u32, u64, f32, f64}) add_output(*program, type, type);
  expect_to_compile(*program, Kernel::store);
  expect_to_compile(*program, Kernel::patches);
}

TEST(KernelCompiler, TakesEveryFold) {
  const auto with_outputs = [](Type first, Type second) {
    auto program = loads_of_every_type();
    add_output(*program, first, first);
    add_output(*program, second, second);
    return program;
  };
  expect_to_compile(*with_outputs(s16, b8), Kernel::reduce, Op::add, s32, f16);
  expect_to_compile(*with_outputs(c64, b8), Kernel::scan, Op::max, c64, c64);
  expect_to_compile(*with_outputs(u8, c32), Kernel::compress, Op::add, u32, c32);
  expect_to_compile(*with_outputs(s32, u64), Kernel::tally, Op::add, u64, u64);
}

}  // namespace
}  // namespace jfire::cuda
