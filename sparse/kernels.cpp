#include "sparse/kernels.hpp"

#include "core/expr/evaluate.hpp"
#include "core/expr/views.hpp"
#include "core/launch.hpp"
#include "core/ops/elementwise.hpp"
#include "sparse/cuda/cusparse.hpp"

namespace jfire::sparse {
namespace {

/// The cost of one pass over a row of the mean length.
Index row_work(const Rows& rows) { return 32 + 16 * rows.entries() / greater<Index>(rows.height(), 1); }

template <class T>
struct RowsOutput {
  explicit RowsOutput(const Rows& rows)
      : starts(rows.starts->data<int>()), columns(pointer<int>(rows.columns)), values(pointer<T>(rows.values)) {}
  const int* starts;
  int* columns;
  T* values;
};

// A source of rows calls emit(column, value) for each entry of a row, in order.

template <class T>
struct Picked {
  RowsView<T> rows;
  const int* list;
  Slice slice;

  template <class Emit>
  JFIRE_HD void operator()(Index i, const Emit& emit) const {
    const Index last = slice.begin + (slice.count - 1) * slice.step;
    const Index row_end = rows.starts[list[i] + 1];
    const Index begin = first_not_below(rows.columns, rows.starts[list[i]], row_end, lesser(slice.begin, last));
    const Index end = first_not_below(rows.columns, begin, row_end, greater(slice.begin, last) + 1);
    const auto first = static_cast<int>(slice.begin);
    const auto step = static_cast<int>(slice.step);
    for (Index n = begin; n < end; ++n) {
      const Index k = step > 0 ? n : begin + end - 1 - n;
      const int distance = rows.columns[k] - first;
      if (step == 1) {
        emit(distance, rows.values[k]);
      } else if (distance % step == 0) {
        emit(distance / step, rows.values[k]);
      }
    }
  }
};

template <class T>
struct Merged {
  RowsView<T> a, b;
  Op op;

  template <class Emit>
  JFIRE_HD void operator()(Index i, const Emit& emit) const {
    const int a_end = a.starts[i + 1], b_end = b.starts[i + 1];
    for (int j = a.starts[i], k = b.starts[i]; j < a_end || k < b_end;) {
      const int a_column = j < a_end ? a.columns[j] : INT32_MAX;
      const int b_column = k < b_end ? b.columns[k] : INT32_MAX;
      const T x = a_column <= b_column ? a.values[j++] : T{};
      const T y = b_column <= a_column ? b.values[k++] : T{};
      if (op != Op::mul) {
        emit(lesser(a_column, b_column), op == Op::add ? math::add(x, y) : math::sub(x, y));
      } else if (a_column == b_column) {
        emit(a_column, math::mul(x, y));
      }
    }
  }
};

/// Counts a source's entries, and then stores them.
template <class T, class Source>
Rows build(Index height, Index width, Type type, Index work, const Source& source) {
  const Array counts = allocate(s32, column(height));
  int* const count_of = pointer<int>(counts);
  for_each(
      "jfire::sparse_count", height, work, KOKKOS_LAMBDA(Index i) {
        int count = 0;
        source(i, [&](int, T) { ++count; });
        count_of[i] = count;
      });
  Rows result = allocate_rows(counts, width, type);
  const RowsOutput<T> out(result);
  for_each(
      "jfire::sparse_fill", height, work, KOKKOS_LAMBDA(Index i) {
        int next = out.starts[i];
        source(i, [&](int at, T value) {
          out.columns[next] = at;
          out.values[next++] = value;
        });
      });
  return result;
}

template <class T>
void gather_as(T* out, const T* dense, Mapping mapping, const int* rows, const int* columns, Index count) {
  for_each(
      "jfire::sparse_gather", count, 64, KOKKOS_LAMBDA(Index k) {
        out[k] = dense[mapping.offset + mapping.axes[0].offset(rows[k]) + mapping.axes[1].offset(columns[k])];
      });
}

template <class T>
void scatter_as(T* dense, Index height, const T* values, const int* rows, const int* columns, Index count) {
  for_each(
      "jfire::sparse_scatter", count, 64, KOKKOS_LAMBDA(Index k) { dense[rows[k] + height * columns[k]] = values[k]; });
}

template <class T>
void diagonal_as(T* out, RowsView<T> a, Index height) {
  for_each(
      "jfire::sparse_diagonal", height, 64, KOKKOS_LAMBDA(Index i) {
        const Index k = first_not_below(a.columns, a.starts[i], a.starts[i + 1], i);
        out[i] = k < a.starts[i + 1] && a.columns[k] == i ? a.values[k] : T{};
      });
}

template <class T>
void multiply_as(T* y, const Rows& rows, const T* x, Index count) {
  const RowsView<T> a = rows.view<T>();
  const Index height = rows.height(), width = rows.width;
  for_each(
      "jfire::sparse_multiply", height, count, row_work(rows), KOKKOS_LAMBDA(Index i, Index j) {
        Total<T> sum{};
        for (int k = a.starts[i]; k < a.starts[i + 1]; ++k) {
          sum = math::add(sum, convert<Total<T>>(math::mul(a.values[k], x[a.columns[k] + width * j])));
        }
        y[i + height * j] = convert<T>(sum);
      });
}

}  // namespace

Array owners(const Rows& rows) {
  if (!portable_kernels()) return host::owners(rows);
  Array result = allocate(s32, column(rows.entries()));
  int* const out = pointer<int>(result);
  const int* const starts = rows.view().starts;
  const Index height = rows.height();
  for_each(
      "jfire::sparse_owners", rows.entries(), 64,
      KOKKOS_LAMBDA(Index k) { out[k] = static_cast<int>(first_not_below(starts, 0, height, k + 1) - 1); });
  return result;
}

bool is_canonical(const Rows& rows) {
  if (rows.entries() < 2) return true;
  if (!portable_kernels()) return host::is_canonical(rows);
  const Array failed = copy(constant(0, s32));
  int* const flag = failed->data<int>();
  const RowsView<char> a = rows.view();
  const Index height = rows.height();
  for_each(
      "jfire::sparse_check", rows.entries() - 1, 32, KOKKOS_LAMBDA(Index k) {
        if (a.columns[k] < a.columns[k + 1]) return;
        if (a.starts[first_not_below(a.starts, 0, height, k + 1)] != k + 1) *flag = 1;
      });
  return number<int>(failed) == 0;
}

Rows pick(const Rows& rows, const Array& list, const Slice& columns) {
  if (columns.count == 0) return no_entries(list->elements(), 0, rows.type());
  const Array places = contiguous(list);
  return visit_width(width_of(rows.type()), [&](auto tag) {
    using T = typename decltype(tag)::type;
    return build<T>(list->elements(), columns.count, rows.type(), row_work(rows),
                    Picked<T>{rows.view<T>(), pointer<int>(places), columns});
  });
}

Rows merge(Op op, const Rows& a, const Rows& b) {
  Rows result;
  visit_working_type(a.type(), [&](auto tag) {
    using T = typename decltype(tag)::type;
    result =
        build<T>(a.height(), a.width, a.type(), row_work(a) + row_work(b), Merged<T>{a.view<T>(), b.view<T>(), op});
  });
  return result;
}

Array gather(const Array& dense, const Entries& entries) {
  const Index count = entries.values->elements();
  if (count == 0 || dense->kind == Kind::constant) return make_constant(dense->type, column(count), dense->value);
  if (!dense->is_load()) evaluate(dense);
  Mapping mapping = dense->layout;
  for (const int axis : {0, 1}) {
    if (dense->shape[axis] == 1) mapping.axes[axis] = Axis::strided(0);
  }
  Array result = allocate(dense->type, column(count));
  visit_width(width_of(dense->type), [&](auto tag) {
    using T = typename decltype(tag)::type;
    gather_as(result->data<T>(), dense->buffer->as<T>(), mapping, entries.rows->data<int>(),
              entries.columns->data<int>(), count);
  });
  return result;
}

void scatter(const Array& dense, const Entries& entries) {
  const Array values = contiguous(entries.values);
  visit_width(width_of(dense->type), [&](auto tag) {
    using T = typename decltype(tag)::type;
    scatter_as(pointer<T>(dense), dense->shape[0], pointer<T>(values), pointer<int>(entries.rows),
               pointer<int>(entries.columns), values->elements());
  });
}

Array diagonal_of(const Rows& rows) {
  Array result = allocate(rows.type(), column(rows.height()));
  visit_width(width_of(rows.type()), [&](auto tag) {
    using T = typename decltype(tag)::type;
    diagonal_as(pointer<T>(result), rows.view<T>(), rows.height());
  });
  return result;
}

std::pair<Array, Array> count_products(const Rows& a, const Rows& b) {
  const Array sums = allocate(s64, column(a.height())), greatest = allocate(s64, column(a.height()));
  Index* const sum_of = pointer<Index>(sums);
  Index* const greatest_of = pointer<Index>(greatest);
  const RowsView<char> left = a.view(), right = b.view();
  for_each(
      "jfire::sparse_count", a.height(), row_work(a), KOKKOS_LAMBDA(Index i) {
        Index sum = 0, most = 0;
        for (int k = left.starts[i]; k < left.starts[i + 1]; ++k) {
          const Index length = right.starts[left.columns[k] + 1] - right.starts[left.columns[k]];
          sum += length;
          most = greater(most, length);
        }
        sum_of[i] = sum;
        greatest_of[i] = most;
      });
  return {sums, greatest};
}

Array multiply(const Rows& a, const Array& x) {
  const Shape shape = checked(x->shape.with(0, a.height()));
  if (a.entries() == 0 || shape.elements() == 0) return constant(0, x->type, shape);
  if (!portable_kernels()) return host::multiply(a, x);
  need_kokkos();
  const Array dense = contiguous(x);
  Array y = allocate(x->type, shape);
#ifdef JFIRE_CUDA
  if (on_device() && is_floating(x->type)) return cuda::multiply(y, a, dense), y;
#endif
  visit_working_type(x->type, [&](auto tag) {
    using T = typename decltype(tag)::type;
    multiply_as(y->data<T>(), a, dense->data<T>(), x->elements() / a.width);
  });
  return y;
}

}  // namespace jfire::sparse
