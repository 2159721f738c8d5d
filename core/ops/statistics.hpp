// Means and second moments, along an axis or over kAllAxes. They are computed in f64 or c64, in two passes, so that a
// large offset cancels nothing.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

/// The type of ArrayFire's statistics of a type.
Type statistic_type(Type type);

/// The elements of lanes, each with a weight.
class Population {
 public:
  /// Without `weights`, each is 1. They broadcast to the values' shape.
  Population(const Array& values, int axis, const Array& weights = {});

  const Array& mean() const { return mean_; }
  /// Divides by the total weight, or by 1 less for a `sample`. That of complex numbers is real.
  Array variance(bool sample) const { return covariance(*this, sample); }
  /// `other` has the same shape, axis and weights.
  Array covariance(const Population& other, bool sample) const;

 private:
  Array sum(const Array& terms) const;

  Array values_, weights_, total_weight_, mean_;
  int axis_;
};

/// For each matrix, how many elements fall into each of `bins` equal parts of [low, high]. Those outside count in the
/// nearest bin, and NaN in the first.
Array histogram(const Array& a, Index bins, double low, double high);

}  // namespace jfire
