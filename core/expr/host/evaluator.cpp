#include "core/expr/host/kernels.hpp"
#include "core/expr/host/loops.hpp"
#include "core/expr/host/movers.hpp"

namespace jfire {
namespace {

struct Host final : Evaluator {
  void store(const Program& program) const override { host::store(program); }
  Index parts(const Lanes& lanes) const override { return host::reduction_parts(lanes); }
  void reduce(const Program& program, const Reduction& reduction) const override { host::reduce(program, reduction); }
  void scan(const Program& program, const Scan& scan) const override { host::scan(program, scan); }

  Scalar apply(Op op, Type code, Type result, const Scalar* operands) const override {
    if (op == Op::select) return operands[is_nonzero(operands[0].as<Bool>()) ? 1 : 2];
    Scalar blocks[3][host::kPadding + 4];
    host::Operand inputs[2];
    for (int k = 0; k < 2; ++k) {
      host::movers(width_of(code)).gather(blocks[k], 0, &operands[k], {host::kPadding, 0, 1, 0});
      inputs[k] = {reinterpret_cast<const char*>(blocks[k]), 0};
    }
    host::find_loop(op, code, result)(blocks[2], inputs[0], inputs[1], inputs[0], 1);
    Scalar value{};
    memcpy(&value, blocks[2], width_of(result));
    return value;
  }
};

}  // namespace

const Evaluator& host_evaluator() {
  static const Host instance;
  return instance;
}

}  // namespace jfire
