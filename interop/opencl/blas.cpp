#include "interop/opencl/blas.hpp"

#include "interop/opencl/kernels.hpp"
// After the loader's header, which chooses OpenCL's version.
#include <clblast_c.h>

#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"

namespace jfire::opencl {
namespace {

using linalg::Operand;
using linalg::Product;
using Turn = linalg::Form;

constexpr const char* kLibrary = "libclblast.so.1";
bool used = false;

/// An operand as CLBlast addresses it.
struct Place {
  Place(const void* address, Type type)
      : memory(locate(address).memory), offset(locate(address).offset / width_of(type)) {}

  cl_mem memory;
  std::size_t offset;
};

template <class Parameter, class Argument>
Parameter passed(const Argument& argument) {
  if constexpr (std::is_same_v<Argument, Scalar>) {
    return argument.template as<Parameter>();
  } else {
    return static_cast<Parameter>(argument);
  }
}

template <class... Parameters, class... Arguments>
CLBlastStatusCode invoke(CLBlastStatusCode (*routine)(Parameters...), const Arguments&... arguments) {
  return routine(passed<Parameters>(arguments)...);
}

/// Calls the one of four routines that takes the type, on the active device's queue.
template <class S, class D, class C, class Z, class... Arguments>
void call(const char* what, S s, D d, C c, Z z, Type type, const Arguments&... arguments) {
  cl_command_queue queue = active_device().queue();
  const auto run = [&](auto routine) { return invoke(routine, arguments..., &queue, nullptr); };
  used = true;
  check(type == f32 ? run(s) : type == f64 ? run(d) : type == c32 ? run(c) : run(z), what);
  active_device().launched();
  finish_before_exit();
}

#define ROUTINES(real, complex)                                                                       \
  "CLBlast's " #real, JFIRE_IMPORT(kLibrary, CLBlastS##real), JFIRE_IMPORT(kLibrary, CLBlastD##real), \
      JFIRE_IMPORT(kLibrary, CLBlastC##complex), JFIRE_IMPORT(kLibrary, CLBlastZ##complex)

CLBlastTranspose turn_of(Turn form) {
  return form == Turn::plain        ? CLBlastTransposeNo
         : form == Turn::transposed ? CLBlastTransposeYes
                                    : CLBlastTransposeConjugate;
}

Index leading_of(const Array& a) { return a->shape[1] > 1 ? a->layout.axes[1].stride : a->shape[0]; }

/// Some routines multiply the old values by a beta of 0, which does not remove NaN.
void clear_result(const Product& p) {
  const Location place = locate(p.c.data);
  Buffer whole;
  whole.data = p.c.data - place.offset;
  whole.bytes = place.size;
  const Mapping mapping{place.offset / width_of(p.type),
                        {Axis::strided(1), Axis::strided(p.c.leading), Axis::strided(p.c.stride), Axis::strided(0)}};
  store(constant(0, p.type), {{p.m, p.n, p.count, 1}}, whole, mapping);
}

}  // namespace

void multiply(const Product& p) {
  const Place a(p.a.data, p.type), b(p.b.data, p.type), c(p.c.data, p.type);
  const auto step_along = [](const Operand& x, bool column) {
    return (x.form == Turn::plain) == column ? 1 : x.leading;
  };
  const auto alpha = value_of<Complex<double>>(p.type, p.alpha);
  const bool conjugates = p.a.form == Turn::adjoint || p.b.form == Turn::adjoint;
  if (p.count == 1 && p.m == 1 && p.n == 1 && !conjugates && !p.adds() && alpha.re == 1 && alpha.im == 0) {
    return call(ROUTINES(dot, dotu), p.type, p.k, c.memory, c.offset, a.memory, a.offset, step_along(p.a, false),
                b.memory, b.offset, step_along(p.b, true));
  }
  const bool by_column = p.n == 1 && p.b.form != Turn::adjoint;
  if (p.count == 1 && (by_column || (p.m == 1 && !conjugates))) {
    const Operand& matrix = by_column ? p.a : p.b;
    const Place m = by_column ? a : b, x = by_column ? b : a;
    const Turn form = by_column ? matrix.form : matrix.form == Turn::plain ? Turn::transposed : Turn::plain;
    const Index length = p.m * p.n;
    if (!p.adds()) clear_result(p);
    return call(ROUTINES(gemv, gemv), p.type, CLBlastLayoutColMajor, turn_of(form), form == Turn::plain ? length : p.k,
                form == Turn::plain ? p.k : length, p.alpha, m.memory, m.offset, matrix.leading, x.memory, x.offset,
                step_along(by_column ? p.b : p.a, by_column), p.beta, c.memory, c.offset, by_column ? 1 : p.c.leading);
  }
  if (p.count == 1) {
    return call(ROUTINES(gemm, gemm), p.type, CLBlastLayoutColMajor, turn_of(p.a.form), turn_of(p.b.form), p.m, p.n,
                p.k, p.alpha, a.memory, a.offset, p.a.leading, b.memory, b.offset, p.b.leading, p.beta, c.memory,
                c.offset, p.c.leading);
  }
  call(ROUTINES(gemmStridedBatched, gemmStridedBatched), p.type, CLBlastLayoutColMajor, turn_of(p.a.form),
       turn_of(p.b.form), p.m, p.n, p.k, p.alpha, a.memory, a.offset, p.a.leading, p.a.stride, b.memory, b.offset,
       p.b.leading, p.b.stride, p.beta, c.memory, c.offset, p.c.leading, p.c.stride, p.count);
}

void solve_in_place(const Array& a, const linalg::Triangle& triangle, const Array& x, bool from_right) {
  if (x->elements() == 0) return;
  const Place matrix(a->data(), a->type), sides(x->data(), x->type);
  call(ROUTINES(trsm, trsm), x->type, CLBlastLayoutColMajor, from_right ? CLBlastSideRight : CLBlastSideLeft,
       triangle.upper ? CLBlastTriangleUpper : CLBlastTriangleLower, turn_of(triangle.form),
       triangle.unit_diagonal ? CLBlastDiagonalUnit : CLBlastDiagonalNonUnit, x->shape[0], x->shape[1],
       scalar_of(x->type, 1), matrix.memory, matrix.offset, leading_of(a), sides.memory, sides.offset, leading_of(x));
}

void forget_blas_kernels() {
  if (used) JFIRE_IMPORT(kLibrary, CLBlastClearCache)();
}

}  // namespace jfire::opencl
