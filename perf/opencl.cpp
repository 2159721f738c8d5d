// Times the OpenCL back end beside unfused calls, beside CLBlast itself, and beside the CPU back end.
#include <af/opencl.h>
#include <clblast_c.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

namespace {

using af::array;

/// Work on one back end, with its inputs.
struct Contender {
  af::Backend backend;
  std::function<array()> work;
};

/// The two take turns, and the median of each is reported.
void compare(const std::string& name, const Contender& ours, const Contender& other) {
  std::vector<double> times[2];
  array results[2];
  for (const af::timer begun = af::timer::start(); times[0].size() < 5 || af::timer::stop(begun) < 0.5;) {
    for (const int side : {0, 1}) {
      const Contender& contender = side == 0 ? ours : other;
      af::setBackend(contender.backend);
      const af::timer timer = af::timer::start();
      (results[side] = contender.work()).eval();
      af::sync();
      times[side].push_back(af::timer::stop(timer) * 1e3);
    }
  }
  af::setBackend(AF_BACKEND_CPU);
  for (array& result : results) result = jf::moveTo(result, AF_BACKEND_CPU);
  if (!af::allTrue<bool>(af::abs(results[0] - results[1]) <= 1e-4 * af::max<double>(af::abs(results[1])))) {
    std::printf("%s: the results differ\n", name.c_str());
    std::exit(1);
  }
  for (std::vector<double>& all : times) std::sort(all.begin(), all.end());
  const double first = times[0][times[0].size() / 2], second = times[1][times[1].size() / 2];
  std::printf("| %s | %.3g | %.3g | %.2f |\n", name.c_str(), first, second, second / first);
  std::fflush(stdout);
  af::setBackend(AF_BACKEND_OPENCL);
}

void heading(const char* first, const char* second) {
  std::printf("\n| Case | %s, ms | %s, ms | Ratio |\n|---|---|---|---|\n", first, second);
}

array stored(const array& a) { return a.eval(), a; }
array draws(const af::dim4& shape, af::dtype type = f32) { return stored(af::randu(shape, type)); }

std::string label(const char* what, const array& a) {
  return what + (", " + std::to_string(a.dims(0))) + (a.dims(1) > 1 ? " x " + std::to_string(a.dims(1)) : "") +
         (a.isdouble() ? " f64" : " f32");
}

using Step = array (*)(const array&);

array polynomial(const array& x, Step s) { return s(s(s(s(s(s(x * 3) + 2) * x) - 5) * x) + 1); }
array logistic(const array& x, Step s) { return s(s(x * 2) / s(1 + s(af::exp(s(0 - s(x * x)))))); }
array stencil(const array& u, Step s) {
  const dim_t n = u.dims(0) - 2, m = u.dims(1) - 2;
  const auto at = [&](double i, double j) -> array { return u(af::seq(i, i + n - 1), af::seq(j, j + m - 1)); };
  return s(at(1, 1) + s(0.1 * s(s(s(s(at(0, 1) + at(2, 1)) + at(1, 0)) + at(1, 2)) - s(4 * at(1, 1)))));
}
array distance(const array& x, Step s) { return af::sum(s(s(x - 0.5) * s(x + 0.25))); }

void fusion() {
  heading("Fused", "Evaluated call by call");
  const auto run = [](const char* what, array (*chain)(const array&, Step), const array& x) {
    const Step pending = [](const array& a) { return a; };
    compare(label(what, x), {AF_BACKEND_OPENCL, [&] { return chain(x, pending); }},
            {AF_BACKEND_OPENCL, [&] { return chain(x, stored); }});
  };
  run("Cubic polynomial", polynomial, draws(1000));
  run("Cubic polynomial", polynomial, draws(1 << 24));
  run("Cubic polynomial", polynomial, draws(1000003, f64));
  run("Six calls, one of them exp", logistic, draws(1 << 24));
  run("Five-point stencil", stencil, draws({3001, 2003}, f64));
  run("Sum of a product", distance, draws(1 << 24));
}

array direct_product(const array& a, const array& b, cl_mem left, cl_mem right, const array& c, cl_mem out) {
  cl_command_queue queue = afcl::getQueue();
  const auto call = [&](auto gemm) {
    return gemm(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo, a.dims(0), b.dims(1), a.dims(1), 1, left,
                0, a.dims(0), right, 0, b.dims(0), 0, out, 0, a.dims(0), &queue, nullptr);
  };
  if ((a.isdouble() ? call(CLBlastDgemm) : call(CLBlastSgemm)) != CLBlastSuccess) std::exit(1);
  return c;
}

void products() {
  heading("af_matmul", "CLBlast");
  for (const auto& [order, type] : {std::pair{64, f32}, {333, f32}, {1024, f32}, {777, f64}}) {
    const array a = draws({order, order}, type), b = draws(a.dims(), type), c = draws(a.dims(), type);
    const array held[] = {a.copy(), b.copy()};
    const auto memory = [](const array& x) { return static_cast<cl_mem>(x.device<void>()); };
    cl_mem left = memory(held[0]), right = memory(held[1]), out = memory(c);
    compare(label("Product", a), {AF_BACKEND_OPENCL, [&] { return af::matmul(a, b); }},
            {AF_BACKEND_OPENCL, [&] { return direct_product(a, b, left, right, c, out); }});
    for (const array* x : {&held[0], &held[1], &c}) x->unlock();
  }
}

void beside_the_cpu() {
  heading("OpenCL", "CPU");
  const auto run = [](const char* what, const array& x, Step work) {
    const array there = jf::moveTo(x, AF_BACKEND_CPU);
    compare(label(what, x), {AF_BACKEND_OPENCL, [&] { return work(x); }},
            {AF_BACKEND_CPU, [&] { return work(there); }});
  };
  const array matrix = draws({4001, 4099});
  run("x + x", draws(100), [](const array& x) { return x + x; });
  run("x + x", matrix, [](const array& x) { return x + x; });
  run("sin", matrix, [](const array& x) { return af::sin(x); });
  run("Transpose", matrix, [](const array& x) { return x.T(); });
  run("Sums of columns", matrix, [](const array& x) { return af::sum(x, 0); });
  run("Sums of rows", matrix, [](const array& x) { return af::sum(x, 1); });
  run("Sums of columns", draws({3, 4000037}), [](const array& x) { return af::sum(x, 0); });
  run("Sum of a strided view", matrix,
      [](const array& x) { return af::sum(af::flat(x(af::seq(0, af::end, 2), af::span))); });
  run("Sort", draws(1 << 22), [](const array& x) { return af::sort(x); });
  run("Solve", draws({1500, 1500}, f64), [](const array& x) { return af::solve(x, x.col(0)); });
}

}  // namespace

int main() {
  af::info();
  fusion();
  products();
  beside_the_cpu();
}
