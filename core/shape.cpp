#include "core/shape.hpp"

#include "core/error.hpp"

namespace jfire {

int Shape::rank() const {
  if (elements() == 0) return 0;
  int rank = kRank;
  while (rank > 1 && extents[rank - 1] == 1) --rank;
  return rank;
}

bool Shape::is_vector() const {
  int long_axes = 0;
  for (const Index extent : extents) long_axes += extent > 1;
  return long_axes <= 1;
}

bool Shape::stretches_to(const Shape& other) const {
  for (int a = 0; a < kRank; ++a) {
    if (extents[a] != 1 && extents[a] != other[a]) return false;
  }
  return true;
}

Lanes lanes_of(const Shape& shape, int axis) {
  if (axis == kAllAxes) return {1, shape.elements(), 1};
  Lanes lanes{1, shape[axis], 1};
  for (int a = 0; a < axis; ++a) lanes.inner *= shape[a];
  for (int a = axis + 1; a < kRank; ++a) lanes.outer *= shape[a];
  return lanes;
}

const Shape& checked(const Shape& shape) {
  constexpr Index kMostElements = Index{1} << 56;
  Index product = 1;
  for (const Index extent : shape.extents) {
    require(extent >= 0, AF_ERR_SIZE, "the shape ", shape, " has a negative extent");
    const bool overflows = __builtin_mul_overflow(product, greater<Index>(extent, 1), &product);
    require(!overflows, AF_ERR_SIZE, "the shape ", shape, " has more elements than 64 bits can count");
  }
  require(product <= kMostElements, AF_ERR_NO_MEM, "the shape ", shape, " has more than 2^56 elements");
  return shape;
}

Index checked_product(Index a, Index b) {
  Index product = 0;
  require(!__builtin_mul_overflow(a, b, &product), AF_ERR_SIZE, "the size ", a, " x ", b, " is too large");
  return product;
}

Shape broadcast(const Shape& a, const Shape& b) {
  if (a == b) return a;
  Shape result = a;
  for (int axis = 0; axis < kRank; ++axis) {
    require(a[axis] == b[axis] || a[axis] == 1 || b[axis] == 1, AF_ERR_SIZE, "the shapes ", a, " and ", b,
            " do not broadcast along axis ", axis);
    if (a[axis] == 1) result[axis] = b[axis];
  }
  return checked(result);
}

std::ostream& operator<<(std::ostream& stream, const Shape& shape) {
  return stream << '[' << shape[0] << ' ' << shape[1] << ' ' << shape[2] << ' ' << shape[3] << ']';
}

}  // namespace jfire
