// Distributed sparse matrices, against dense products of the whole matrix on every rank.
#include <jfire/mpi_sparse.h>

#include <random>

#include "support.hpp"

namespace jfire::test {
namespace {

constexpr int kOrder = 61;

struct Rows {
  int first, count;
};

/// Uneven, and with none on rank 1 of three or more.
Rows my_rows() {
  const auto cut = [](int r) { return r == size ? kOrder : r == 0 ? 0 : 7 + 11 * std::max(r - 2, 0); };
  return {cut(rank), cut(rank + 1) - cut(rank)};
}

af::array mine(const af::array& vector) {
  return af::lookup(vector, af::range(af::dim4(my_rows().count), 0, s32) + my_rows().first, 0);
}

/// A symmetric, diagonally dominant matrix, with links all over it. Each entry is given in two halves, out of order.
struct Problem {
  explicit Problem(af_dtype type, af_dtype index_type = s64) {
    std::vector<double> dense(size_t{kOrder} * kOrder);
    std::minstd_rand random;
    for (int i = 0; i < kOrder; ++i) {
      for (int j = 0; j < i; ++j) dense[i + kOrder * j] = dense[j + kOrder * i] = random() % 9 == 0 ? -1 : 0;
      dense[i + kOrder * i] = 20 + 3 * i;
    }
    std::vector<double> halves;
    std::vector<dim_t> places, bounds{0};
    for (int i = my_rows().first; i < my_rows().first + my_rows().count; ++i) {
      for (int k = 2 * kOrder - 1; k >= 0; --k) {
        const double value = dense[i + kOrder * (k % kOrder)];
        if (value != 0) halves.push_back(value / 2), places.push_back(k % kOrder);
      }
      bounds.push_back(static_cast<dim_t>(places.size()));
    }
    whole = af::array(kOrder, kOrder, dense.data());
    values = af::array(static_cast<dim_t>(halves.size()), halves.data()).as(type);
    starts = af::array(static_cast<dim_t>(bounds.size()), bounds.data()).as(index_type);
    columns = af::array(static_cast<dim_t>(places.size()), places.data()).as(index_type);
    check(jf_mpi_create_matrix(&matrix, world, values.get(), starts.get(), columns.get()));
    x = sample(kOrder, type, 3);
    b = af::sum(whole.as(type) * x.T(), 1);
  }
  ~Problem() { jf_mpi_release_matrix(matrix); }

  af_err solve(jf_method method, const af::array& right, const jf_solver_options& options,
               af::array* solution = nullptr) {
    af_array handle = nullptr;
    const af_err code = jf_mpi_solve_sparse(&handle, &report, world, method, matrix, right.get(), &options);
    const af::array owner(handle);
    if (solution) *solution = owner;
    return code;
  }

  af::array whole, values, starts, columns, x, b;
  jf_mpi_matrix matrix = nullptr;
  jf_solver_report report{};
};

TEST(Sparse, AProductIsTheRanksPartOfTheWholeOne) {
  for (const af_dtype type : {f32, f64, c64}) {
    const Problem problem(type, type == f32 ? s32 : s64);
    EXPECT_TRUE(same(af::array(ask(jf_mpi_multiply, world, problem.matrix, mine(problem.x).get())), mine(problem.b)));
  }
}

TEST(Sparse, EveryMethodAndPreconditionerFindsTheSolution) {
  for (const af_dtype type : {f64, c32}) {
    Problem problem(type);
    for (const jf_method method : {JF_METHOD_CG, JF_METHOD_BICGSTAB, JF_METHOD_GMRES}) {
      dim_t plain = 0;
      for (const jf_preconditioner kind : {JF_PRECONDITIONER_NONE, JF_PRECONDITIONER_JACOBI, JF_PRECONDITIONER_ILU}) {
        jf_solver_options options{};
        options.preconditioner = kind;
        af::array found;
        EXPECT_EQ(problem.solve(method, mine(problem.b), options, &found), AF_SUCCESS);
        EXPECT_EQ(problem.report.status, JF_SOLVER_CONVERGED);
        EXPECT_LE(af::norm(found - mine(problem.x)), (type == f64 ? 1e-7 : 1e-3) * af::norm(problem.x));
        if (kind == JF_PRECONDITIONER_NONE) plain = problem.report.iterations;
        EXPECT_EQ(problem.report.iterations < plain, kind != JF_PRECONDITIONER_NONE);
      }
    }
  }
}

TEST(Sparse, TakesTheIterationsOfOneNode) {
  Problem problem(f64);
  jf_solver_report alone{};
  jf::cg(af::sparse(problem.whole), problem.b, {}, &alone);
  EXPECT_EQ(problem.solve(JF_METHOD_CG, mine(problem.b), {}), AF_SUCCESS);
  EXPECT_EQ(problem.report.iterations, alone.iterations);
}

TEST(Sparse, HasACxxFace) {
  const Problem p(f64);
  const jf::mpi::SparseMatrix a(jf::mpi::Comm(MPI_COMM_WORLD), p.values, p.starts, p.columns);
  EXPECT_LE(af::norm(a.solve(JF_METHOD_CG, a.multiply(mine(p.x))) - mine(p.x)), 1e-7 * af::norm(p.x));
}

TEST(Sparse, OneRankCancelsForAll) {
  Problem problem(f64);
  jf_solver_options options{};
  if (is_last()) options.progress = [](void*, dim_t iterations, double) { return iterations < 3; };
  EXPECT_EQ(problem.solve(JF_METHOD_GMRES, mine(problem.b), options), AF_SUCCESS);
  EXPECT_EQ(problem.report.status, JF_SOLVER_CANCELLED);
  EXPECT_EQ(problem.report.iterations, 3);
}

TEST(Sparse, WhatIsWrongOnOneRankFailsOnAll) {
  Problem p(f64), other(f64);
  const auto on_last = [](const af::array& wrong, const af::array& right) { return is_last() ? wrong : right; };
  jf_mpi_matrix made = nullptr;
  af_array out = nullptr;
  const af::array b = mine(p.b), far = on_last(p.columns + 1, p.columns), late = on_last(p.starts + 1, p.starts);
  const af::array longer = on_last(af::join(0, b, b), b), broken = on_last(b * af::NaN, b);
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_create_matrix(&made, world, p.values.get(), p.starts.get(), far.get()),
                 "column is 61");
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_create_matrix(&made, world, p.values.get(), late.get(), p.columns.get()),
                 last_rank());
  EXPECT_REFUSED(AF_ERR_SIZE, jf_mpi_multiply(&out, world, p.matrix, longer.get()), last_rank());
  EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_solve_sparse(&out, nullptr, world, JF_METHOD_CG, p.matrix, broken.get(), nullptr),
                 last_rank(), "NaN");
  jf_solver_options brief{};
  brief.max_iterations = 2;
  EXPECT_REFUSED(AF_ERR_RUNTIME, jf_mpi_solve_sparse(&out, nullptr, world, JF_METHOD_CG, p.matrix, b.get(), &brief),
                 "no convergence");
  if (size > 1) {
    EXPECT_REFUSED(AF_ERR_ARG, jf_mpi_multiply(&out, world, is_last() ? other.matrix : p.matrix, b.get()), "matrix");
    EXPECT_REFUSED(
        AF_ERR_ARG,
        jf_mpi_solve_sparse(&out, nullptr, world, JF_METHOD_CG, p.matrix, b.get(), is_last() ? &brief : nullptr),
        "max_iterations");
  }
  EXPECT_EQ(made, nullptr);
  EXPECT_EQ(out, nullptr);
}

}  // namespace
}  // namespace jfire::test
