// Seeded random programs over a few variables, checked against a plain model. They mix lazy, shared and written arrays
// in ways that no list of cases would.
#include <gtest/gtest.h>

#include <random>

#include "model.hpp"

namespace jfire::test {
namespace {

constexpr Binary kAdd = {af_add, [](double a, double b) { return a + b; }};
constexpr Binary kMax = {af_maxof, [](double a, double b) { return std::max(a, b); }};
constexpr Binary kBinaries[] = {
    kAdd, kMax, {af_sub, [](double a, double b) { return a - b; }}, {af_mul, [](double a, double b) { return a * b; }}};

class Program {
 public:
  /// New arrays have extents up to those of `largest`.
  Program(unsigned seed, const Shape& largest, af_dtype type) : generator_(seed), largest_(largest), type_(type) {
    for (int i = 0; i < kVariables; ++i) variables_.push_back(fresh(random_shape()));
  }

  void run(int steps) {
#define STEP(name) std::pair(#name, &Program::name)
    const std::vector kinds = {STEP(create),  STEP(combine),   STEP(combine),     STEP(choose),      STEP(view),
                               STEP(reorder), STEP(reshape),   STEP(shift),       STEP(gather),      STEP(reduce),
                               STEP(retain),  STEP(retain),    STEP(write_slice), STEP(write_slice), STEP(write_slice),
                               STEP(scatter), STEP(overwrite), STEP(transpose),   STEP(evaluate),    STEP(inspect)};
#undef STEP
    for (int i = 0; i < steps && !testing::Test::HasFailure(); ++i) {
      const auto [name, step] = kinds[below(kinds.size())];
      const dim_t target = below(kVariables);
      history_ += std::string(" ") + name + std::to_string(target);
      ASSERT_NO_THROW((this->*step)(variables_[target])) << history_;
    }
    for (Tracked& variable : variables_) inspect(variable);
  }

 private:
  static constexpr int kVariables = 5;

  dim_t below(dim_t limit) { return generator_() % limit; }
  bool one_in(int odds) { return below(odds) == 0; }
  const Tracked& any() { return variables_[below(kVariables)]; }

  /// Extents from 1 to those of `limit`, and often the limit itself.
  Shape shape_within(Shape limit) {
    for (dim_t& extent : limit) extent = one_in(2) ? extent : 1 + below(extent);
    return limit;
  }
  Shape random_shape() { return shape_within(largest_); }

  Window window_in(const Shape& parent, const Shape& shape) {
    Window window{shape};
    for (int axis = 0; axis < 4; ++axis) {
      const dim_t gaps = shape[axis] - 1;
      const dim_t step = 2 * gaps < parent[axis] && one_in(2) ? 2 : 1;
      const dim_t lowest = below(parent[axis] - gaps * step);
      const bool backwards = one_in(4);
      window.first[axis] = backwards ? lowest + gaps * step : lowest;
      window.step[axis] = backwards ? -step : step;
    }
    return window;
  }

  Model random_model(const Shape& shape) {
    return {shape, [&](const Index&) { return below(19) - 9; }};
  }

  Tracked fresh(const Shape& shape) {
    const int small = static_cast<int>(below(4));
    if (one_in(4)) return {constant(small, shape, type_), {shape, [&](const Index&) { return small; }}};
    if (one_in(3)) return bounded({range(shape, small, type_), {shape, [&](const Index& i) { return i[small]; }}});
    const Model model = random_model(shape);
    return {make(model.data, shape, type_), model};
  }

  /// A view of the given shape into `source`, which is tiled where it is too short.
  Tracked fitted(const Tracked& source, const Shape& shape) {
    Shape part;
    Shape times;
    for (int axis = 0; axis < 4; ++axis) {
      part[axis] = std::min(shape[axis], source.model.shape[axis]);
      times[axis] = (shape[axis] + part[axis] - 1) / part[axis];
    }
    Tracked view = sliced(source, window_in(source.model.shape, part));
    if (part == shape) return view;
    view = tiled(view, times);
    return sliced(view, window_in(view.model.shape, shape));
  }

  /// The right side of a write to `target`: often a view of the target itself, or an expression of one.
  Tracked source_for(const Tracked& target, const Shape& shape) {
    Tracked source = fitted(one_in(2) ? target : any(), shape);
    if (one_in(2)) return source;
    return bounded(combined(kAdd, source, fitted(any(), shape)));
  }

  /// Random positions along an axis of the given extent, which may repeat.
  Values positions(dim_t extent) {
    Values result(1 + below(extent));
    for (double& position : result) position = below(extent);
    return result;
  }

  void create(Tracked& target) { target = fresh(random_shape()); }

  void combine(Tracked& target) {
    const Tracked& left = any();
    Shape shape = left.model.shape;
    if (one_in(2)) shape[below(4)] = 1;
    const Tracked right = fitted(any(), shape);
    target = bounded(combined(kBinaries[below(std::size(kBinaries))], left, right));
  }

  void choose(Tracked& target) {
    const Shape shape = target.model.shape;
    const Tracked test = fitted(any(), shape);
    const Tracked other = source_for(target, shape);
    const Array keep = call(af_gt, test.array, target.array, false);
    const Model& old = target.model;
    target.model = {shape, [&](const Index& i) { return test.model[i] > old[i] ? old[i] : other.model[i]; }};
    if (one_in(2)) {
      check(af_replace(target.array, keep, other.array));
    } else {
      target.array = call(af_select, keep, target.array, other.array);
    }
  }

  void view(Tracked& target) {
    const Tracked& source = any();
    target = fitted(source, one_in(2) ? random_shape() : shape_within(source.model.shape));
  }

  void reorder(Tracked& target) {
    Index order = {0, 1, 2, 3};
    for (int axis = 1; axis < 4; ++axis) std::swap(order[axis], order[below(axis + 1)]);
    const Tracked& source = any();
    target = {call(af_reorder, source.array, order[0], order[1], order[2], order[3]), reordered(source.model, order)};
  }

  void reshape(Tracked& target) {
    Shape& shape = target.model.shape;
    const dim_t axis = below(3);
    std::swap(shape[axis], shape[axis + 1]);
    target.array = call(af_moddims, target.array, 4, shape.data());
  }

  void shift(Tracked& target) {
    const Tracked& source = any();
    const Shape& shape = source.model.shape;
    const dim_t rows = below(shape[0]);
    const dim_t columns = below(shape[1]);
    target = moved(call(af_shift, source.array, rows, -columns, 0, 0), source.model, shape, [&](const Index& i) {
      return Index{i[0] + shape[0] - rows, i[1] + columns, i[2], i[3]};
    });
  }

  void gather(Tracked& target) {
    const Tracked& source = any();
    const dim_t axis = below(4);
    Shape shape = source.model.shape;
    const Values chosen = positions(shape[axis]);
    shape[axis] = chosen.size();
    target = moved(call(af_lookup, source.array, column(chosen, s32), axis), source.model, shape, [&](Index index) {
      index[axis] = chosen[index[axis]];
      return index;
    });
  }

  void reduce(Tracked& target) {
    const Tracked& source = any();
    const dim_t axis = below(4);
    const bool sum = one_in(2);
    Shape shape = source.model.shape;
    const dim_t length = std::exchange(shape[axis], 1);
    const auto fold = [&](Index index) {
      double total = source.model[index];
      while (++index[axis] < length) total = (sum ? kAdd : kMax).scalar(total, source.model[index]);
      return total;
    };
    target = bounded({call(sum ? af_sum : af_max, source.array, axis), {shape, fold}});
  }

  void retain(Tracked& target) { target = any(); }

  /// Through the target's handle, or through a new one that replaces the target or another variable.
  void write_slice(Tracked& target) {
    const Window window = window_in(target.model.shape, shape_within(target.model.shape));
    const Tracked source = source_for(target, window.shape);
    Model model = target.model;
    for_each_index(window.shape,
                   [&](const Index& i) { model.data[model.offset(window.in_parent(i))] = source.model[i]; });
    if (one_in(3)) {
      assign(target.array, window.slices(), source.array);
      target.model = model;
    } else {
      Tracked& result = one_in(3) ? variables_[below(kVariables)] : target;
      result = {assigned(target.array, window.slices(), source.array), model};
    }
  }

  void scatter(Tracked& target) {
    const dim_t axis = below(4);
    Shape shape = target.model.shape;
    const Values chosen = positions(shape[axis]);
    shape[axis] = chosen.size();
    const Tracked source = source_for(target, shape);
    for_each_index(shape, [&](const Index& from) {
      Index to = from;
      to[axis] = chosen[from[axis]];
      target.model.data[target.model.offset(to)] = source.model[from];
    });
    const Array indices = column(chosen, u32);
    af_index_t* indexers = query(af_create_indexers);
    check(af_set_array_indexer(indexers, indices, axis));
    target.array = call(af_assign_gen, target.array, 4, indexers, source.array);
    check(af_release_indexers(indexers));
  }

  void overwrite(Tracked& target) {
    target.model = random_model(target.model.shape);
    const auto bytes = read<char>(column(target.model.data, type_));
    check(af_write_array(target.array, bytes.data(), bytes.size(), afHost));
  }

  void transpose(Tracked& target) {
    target.model = reordered(target.model, {1, 0, 2, 3});
    if (target.model.shape[0] == target.model.shape[1]) {
      check(af_transpose_inplace(target.array, false));
    } else {
      target.array = call(af_transpose, target.array, false);
    }
  }

  void evaluate(Tracked& target) {
    af_array both[] = {target.array, any().array};
    const bool together = shape_of(both[0]) == shape_of(both[1]);
    check(together ? af_eval_multiple(2, both) : af_eval(target.array));
  }

  void inspect(Tracked& target) {
    ASSERT_EQ(shape_of(target.array), target.model.shape) << history_;
    ASSERT_EQ(values(target.array), target.model.data) << history_;
  }

  std::mt19937 generator_;
  Shape largest_;
  af_dtype type_;
  std::vector<Tracked> variables_;
  std::string history_ = "steps, each with its variable:";
};

void run_programs(unsigned count, int steps, const Shape& largest) {
  constexpr af_dtype kTypes[] = {f32, f64, s32, s64};
  const size_t locked = pool().locked_buffers;
  for (unsigned seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Program(seed, largest, kTypes[seed % std::size(kTypes)]).run(steps);
    EXPECT_EQ(pool().locked_buffers, locked);
  }
}

TEST(RandomPrograms, OnSmallArraysOfFourAxes) { run_programs(400, 60, {5, 4, 3, 2}); }

TEST(RandomPrograms, OnArraysLongerThanATile) { run_programs(40, 60, {700, 3}); }

TEST(RandomPrograms, OnArraysLargeEnoughForThreads) { run_programs(4, 60, {400, 400}); }

}  // namespace
}  // namespace jfire::test
