// Products against plain loops, and solutions by their residuals.
#include <complex>
#include <filesystem>
#include <fstream>
#include <jfire/mpi_dense.hpp>
#include <random>
#include <regex>
#include <set>

#include "support.hpp"

namespace jfire::test {
namespace {

using namespace jf::mpi;
using Complex = std::complex<double>;

const af_mat_prop kForms[] = {AF_MAT_NONE, AF_MAT_TRANS, AF_MAT_CTRANS};

std::vector<af_dtype> floats() {
  if (af::getActiveBackend() == AF_BACKEND_OPENCL) return {f64};
  return {f32, f64, c32, c64};
}

/// A matrix in host memory.
struct Plain {
  Plain(const af::array& a, af_mat_prop form = AF_MAT_NONE) : height(a.dims(0)), values(a.elements()), form(form) {
    if (!values.empty()) a.as(c64).host(values.data());
  }
  Complex operator()(dim_t i, dim_t j) const {
    if (form == AF_MAT_NONE) return values[i + j * height];
    return form == AF_MAT_TRANS ? values[j + i * height] : std::conj(values[j + i * height]);
  }

  dim_t height;
  std::vector<Complex> values;
  af_mat_prop form;
};

/// The largest error in c = a b, relative to the terms of its element.
double error_of(const Plain& a, const Plain& b, const af::array& result, dim_t inner) {
  const Plain c(result);
  double worst = 0;
  for (dim_t j = 0, columns = result.dims(1); j < columns; ++j) {
    for (dim_t i = 0; i < c.height; ++i) {
      Complex sum = 0;
      double terms = 1e-300;
      for (dim_t k = 0; k < inner; ++k) {
        const Complex term = a(i, k) * b(k, j);
        sum += term, terms += std::abs(term.real()) + std::abs(term.imag());
      }
      const double error = std::abs(sum - c(i, j)) / terms;
      worst = std::isnan(error) ? INFINITY : std::max(worst, error);
    }
  }
  return worst;
}

/// Rows, columns, the default cut, or everything on the last rank. Some have halos.
Grid any_grid(dim_t rows, dim_t columns, std::mt19937& random) {
  GridOptions options(2, random() % 2, false);
  const unsigned kind = random() % 4;
  if (kind == 2) return {everyone(), af::dim4(rows, columns), options};
  options.ranks[kind % 2] = size;
  if (kind < 2) return {everyone(), af::dim4(rows, columns), options};
  return Grid::fromBlocks(everyone(), af::dim4(rows, is_last() ? columns : 0), options);
}

Field spread(const af::array& a, std::mt19937& random) { return scatter(any_grid(a.dims(0), a.dims(1), random), a); }

af::array in_shape(dim_t rows, dim_t columns, af_mat_prop form, af_dtype type, int seed) {
  return sample(form == AF_MAT_NONE ? af::dim4(rows, columns) : af::dim4(columns, rows), type, seed);
}

TEST(Dense, ProductsAreExactOnSmallIntegers) {
  std::mt19937 random(1);
  const dim_t shapes[][3] = {{1, 1, 1}, {130, 67, 5}, {3, 200, 129}, {65, 2, 260}, {0, 3, 2}, {4, 0, 3}, {2, 5, 0}};
  for (const af_dtype type : floats()) {
    for (const auto& [m, k, n] : shapes) {
      const af_mat_prop left = kForms[random() % 3], right = kForms[random() % 3];
      const af::array a = in_shape(m, k, left, type, 1), b = in_shape(k, n, right, type, 2);
      const Field lhs = spread(a, random), rhs = spread(b, random);
      const Field c = matmul(any_grid(m, n, random), lhs, rhs, left, right);
      const af::array whole = gather(c);
      EXPECT_EQ(whole.type(), type);
      EXPECT_EQ(error_of({a, left}, {b, right}, whole, k), 0) << m << ' ' << k << ' ' << n << " of " << type;
      EXPECT_TRUE(same(c.local, scatter(c.grid, whole).local));
      EXPECT_TRUE(same(gather(matmul(lhs, rhs, left, right)), whole));
    }
  }
}

TEST(Dense, SolutionsHaveSmallResiduals) {
  std::mt19937 random(2);
  const dim_t shapes[][2] = {{1, 1}, {3, 70}, {64, 1}, {65, 2}, {200, 3}, {0, 2}, {4, 0}};
  int turn = 0;
  for (const af_dtype type : floats()) {
    for (const auto& [n, count] : shapes) {
      const af_mat_prop form = kForms[++turn % 3];
      const af::array a = sample(af::dim4(n, n), type, 3), b = sample(af::dim4(n, count), type, 4);
      const Field matrix = spread(a, random);
      const af::array x = gather(solve(matrix, spread(b, random), form));
      EXPECT_LT(error_of({a, form}, x, b, n), type == f32 || type == c32 ? 1e-5 : 1e-13) << n << " of " << type;
      EXPECT_TRUE(same(gather(matrix), a));
    }
  }
}

TEST(Dense, TakesViewsAndExpressions) {
  const af::array a = sample(af::dim4(70, 70), f64);
  const Field plain = scatter(Grid(everyone(), a.dims()), a);
  const Field view(plain.grid, af::flip(af::flip(plain.local, 0).copy(), 0)), lazy(plain.grid, plain.local * 2 / 2);
  EXPECT_TRUE(same(gather(matmul(view, lazy)), gather(matmul(plain, plain))));
  EXPECT_TRUE(same(gather(solve(lazy, view)), gather(solve(plain, plain))));
}

af_err solve_with(const af::array& whole, af::array* result = nullptr) {
  const Field a = scatter(Grid(everyone(), whole.dims()), whole);
  const af::array sides = sample(af::dim4(whole.dims(0)), whole.type());
  const Field b = scatter(Grid(everyone(), sides.dims()), sides);
  af_array x = nullptr;
  const af_err code = jf_mpi_solve(&x, world, a.grid.get(), a.local.get(), b.grid.get(), b.local.get(), AF_MAT_NONE);
  EXPECT_EQ(x != nullptr, code == AF_SUCCESS);
  const af::array owner(x);
  if (x && result) *result = gather(Field(b.grid, owner));
  return code;
}

TEST(Dense, SingularMatricesAreRefusedAsOnOneNode) {
  const double nine[] = {1, 2, 3, 4, 5, 6, 7, 8, 9}, scaled[] = {1e-30, 0, 0, 1};
  const auto expect_singular = [](const af::array& a, const char* where) {
    EXPECT_TRUE(is_refusal(AF_ERR_ARG, solve_with(a), "jf_mpi_solve", {"singular", where})) << a.type();
  };
  for (const af_dtype type : floats()) {
    expect_singular(af::array(3, 3, nine).as(type), "pivot 2");
    af::array holed = sample(af::dim4(150, 150), type);
    holed.col(140) = 0;
    expect_singular(holed, "pivot 140");
    EXPECT_EQ(solve_with(af::array(2, 2, scaled).as(type)), AF_SUCCESS);
  }
  af::array dependent = sample(af::dim4(150, 150), f64);
  dependent.col(149) = dependent.col(3) / 3 + dependent.col(70) / 7;
  expect_singular(dependent, "pivot 149");
}

TEST(Dense, NanReachesTheSolution) {
  for (const int column : {0, 100}) {
    af::array a = sample(af::dim4(150, 150), f64), x;
    a(af::seq(column, 149), column) = NAN;
    EXPECT_EQ(solve_with(a, &x), AF_SUCCESS);
    EXPECT_TRUE(std::isnan(Plain(x)(0, 0).real()));
  }
}

TEST(Dense, WrongArgumentsFailOnAllRanks) {
  const Grid square(everyone(), af::dim4(8, 8)), wide(everyone(), af::dim4(7, 8)), deep(everyone(), af::dim4(8, 8, 2));
  const Field a(square, f64), single(square, f32), whole(square, s32), w(wide, f64), d(deep, f64);
  af_array out = nullptr;
  const auto refused = [&](af_err code, const Field& lhs, const Field& rhs, af_mat_prop form, const char* cause) {
    const Field &l = is_last() ? lhs : a, &r = is_last() ? rhs : a;
    const af_mat_prop f = is_last() ? form : AF_MAT_NONE;
    const jf_mpi_grid left = l.grid.get(), right = r.grid.get();
    EXPECT_REFUSED(code, jf_mpi_matmul(&out, world, square.get(), left, l.local.get(), right, r.local.get(), f, f),
                   last_rank(), cause);
    EXPECT_REFUSED(code, jf_mpi_solve(&out, world, left, l.local.get(), right, r.local.get(), f), last_rank(), cause);
  };
  refused(AF_ERR_DIFF_TYPE, a, single, AF_MAT_NONE, "f64 and f32");
  refused(AF_ERR_TYPE, whole, whole, AF_MAT_NONE, "s32");
  refused(AF_ERR_SIZE, a, w, AF_MAT_NONE, "[7 8 1 1]");
  refused(AF_ERR_SIZE, w, a, AF_MAT_NONE, "[7 8 1 1]");
  refused(AF_ERR_BATCH, d, a, AF_MAT_NONE, "not one matrix");
  refused(AF_ERR_ARG, a, a, AF_MAT_UPPER, "the form of");
  if (size > 1) refused(AF_ERR_ARG, a, a, AF_MAT_TRANS, "in form T");
  if (size > 1) refused(AF_ERR_ARG, single, single, AF_MAT_NONE, "f32");
  EXPECT_EQ(out, nullptr);
}

TEST(Dense, RefusesWhatScalapackCannotIndex) {
  const dim_t n = 1 << 20;
  const Field column(Grid(everyone(), af::dim4(n)), f64);
  EXPECT_THROW(
      try { matmul(column, column, AF_MAT_NONE, AF_MAT_TRANS); } catch (const af::exception& error) {
        EXPECT_EQ(error.err(), AF_ERR_SIZE);
        throw;
      },
      af::exception);
}

TEST(Dense, WorksOnPartOfTheRanks) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  const Comm comm(half);
  MPI_Comm_free(&half);
  const af::array whole = sample(af::dim4(70, 70), f64, rank % 2);
  const Field a = scatter(Grid(comm, whole.dims()), whole);
  for (int i = 0; i <= rank % 2; ++i) EXPECT_EQ(error_of(whole, whole, gather(matmul(a, a)), 70), 0);
}

TEST(Dense, TheProcessHasOneBlas) {
  const std::regex name(R"(/\S*/lib(openblas|blas\.|lapack\.|blis|mkl_core|flexiblas\.)\S*)");
  std::set<std::filesystem::path> folders;
  std::ifstream maps("/proc/self/maps");
  std::smatch found;
  for (std::string line; std::getline(maps, line);) {
    if (std::regex_search(line, found, name)) folders.insert(std::filesystem::path(found.str()).parent_path());
  }
  EXPECT_EQ(folders.size(), 1U) << testing::PrintToString(folders);
}

}  // namespace
}  // namespace jfire::test
