// <jfire/mpi_sparse.h>.
#include <jfire/mpi_sparse.h>

#include "interop/mpi/matrix.hpp"

using namespace jfire;
using namespace jfire::mpi;

namespace {

/// What the solver's functions share. Each message follows an agreement, so a rank that fails ends the solve on all.
struct Solve {
  Call& call;
  const Matrix& matrix;
  const jf_solver_options& options;
  std::exception_ptr error = nullptr;

  /// Keeps an exception from the C interface.
  template <class Body>
  static af_err run(void* context, const Body& body) noexcept {
    Solve& solve = *static_cast<Solve*>(context);
    try {
      if (!solve.error) body(solve);
    } catch (...) {
      solve.error = std::current_exception();
    }
    return solve.error ? AF_ERR_RUNTIME : AF_SUCCESS;
  }

  void combine(double* values, dim_t count, af_binary_op op) {
    call.agree();
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, values, static_cast<int>(count), MPI_DOUBLE,
                            op == AF_BINARY_ADD ? MPI_SUM : MPI_MAX, call.comm.all));
  }

  bool on_any_rank(bool mine) {
    double value = mine;
    return combine(&value, 1, AF_BINARY_MAX), value != 0;
  }
};

af_err multiply(void* context, af_array* out, af_array x) {
  return Solve::run(context, [&](Solve& s) { check(af_retain_array(out, s.matrix.multiply(s.call, DENSE(x)).get())); });
}

af_err combine(void* context, double* values, dim_t count, af_binary_op op) {
  return Solve::run(context, [&](Solve& s) { s.combine(values, count, op); });
}

bool progress(void* context, dim_t iterations, double residual) {
  bool stops = true;
  Solve::run(context, [&](Solve& s) {
    stops = s.on_any_rank(s.options.progress && !s.options.progress(s.options.context, iterations, residual));
  });
  return !stops;
}

}  // namespace

af_err jf_mpi_create_matrix(jf_mpi_matrix* out, jf_mpi_comm comm, af_array values, af_array starts, af_array columns) {
  return collective(comm, [&](Call& call) {
    NON_NULL(out);
    *out =
        Handles<const Matrix>::add(std::make_shared<const Matrix>(call, DENSE(values), DENSE(starts), DENSE(columns)));
  });
}

af_err jf_mpi_release_matrix(jf_mpi_matrix a) {
  return local_call([&] { Handles<const Matrix>::remove(a, "a"); });
}

af_err jf_mpi_multiply(af_array* y, jf_mpi_comm comm, jf_mpi_matrix a, af_array x) {
  return collective(comm, [&](Call& call) {
    NON_NULL(y);
    const auto matrix = Handles<const Matrix>::at(a, "a");
    const af::array vector = DENSE(x);
    matrix->check_vector(call, vector, "x");
    const af::array product = matrix->multiply(call, vector);
    call.commit();
    check(af_retain_array(y, product.get()));
  });
}

af_err jf_mpi_solve_sparse(af_array* x, jf_solver_report* report, jf_mpi_comm comm, jf_method method, jf_mpi_matrix a,
                           af_array b, const jf_solver_options* options) {
  return collective(comm, [&](Call& call) {
    NON_NULL(x);
    const auto matrix = Handles<const Matrix>::at(a, "a");
    matrix->check_vector(call, DENSE(b), "b");
    const jf_solver_options given = options ? *options : jf_solver_options{};
    call.same("the method", method);
    call.same("the tolerance", given.tolerance);
    call.same("max_iterations", given.max_iterations);
    call.same("restart", given.restart);
    call.same("the preconditioner", given.preconditioner);
    call.same("whether there is a guess", given.guess != nullptr);

    Solve solve{call, *matrix, given};
    jf_solver_options own = given;
    own.progress = solve.on_any_rank(given.progress != nullptr) ? progress : nullptr;
    own.context = &solve;
    const jf_system system{multiply, combine, &solve, matrix->block().get()};
    jf_solver_report outcome{};
    af_array handle = nullptr;
    const af_err code = jf_solve_system(&handle, report ? &outcome : nullptr, method, &system, b, &own);
    const af::array solution(handle);
    if (solve.error) std::rethrow_exception(solve.error);
    check(code);
    call.commit();
    check(af_retain_array(x, solution.get()));
    if (report) *report = outcome;
  });
}
