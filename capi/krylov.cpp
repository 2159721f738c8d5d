// The iterative solvers of <jfire.h>.
#include <algorithm>

#include "capi/handles.hpp"
#include "core/expr/views.hpp"
#include "sparse/iterative.hpp"
#include "sparse/operations.hpp"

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

jf_solver_options options_from(const jf_solver_options* given) {
  const jf_solver_options options = given ? *given : jf_solver_options{};
  const int preconditioner = number_of(options.preconditioner);
  require(preconditioner >= JF_PRECONDITIONER_NONE && preconditioner <= JF_PRECONDITIONER_ILU, AF_ERR_ARG,
          preconditioner, " is not a preconditioner");
  return options;
}

Array guess_from(const jf_solver_options& options) { return options.guess ? ARRAY(options.guess) : Array(); }

void give(af_array* x, jf_solver_report* report, const sparse::Solution& solution, const sparse::Stopping& stopping) {
  const jf_solver_report& outcome = solution.report;
  require(report || outcome.status == JF_SOLVER_CONVERGED, AF_ERR_RUNTIME, "no convergence in ", outcome.iterations,
          " iterations: ", reason(outcome.status), ", with a relative residual of ", outcome.residual,
          " and a tolerance of ", stopping.tolerance);
  *x = make_handle(solution.x);
  if (report) *report = outcome;
}

af_err solve(sparse::Method method, af_array* x, jf_solver_report* report, af_array a, af_array b,
             const jf_solver_options* given, const char* function = __builtin_FUNCTION()) {
  const auto body = [&] {
    NON_NULL(x);
    const jf_solver_options options = options_from(given);
    const Array matrix = peek_sparse(a, "a");  // The callback may release the handle.
    const sparse::Stopping stopping = stopping_from(options, matrix->type);
    give(x, report,
         sparse::solve_iteratively(method, sparse::matrix_of(matrix), ARRAY(b), guess_from(options),
                                   options.preconditioner, stopping),
         stopping);
  };
  return guard(body, function);
}

template <class Callback>
void call_back(const char* name, const Callback& callback) {
  const Unlocked unlocked;
  const af_err code = callback();
  if (code == AF_SUCCESS) return;
  char* message = nullptr;
  af_get_last_error(&message, nullptr);
  const std::unique_ptr<char, decltype(&af_free_host)> owner(message, af_free_host);
  fail(code, "the system's ", name, " failed", message && *message ? ": " : "", message ? message : "");
}

std::vector<Node*> readers_of(const Array& a) {
  std::vector<Node*> found;
  for (Node* reader = a->is_load() ? a->buffer->readers : nullptr; reader; reader = reader->next_reader) {
    found.push_back(reader);
  }
  return found;
}

/// A handle that the caller's function gets or gives.
struct Passed {
  ~Passed() {
    if (is_live(handle)) release_handle(handle);
  }
  af_array handle = nullptr;
};

/// The solver goes on to overwrite x, so whatever the caller has kept of it gets a copy.
Array product(const jf_system& system, const Shape& shape, const Array& given) {
  const Array x = contiguous(given);
  const std::vector<Node*> own = readers_of(x);
  Array y;
  {
    const Passed in{make_handle(clone(*reshape(x, shape)))};
    Passed out;
    call_back("multiply", [&] { return system.multiply(system.context, &out.handle, in.handle); });
    const Array result = [&] {
      const Unstaged unstaged;
      return settled(peek(out.handle, "the product"));
    }();
    require(result->type == x->type && result->shape == shape, AF_ERR_SIZE, "the product is ", name_of(result->type),
            " of shape ", result->shape, ", not ", name_of(x->type), " of shape ", shape);
    y = contiguous(moved(*active_backend, result));
  }
  for (Node* reader : readers_of(x)) {
    if (std::find(own.begin(), own.end(), reader) == own.end()) detach(Array(reader));
  }
  return flat(y);
}

sparse::Operator preconditioner_of(const jf_system& system, jf_preconditioner kind, const Array& b) {
  if (kind == JF_PRECONDITIONER_NONE) return {};
  const Array block = peek_sparse(system.block, "the block to precondition with");
  if (b->elements() == 0 && block->elements() == 0) return [](const Array& v) { return v; };
  sparse::check_system(sparse::matrix_of(block), flat(b));
  return sparse::make_preconditioner(kind, sparse::matrix_of(block).by_rows());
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

af_err jf_solve_system(af_array* x, jf_solver_report* report, jf_method method, const jf_system* system, af_array b,
                       const jf_solver_options* options) {
  return guard([&] {
    NON_NULL(x), NON_NULL(NON_NULL(system)->multiply);
    const int number = number_of(method);
    require(number >= JF_METHOD_CG && number <= JF_METHOD_GMRES, AF_ERR_ARG, number, " is not a method");
    // A call must not begin anew once other processes have heard from it.
    if (!active_backend->has_doubles) throw HostOnly{};
    const jf_solver_options chosen = options_from(options);
    const Array right = ARRAY(b);
    const sparse::Stopping stopping = stopping_from(chosen, right->type);
    const sparse::Operator precondition = preconditioner_of(*system, chosen.preconditioner, right);
    const auto multiply = [&](const Array& v) { return product(*system, right->shape, v); };
    const sparse::Combine combine = [&](double* values, Index count, Op op) {
      call_back("combine", [&] {
        return system->combine(system->context, values, count, op == Op::add ? AF_BINARY_ADD : AF_BINARY_MAX);
      });
    };
    give(x, report,
         sparse::solve_system(static_cast<sparse::Method>(number), multiply, precondition,
                              system->combine ? combine : nullptr, right, guess_from(chosen), stopping),
         stopping);
  });
}
