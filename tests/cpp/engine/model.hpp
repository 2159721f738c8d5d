// Arrays paired with a plain model of their values. Each operation acts on both, and never reads the array.
#pragma once

#include <algorithm>
#include <cmath>

#include "../support/array.hpp"

namespace jfire::test {

using Index = std::array<dim_t, 4>;

/// Calls `visit` with each index of `shape`, in column-major order.
template <class Visit>
void for_each_index(const Shape& shape, const Visit& visit) {
  Index index{};
  for (dim_t left = shape.elements(); left > 0; --left) {
    visit(index);
    for (int axis = 0; axis < 4 && ++index[axis] == shape[axis]; ++axis) index[axis] = 0;
  }
}

struct Model {
  template <class Element>
  Model(const Shape& shape, const Element& element) : shape(shape) {
    data.reserve(shape.elements());
    for_each_index(shape, [&](const Index& index) { data.push_back(element(index)); });
  }

  /// Indices wrap around each axis, which gives broadcasts, tiles and shifts.
  size_t offset(const Index& index) const {
    dim_t offset = 0;
    for (int axis = 3; axis >= 0; --axis) {
      offset = offset * shape[axis] + (index[axis] < shape[axis] ? index[axis] : index[axis] % shape[axis]);
    }
    return offset;
  }
  double operator[](const Index& index) const { return data[offset(index)]; }

  Shape shape;
  Values data;
};

/// Evenly spaced positions along each axis.
struct Window {
  Index in_parent(Index index) const {
    for (int axis = 0; axis < 4; ++axis) index[axis] = first[axis] + index[axis] * step[axis];
    return index;
  }

  Slices slices() const {
    const Index last = in_parent({shape[0] - 1, shape[1] - 1, shape[2] - 1, shape[3] - 1});
    Slices result;
    for (int axis = 0; axis < 4; ++axis) result.push_back(seq(first[axis], last[axis], step[axis]));
    return result;
  }

  Shape shape;
  Index first{};
  Index step{};
};

struct Tracked {
  Array array;
  Model model;
};

/// `result`, whose element at each index comes from the index of `source` that `origin` gives.
template <class Origin>
Tracked moved(Array result, const Model& source, const Shape& shape, const Origin& origin) {
  return {std::move(result), {shape, [&](const Index& index) { return source[origin(index)]; }}};
}

inline Tracked sliced(const Tracked& in, const Window& window) {
  return moved(slice(in.array, window.slices()), in.model, window.shape,
               [&](const Index& index) { return window.in_parent(index); });
}

inline Tracked tiled(const Tracked& in, const Shape& times) {
  Shape shape = in.model.shape;
  for (int axis = 0; axis < 4; ++axis) shape[axis] *= times[axis];
  return moved(call(af_tile, in.array, times[0], times[1], times[2], times[3]), in.model, shape,
               [](const Index& index) { return index; });
}

inline Model reordered(const Model& in, const Index& order) {
  const Shape shape(in.shape[order[0]], in.shape[order[1]], in.shape[order[2]], in.shape[order[3]]);
  return {shape, [&](const Index& index) {
            Index origin{};
            for (int axis = 0; axis < 4; ++axis) origin[order[axis]] = index[axis];
            return in[origin];
          }};
}

/// An element-wise function of the C API, with what it does to two numbers.
struct Binary {
  af_err (*function)(af_array*, af_array, af_array, bool);
  double (*scalar)(double, double);
};

inline Tracked combined(const Binary& operation, const Tracked& left, const Tracked& right) {
  Shape shape;
  for (int axis = 0; axis < 4; ++axis) shape[axis] = std::max(left.model.shape[axis], right.model.shape[axis]);
  return {call(operation.function, left.array, right.array, true),
          {shape, [&](const Index& index) { return operation.scalar(left.model[index], right.model[index]); }}};
}

/// Keeps values small enough that f32 holds their products and sums exactly.
inline Tracked bounded(Tracked in) {
  Values& data = in.model.data;
  if (std::all_of(data.begin(), data.end(), [](double value) { return std::abs(value) < 200; })) return in;
  for (double& value : data) value = std::fmod(value, 97);
  in.array = call(af_mod, in.array, constant(97, in.model.shape, query(af_get_type, in.array)), false);
  return in;
}

}  // namespace jfire::test
