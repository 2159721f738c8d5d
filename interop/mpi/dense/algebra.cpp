// ScaLAPACK aborts on bad arguments, so all are checked first. Each of its routines follows an agreement.
#include <jfire/mpi_dense.h>

#include <complex>
#include <limits>

#include "interop/mpi/dense/cyclic.hpp"
#include "interop/mpi/dense/scalapack.hpp"

namespace jfire::mpi {
namespace {

constexpr int kFirst = 1;
#define WHOLE(matrix) (matrix).data(), &kFirst, &kFirst, (matrix).descriptor.data()

/// What depends on the type.
struct Routines {
  Gemm* gemm;
  Geadd* geadd;
  Getrf* getrf;
  Getrs* getrs;
  const void *zero, *one;
  double (*magnitude)(const void* data, dim_t index);
  double rounding;  ///< Relative to the terms of a pivot, as in af_solve.
};

template <class T>
Routines routines_for(Gemm* gemm, Geadd* geadd, Getrf* getrf, Getrs* getrs) {
  using Real = decltype(std::abs(T()));
  static const T zero = 0, one = 1;
  const auto magnitude = [](const void* data, dim_t index) {
    const T value = static_cast<const T*>(data)[index];
    return std::abs(double{std::real(value)}) + std::abs(double{std::imag(value)});
  };
  const double rounding = std::numeric_limits<Real>::epsilon() * (sizeof(Real) == 8 ? 256 : 1);
  return {gemm, geadd, getrf, getrs, &zero, &one, magnitude, rounding};
}

Routines routines_for(af_dtype type) {
  if (type == f32) return routines_for<float>(psgemm_, psgeadd_, psgetrf_, psgetrs_);
  if (type == f64) return routines_for<double>(pdgemm_, pdgeadd_, pdgetrf_, pdgetrs_);
  if (type == c32) return routines_for<std::complex<float>>(pcgemm_, pcgeadd_, pcgetrf_, pcgetrs_);
  require(type == c64, AF_ERR_TYPE, "the matrices are ", type_name(type), ", not f32, f64, c32 or c64");
  return routines_for<std::complex<double>>(pzgemm_, pzgeadd_, pzgetrf_, pzgetrs_);
}

struct Operand {
  Operand(Call& call, jf_mpi_grid handle, af_array local, af_mat_prop given, const char* name)
      : grid(grid_of(call, handle)), block(grid->block_in(local, name)), dims(grid->dims) {
    require(dims[2] == 1 && dims[3] == 1, AF_ERR_BATCH, name, " is ", text_of(dims), ", not one matrix");
    require(given == AF_MAT_NONE || given == AF_MAT_TRANS || given == AF_MAT_CTRANS, AF_ERR_ARG, "the form of ", name,
            " is ", given, ", not AF_MAT_NONE, AF_MAT_TRANS or AF_MAT_CTRANS");
    if (given != AF_MAT_NONE) form = given == AF_MAT_TRANS || !block.iscomplex() ? "T" : "C";
    if (given != AF_MAT_NONE) std::swap(dims[0], dims[1]);
    call.same(name, type_name(block.type()) + std::string(" in form ") + form);
  }

  std::shared_ptr<const Grid> grid;
  af::array block;
  af::dim4 dims;  ///< In its form.
  const char* form = "N";
};

Routines routines_for(const Operand& a, const Operand& b) {
  require(a.block.type() == b.block.type(), AF_ERR_DIFF_TYPE, "the matrices are ", type_name(a.block.type()), " and ",
          type_name(b.block.type()));
  return routines_for(a.block.type());
}

void sum_over_ranks(Call& call, std::vector<double>& values) {
  call.agree();
  check_mpi(
      MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_DOUBLE, MPI_SUM, call.comm.all));
}

/// For each column k, the sum of `term(index in memory)` over the half-open range `rows_of(k)`.
template <class Rows, class Term>
std::vector<double> column_sums(Call& call, const Cyclic& matrix, const Rows& rows_of, const Term& term) {
  std::vector<double> sums(matrix.dims[1]);
  for (int column = 0; column < matrix.local_dims[1]; ++column) {
    const int k = matrix.global(1, column);
    const auto [first, end] = rows_of(k);
    for (int row = matrix.held(0, first), last = matrix.held(0, end); row < last; ++row) {
      sums[k] += term(row + dim_t{column} * matrix.local_dims[0]);
    }
  }
  sum_over_ranks(call, sums);
  return sums;
}

/// Refuses a pivot that is 0, or lost in the rounding of the terms that made it.
void refuse_singular(const Processes& processes, const Routines& routines, const Cyclic& lu) {
  Call& call = processes.call;
  const int n = lu.dims[0];
  const auto size = [&](dim_t index) { return routines.magnitude(lu.data(), index); };
  const auto pivots = column_sums(
      call, lu, [](int k) { return std::pair(k, k + 1); }, size);
  const auto above = column_sums(
      call, lu, [](int k) { return std::pair(std::max(k - 1, 0), k); }, size);
  // Most pivots are far above a few of their terms, which spares the transpose.
  const auto is_suspect = [&](int k) { return pivots[k] <= std::sqrt(routines.rounding) * (pivots[0] + above[k]); };
  bool any = false;
  for (int k = 0; k < n; ++k) any = any || is_suspect(k);
  if (!any) return;

  const Cyclic transpose(processes, af::dim4(n, n), lu.type);
  call.agree();
  routines.geadd("T", &n, &n, routines.one, WHOLE(lu), routines.zero, WHOLE(transpose));
  const auto term = [&](dim_t i) { return routines.rounding * routines.magnitude(transpose.data(), i) * size(i); };
  const auto terms = column_sums(
      call, lu, [](int k) { return std::pair(0, k); }, term);
  for (int k = 0; k < n; ++k) {
    const bool is_lost = pivots[k] == 0 || (is_suspect(k) && pivots[k] - terms[k] <= 0);
    require(!is_lost, AF_ERR_ARG, "the matrix is singular to working precision, at pivot ", k);
  }
}

Cyclic product(const Processes& processes, const Routines& routines, const Operand& lhs, const Operand& rhs) {
  Cyclic c(processes, af::dim4(lhs.dims[0], rhs.dims[1]), lhs.block.type());
  const Cyclic a(processes, *lhs.grid, lhs.block), b(processes, *rhs.grid, rhs.block);
  const int inner = static_cast<int>(lhs.dims[1]);
  processes.call.agree();
  routines.gemm(lhs.form, rhs.form, &c.dims[0], &c.dims[1], &inner, routines.one, WHOLE(a), WHOLE(b), routines.one,
                WHOLE(c));
  return c;
}

Cyclic solution(const Processes& processes, const Routines& routines, const Operand& a, const Operand& b) {
  const Cyclic lu(processes, *a.grid, a.block);
  Cyclic x(processes, *b.grid, b.block);
  std::vector<int> pivots(lu.local_dims[0] + Cyclic::kTile);
  int info = 0;
  processes.call.agree();
  routines.getrf(&lu.dims[0], &lu.dims[1], WHOLE(lu), pivots.data(), &info);
  require(info >= 0, AF_ERR_INTERNAL, "p?getrf refused argument ", -info);
  refuse_singular(processes, routines, lu);
  processes.call.agree();
  routines.getrs(a.form, &x.dims[0], &x.dims[1], WHOLE(lu), pivots.data(), WHOLE(x), &info, 1);
  require(info == 0, AF_ERR_INTERNAL, "p?getrs refused argument ", -info);
  return x;
}

}  // namespace
}  // namespace jfire::mpi

using namespace jfire;
using namespace jfire::mpi;

af_err jf_mpi_matmul(af_array* out, jf_mpi_comm comm, jf_mpi_grid out_grid, jf_mpi_grid lhs_grid, af_array lhs,
                     jf_mpi_grid rhs_grid, af_array rhs, af_mat_prop lhs_form, af_mat_prop rhs_form) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    const auto grid = grid_of(call, out_grid);
    const Operand a(call, lhs_grid, lhs, lhs_form, "lhs"), b(call, rhs_grid, rhs, rhs_form, "rhs");
    const Routines routines = routines_for(a, b);
    require(a.dims[1] == b.dims[0], AF_ERR_SIZE, "cannot multiply ", text_of(a.dims), " by ", text_of(b.dims));
    const af::dim4 dims(a.dims[0], b.dims[1]);
    require(grid->dims == dims, AF_ERR_SIZE, "the product is ", text_of(dims), ", but out_grid is for ",
            text_of(grid->dims));
    af::array result = product(Processes(call), routines, a, b).to_local(*grid);
    call.commit();
    *out = result.release();
  });
}

af_err jf_mpi_solve(af_array* x, jf_mpi_comm comm, jf_mpi_grid a_grid, af_array a, jf_mpi_grid b_grid, af_array b,
                    af_mat_prop form) {
  return collective(comm, [&](Call& call) {
    NON_NULL(x);
    const Operand matrix(call, a_grid, a, form, "a"), sides(call, b_grid, b, AF_MAT_NONE, "b");
    const Routines routines = routines_for(matrix, sides);
    require(matrix.dims[0] == matrix.dims[1], AF_ERR_SIZE, "a is ", text_of(matrix.grid->dims), ", not square");
    require(matrix.dims[0] == sides.dims[0], AF_ERR_SIZE, "a is ", text_of(matrix.dims), ", but b is ",
            text_of(sides.dims));
    af::array result = solution(Processes(call), routines, matrix, sides).to_local(*sides.grid);
    call.commit();
    *x = result.release();
  });
}
