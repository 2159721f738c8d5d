#include <numeric>
#include <vector>

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/ops/elementwise.hpp"
#include "linalg/factor.hpp"
#include "sparse/cuda/cusparse.hpp"
#include "sparse/iterative.hpp"
#include "sparse/kernels.hpp"

namespace jfire::sparse {
namespace {

template <class T>
bool is_finite(T value) {
  return !is_nan(math::sub(value, value));
}

/// ILU(0), in host memory. L has a unit diagonal, which is not stored.
template <class T>
struct IncompleteFactors {
  std::vector<int> starts, columns, diagonal;
  std::vector<T> values, inverse_pivots;

  explicit IncompleteFactors(const Rows& a)
      : starts(to_host<int>(a.starts)), columns(to_host<int>(a.columns)), values(to_host<T>(a.values)) {
    std::vector<int> place(a.height(), -1);  // Of each column's latest entry.
    for (int i = 0; i < a.height(); ++i) {
      for (int k = starts[i]; k < starts[i + 1]; ++k) place[columns[k]] = k;
      require(place[i] >= starts[i], AF_ERR_ARG, "incomplete LU needs an entry on the diagonal, and row ", i,
              " has none");
      for (int k = starts[i]; k < place[i]; ++k) eliminate(i, k, place);
      const T inverse = math::div(convert<T>(1), values[place[i]]);
      require(is_nonzero(inverse) && is_finite(inverse), AF_ERR_ARG, "incomplete LU meets a pivot in row ", i,
              " that is zero or not finite");
      diagonal.push_back(place[i]);
      inverse_pivots.push_back(inverse);
    }
  }

  /// Subtracts the multiple of an earlier row that clears entry k of row i, where both rows have entries.
  void eliminate(int i, int k, const std::vector<int>& place) {
    const int row = columns[k];
    const T factor = values[k] = math::mul(values[k], inverse_pivots[row]);
    const auto subtract = [&](int to, int from) {
      values[to] = math::sub(values[to], math::mul(factor, values[from]));
    };
    const int begin = diagonal[row] + 1, end = starts[row + 1];
    if ((end - begin) / 16 <= starts[i + 1] - k) {
      for (int j = begin; j < end; ++j) {
        if (place[columns[j]] >= starts[i]) subtract(place[columns[j]], j);
      }
      return;
    }
    // A long row that many short ones refer to would make this quadratic.
    for (int to = k + 1; to < starts[i + 1]; ++to) {
      const auto j = static_cast<int>(first_not_below(columns.data(), begin, end, columns[to]));
      if (j < end && columns[j] == columns[to]) subtract(to, j);
    }
  }
};

/// A solve with one triangle. Rows that do not wait for each other are put side by side, so that their work overlaps.
template <class T>
class Sweep {
 public:
  Sweep(const IncompleteFactors<T>& lu, bool upper) {
    constexpr Index kWindow = 1 << 13;  // The rows that are reordered together, whose unknowns stay in the cache.
    const auto height = static_cast<Index>(lu.diagonal.size());
    const auto begin = [&](int i) { return upper ? lu.diagonal[i] + 1 : lu.starts[i]; };
    const auto end = [&](int i) { return upper ? lu.starts[i + 1] : lu.diagonal[i]; };
    std::vector<int> level(height), order(height);
    for (Index n = 0; n < height; ++n) {
      const int i = order[n] = static_cast<int>(upper ? height - 1 - n : n);
      level[i] = static_cast<int>(n / kWindow * kWindow);
      for (int k = begin(i); k < end(i); ++k) level[i] = greater(level[i], level[lu.columns[k]] + 1);
    }
    std::vector<int> places(height + 1);
    for (const int each : level) ++places[each + 1];
    std::partial_sum(places.begin(), places.end(), places.begin());
    steps_.resize(height);
    for (const int i : order) {
      steps_[places[level[i]]++] = {i, end(i) - begin(i), upper ? lu.inverse_pivots[i] : convert<T>(1)};
    }
    for (const Step& step : steps_) {
      columns_.insert(columns_.end(), lu.columns.begin() + begin(step.row), lu.columns.begin() + end(step.row));
      values_.insert(values_.end(), lu.values.begin() + begin(step.row), lu.values.begin() + end(step.row));
    }
  }

  /// `x` may be `b`.
  void solve(T* x, const T* b) const {
    std::size_t k = 0;
    for (const Step& step : steps_) {
      T sum = b[step.row];
      for (const std::size_t end = k + step.length; k < end; ++k)
        sum = math::sub(sum, math::mul(values_[k], x[columns_[k]]));
      x[step.row] = math::mul(sum, step.scale);
    }
  }

 private:
  struct Step {
    int row, length;
    T scale;
  };

  std::vector<Step> steps_;
  std::vector<int> columns_;
  std::vector<T> values_;
};

template <class T>
Operator incomplete_lu_as(const Rows& a) {
  if (active_backend->id == JF_BACKEND_HIP) throw HostOnly{};
  const IncompleteFactors<T> lu(a);
#ifdef JFIRE_CUDA
  if (on_device()) return cuda::triangular_solves(a.with(upload(lu.values.data(), a.type(), a.values->shape)));
#endif
  return [lower = Sweep<T>(lu, false), upper = Sweep<T>(lu, true)](const Array& b) {
    const Array dense = contiguous(b);
    Array x = allocate(b->type, b->shape);
    lower.solve(x->data<T>(), dense->data<T>());
    upper.solve(x->data<T>(), x->data<T>());
    return x;
  };
}

}  // namespace

Operator jacobi(const Rows& a) {
  const Array diagonal = diagonal_of(a);
  if (const Index row = linalg::first_true(is_zero(diagonal)); row >= 0) {
    fail(AF_ERR_ARG, "the Jacobi preconditioner divides by the diagonal, which is 0 in row ", row);
  }
  return [inverse = evaluate(1.0 / diagonal)](const Array& r) { return r * inverse; };
}

Operator incomplete_lu(const Rows& a) {
  need_kokkos();
  return linalg::visit_inexact(a.type(), [&](auto tag) { return incomplete_lu_as<typename decltype(tag)::type>(a); });
}

}  // namespace jfire::sparse
