// Blocked factorizations: LAPACK factors a panel of columns on the host, and CLBlast updates the rest on the device.
#include "interop/opencl/vendor.hpp"

#include <cstdlib>
#include <map>
#include <string_view>
#include <vector>

#include "core/expr/evaluate.hpp"
#include "core/expr/views.hpp"
#include "core/ops/create.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/index.hpp"
#include "core/ops/rearrange.hpp"
#include "interop/opencl/blas.hpp"
#include "interop/opencl/device.hpp"
#include "linalg/kernels.hpp"
#include "linalg/product.hpp"

namespace jfire::opencl {
namespace {

using namespace linalg;

constexpr Index kPanel = 128;
constexpr Triangle kUnitLower{false, true, Form::plain};

/// Sends the call to LAPACK, unless the matrix is large and alone, and the device has memory of its own.
void keep_on_device(const Array& a) {
  const char* const setting = std::getenv("AF_OPENCL_CPU_OFFLOAD");
  const bool offloads =
      !(setting && std::string_view(setting) == "0") && active_device().info<cl_bool>(CL_DEVICE_HOST_UNIFIED_MEMORY);
  if (offloads || batch_count(a) > 1 || lesser(a->shape[0], a->shape[1]) <= kPanel) throw HostOnly{};
}

/// The rows [top, bottom) and the columns [left, right) of a matrix in memory.
Array block(const Array& a, Index top, Index bottom, Index left, Index right) {
  return slice(slice(a, 0, {top, 1, bottom - top}), 1, {left, 1, right - left});
}

void put(const Array& view, const Array& values) { store(values, view->shape, *view->buffer, view->layout); }

void subtract_product(const Array& view, const Factor& a, const Factor& b) {
  if (view->elements() == 0 || a.columns() == 0) return;
  gemm_in_place(scalar_of(view->type, -1), a, b, scalar_of(view->type, 1), view);
}

void put_rows(const Array& a, const Array& rows, const Array& values) {
  Layout layout = a->layout;
  layout.look_up(0, copy(cast(rows, s64))->buffer, rows->elements());
  store(values, values->shape, *a->buffer, layout);
}

/// Carries out the swaps of rows from number `first` on, in one pass over the rows that move.
void swap_rows(const Array& a, const std::vector<int>& pivots, Index first, Index last) {
  std::map<int, int> sources;
  for (auto row = static_cast<int>(first); row < last; ++row) {
    const auto other = static_cast<int>(lesser<Index>(greater(pivots[row] - 1, row), a->shape[0] - 1));
    std::swap(sources.try_emplace(row, row).first->second, sources.try_emplace(other, other).first->second);
  }
  std::vector<int> to, from;
  for (const auto& [row, source] : sources) to.push_back(row), from.push_back(source);
  const Shape shape = column(static_cast<Index>(to.size()));
  put_rows(a, upload(to.data(), s32, shape), copy(lookup(a, upload(from.data(), s32, shape), 0)));
}

/// The upper triangular T with which a panel's reflectors V multiply to I - V T V^H.
Array reflectors_factor(const Qr& panel) {
  const Array v = evaluate(triangle(panel.packed, false, true));
  const Array products = triangle(panel.tau * matmul(adjoint(v), {v}), true, true);
  return host_vendor().solve_triangular(products, diagonal_matrix(panel.tau, 0), {true, true, Form::plain});
}

/// Multiplies the rows from `first` on of some columns by the reflectors of the panel that begins there.
void reflect(const Qr& qr, Index first, const Array& x, Index left, bool adjoint) {
  const Index rows = x->shape[0], last = lesser(first + kPanel, qr.tau->shape[0]);
  const Array view = block(x, first, rows, left, x->shape[1]);
  if (view->elements() == 0) return;
  const Array v = evaluate(triangle(block(qr.packed, first, rows, first, last), false, true));
  const Factor t{block(qr.blocks, 0, last - first, first, last), adjoint, adjoint};
  subtract_product(view, {v}, {matmul(t, {matmul(linalg::adjoint(v), {view})})});
}

Index last_panel(const Qr& qr) { return (qr.tau->shape[0] - 1) / kPanel * kPanel; }

class Blocked final : public Vendor {
 public:
  void multiply(const Product& product) const override { opencl::multiply(product); }

  Array solve_triangular(const Array& a, const Array& b, const Triangle& triangle) const override {
    if (batch_count(a) > 1) throw HostOnly{};
    Array x = copy(b);
    solve_in_place(contiguous(a), triangle, x);
    return x;
  }

  Lu lu(const Array& given) const override {
    keep_on_device(given);
    const Array a = copy(given);
    const Index rows = a->shape[0], columns = a->shape[1], order = lesser(rows, columns);
    std::vector<int> pivots(order);
    for (Index first = 0; first < order; first += kPanel) {
      const Index last = lesser(first + kPanel, order);
      const Array panel = block(a, first, rows, first, last);
      const Array factors = [&] {
        const OnHost host;
        const Lu part = host_vendor().lu(host.fetch(panel));
        download(part.pivots + constant(first, s32), &pivots[first]);
        return host.send(part.packed);
      }();
      swap_rows(a, pivots, first, last);
      put(panel, factors);
      const Array right = block(a, first, last, last, columns);
      solve_in_place(block(a, first, last, first, last), kUnitLower, right);
      subtract_product(block(a, last, rows, last, columns), {block(a, last, rows, first, last)}, {right});
    }
    return {a, upload(pivots.data(), s32, column(order))};
  }

  Array solve_lu(const Lu& lu, const Array& b, Form form) const override {
    keep_on_device(lu.packed);
    const Array rows = permutation(lu);
    const bool is_plain = form == Form::plain;
    Array x = copy(is_plain ? lookup(b, rows, 0) : b);
    solve_in_place(lu.packed, {!is_plain, is_plain, form}, x);
    solve_in_place(lu.packed, {is_plain, !is_plain, form}, x);
    if (!is_plain) put_rows(x, rows, copy(x));
    return x;
  }

  Array invert(const Lu& lu) const override {
    return solve_lu(lu, identity(lu.packed->shape, lu.packed->type), Form::plain);
  }

  Cholesky cholesky(const Array& given, bool upper) const override {
    keep_on_device(given);
    const Array a = copy(triangle(upper ? adjoint(given).value() : given, false, false));
    const Index order = a->shape[0];
    Index failure = 0;
    for (Index first = 0; first < order && failure == 0; first += kPanel) {
      const Index last = lesser(first + kPanel, order);
      subtract_product(block(a, first, order, first, last), {block(a, first, order, 0, first)},
                       adjoint(block(a, first, last, 0, first)));
      const Array corner = block(a, first, last, first, last);
      put(corner, [&] {
        const OnHost host;
        const Cholesky part = host_vendor().cholesky(host.fetch(corner), false);
        if (const auto info = number<Index>(part.info)) failure = first + info;
        return host.send(part.factor);
      }());
      solve_in_place(corner, {false, false, Form::adjoint}, block(a, last, order, first, last), true);
    }
    return {upper ? copy(adjoint(a).value()) : a, copy(constant(failure, s32))};
  }

  Qr qr(const Array& given) const override {
    keep_on_device(given);
    const Index rows = given->shape[0], order = lesser(rows, given->shape[1]);
    const Qr qr{copy(given), allocate(given->type, column(order)), allocate(given->type, {{kPanel, order, 1, 1}})};
    for (Index first = 0; first < order; first += kPanel) {
      const Index last = lesser(first + kPanel, order);
      const Array panel = block(qr.packed, first, rows, first, last);
      const Qr factors = [&] {
        const OnHost host;
        const Qr part = host_vendor().qr(host.fetch(panel));
        return Qr{host.send(part.packed), host.send(part.tau), host.send(reflectors_factor(part))};
      }();
      put(panel, factors.packed);
      put(block(qr.tau, first, last, 0, 1), factors.tau);
      put(block(qr.blocks, 0, last - first, first, last), factors.blocks);
      reflect(qr, first, qr.packed, last, true);
    }
    return qr;
  }

  Array form_q(const Qr& qr, Index columns) const override {
    Array q = copy(identity(qr.packed->shape.with(1, columns), qr.packed->type));
    for (Index first = last_panel(qr); first >= 0; first -= kPanel) reflect(qr, first, q, first, false);
    return q;
  }

  Array apply_q(const Qr& qr, const Array& b, bool adjoint) const override {
    Array x = copy(b);
    for (Index step = 0; step <= last_panel(qr); step += kPanel) {
      reflect(qr, adjoint ? step : last_panel(qr) - step, x, 0, adjoint);
    }
    return x;
  }

  Svd svd(const Array&, Vectors) const override { throw HostOnly{}; }
  Eigen eigen_hermitian(const Array&, bool) const override { throw HostOnly{}; }
  Eigen eigen(const Array&, bool) const override { throw HostOnly{}; }
};

}  // namespace

const Vendor& vendor() {
  static const Blocked instance;
  return instance;
}

}  // namespace jfire::opencl
