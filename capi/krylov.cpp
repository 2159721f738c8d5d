// The iterative solvers of <jfire.h>.
#include "capi/handles.hpp"
#include "sparse/iterative.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

/// Lets other calls in for as long as it lives.
class Unlocked {
 public:
  Unlocked() { library_lock().unlock(); }
  ~Unlocked() {
    library_lock().lock();
    active_backend = backend_;
    staging = staging_;
  }

 private:
  Backend* backend_ = active_backend;
  Staging* staging_ = std::exchange(staging, nullptr);
};

sparse::Stopping stopping_from(const jf_solver_options& options, Type type) {
  require(options.tolerance >= 0, AF_ERR_ARG, "tolerance is ", options.tolerance, ", not 0 or more");
  require(options.max_iterations >= 0, AF_ERR_ARG, "max_iterations is negative: ", options.max_iterations);
  require(options.restart >= 0, AF_ERR_ARG, "restart is negative: ", options.restart);
  const double usual = is_double(type) ? 1e-8 : 1e-4;
  sparse::Stopping stopping{options.tolerance > 0 ? options.tolerance : usual,
                            options.max_iterations > 0 ? options.max_iterations : 10000,
                            options.restart > 0 ? options.restart : 30,
                            {}};
  if (options.progress) {
    stopping.progress = [options](Index iterations, double residual) {
      const Unlocked unlocked;
      const OneThread threads(false);
      return options.progress(options.context, iterations, residual);
    };
  }
  return stopping;
}

const char* reason(jf_solver_status status) {
  return status == JF_SOLVER_ITERATION_LIMIT ? "the limit was reached"
         : status == JF_SOLVER_STAGNATED     ? "the residual stopped falling"
         : status == JF_SOLVER_BREAKDOWN     ? "the method broke down"
                                             : "the callback cancelled it";
}

af_err solve(sparse::Method method, af_array* x, jf_solver_report* report, af_array a, af_array b,
             const jf_solver_options* given, const char* function = __builtin_FUNCTION()) {
  const auto body = [&] {
    NON_NULL(x);
    const jf_solver_options options = given ? *given : jf_solver_options{};
    const int preconditioner = number_of(options.preconditioner);
    require(preconditioner >= JF_PRECONDITIONER_NONE && preconditioner <= JF_PRECONDITIONER_ILU, AF_ERR_ARG,
            preconditioner, " is not a preconditioner");
    const Array matrix = peek_sparse(a, "a");  // The callback may release the handle.
    const sparse::Stopping stopping = stopping_from(options, matrix->type);
    const auto [solution, outcome] =
        sparse::solve_iteratively(method, sparse::matrix_of(matrix), ARRAY(b),
                                  options.guess ? ARRAY(options.guess) : Array(), options.preconditioner, stopping);
    require(report || outcome.status == JF_SOLVER_CONVERGED, AF_ERR_RUNTIME, "no convergence in ", outcome.iterations,
            " iterations: ", reason(outcome.status), ", with a relative residual of ", outcome.residual,
            " and a tolerance of ", stopping.tolerance);
    *x = make_handle(as_value(solution));
    if (report) *report = outcome;
  };
  return guard(body, function);
}

}  // namespace

af_err jf_cg(af_array* x, jf_solver_report* report, af_array a, af_array b, const jf_solver_options* options) {
  return solve(sparse::Method::cg, x, report, a, b, options);
}

af_err jf_bicgstab(af_array* x, jf_solver_report* report, af_array a, af_array b, const jf_solver_options* options) {
  return solve(sparse::Method::bicgstab, x, report, a, b, options);
}

af_err jf_gmres(af_array* x, jf_solver_report* report, af_array a, af_array b, const jf_solver_options* options) {
  return solve(sparse::Method::gmres, x, report, a, b, options);
}
