#include "core/ops/statistics.hpp"

#include "core/error.hpp"
#include "core/expr/evaluate.hpp"
#include "core/expr/views.hpp"
#include "core/ops/elementwise.hpp"
#include "core/ops/kernels/kernels.hpp"
#include "core/ops/reduce.hpp"

namespace jfire {
namespace {

bool fits_f32(Type type) { return type == f32 || width_of(type) <= 2; }

}  // namespace

Type statistic_type(Type type) { return type == s64 || type == u64 ? f64 : floating(type); }

Population::Population(const Array& values, int axis, const Array& weights) : values_(values), axis_(axis) {
  if (weights) {
    require(weights->shape.stretches_to(values->shape), AF_ERR_ARG, "weights of shape ", weights->shape,
            " do not fit values of shape ", values->shape);
    require(!is_complex(weights->type), AF_ERR_ARG, "weights cannot be ", name_of(weights->type));
    const Shape lane = axis == kAllAxes ? values->shape : weights->shape.with(axis, values->shape[axis]);
    total_weight_ =
        reduce(Op::add, broadcast_to(is_floating(weights->type) ? weights : cast(weights, f64), lane), axis, f64);
    weights_ = weights;
  } else {
    total_weight_ = constant(lanes_of(values->shape, axis).length, f64);
  }
  // Sums of narrower integers are exact as they are.
  mean_ = sum(is_integer(values->type) && width_of(values->type) == 8 ? cast(values, f64) : values) / total_weight_;
}

Array Population::sum(const Array& terms) const {
  const Type type = promote(terms->type, f64);
  if (!weights_) return reduce(Op::add, terms, axis_, type);
  const bool narrow = fits_f32(terms->type) && fits_f32(weights_->type);
  return reduce(Op::add, narrow ? compute(Op::wide_mul, f32, terms, weights_) : terms * cast(weights_, f64), axis_,
                type);
}

Array Population::covariance(const Population& other, bool sample) const {
  const Array divisor = sample ? binary(Op::max, total_weight_ - 1.0, constant(0, f64)) : total_weight_;
  if (fits_f32(values_->type) && fits_f32(other.values_->type)) {
    // Distances from the nearest f32 to the mean need no cast, and no value is nearer, so the correction is small.
    const Array centres[] = {cast(mean_, f32), cast(other.mean_, f32)};
    evaluate(centres, &other == this ? 1 : 2);
    const Array products = &other == this ? compute(Op::wide_square, f32, values_, centres[0])
                                          : compute(Op::wide_sub, f32, values_, centres[0]) *
                                                compute(Op::wide_sub, f32, other.values_, centres[1]);
    return (sum(products) - (mean_ - centres[0]) * (other.mean_ - centres[&other != this]) * total_weight_) / divisor;
  }
  const Array a = values_ - evaluate(mean_);
  const Array b = other.values_ - evaluate(other.mean_);
  return sum(is_complex(a->type) && is_complex(b->type) ? real(a) * real(b) + imag(a) * imag(b) : real(a) * real(b)) /
         divisor;
}

Array histogram(const Array& a, Index bins, double low, double high) {
  require(!is_complex(a->type), AF_ERR_TYPE, name_of(a->type), " values have no bins");
  require(bins > 0, AF_ERR_ARG, "a histogram cannot have 0 bins");
  require(low <= high && std::isfinite(high - low), AF_ERR_ARG, "the range from ", low, " to ", high, " has no bins");
  const Shape& shape = a->shape;
  const Shape counts{{bins, 1, shape[2], shape[3]}};
  if (a->elements() == 0) return constant(0, u32, counts);
  const Shape matrix{{shape[0] * shape[1], shape[2] * shape[3], 1, 1}};
  // Multiplying first keeps whole numbers on the edges of bins exact.
  const auto count = static_cast<double>(bins);
  const Array scaled = (cast(reshape(a, matrix), f64) - low) * count / (high - low);
  const Array inside = binary(Op::min, binary(Op::max, scaled, constant(0, f64)), constant(count - 1, f64));
  const Array ones = constant(1, matrix[0] <= UINT32_MAX ? u32 : u64, matrix);
  return narrow_indices(reshape(tally(cast(inside, bins <= INT32_MAX ? s32 : s64), ones, bins), counts), matrix[0],
                        u32);
}

}  // namespace jfire
