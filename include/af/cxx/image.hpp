/// @file
/// The functions of <af/image.h>.
#pragma once

#include <af/cxx/algorithm.hpp>

namespace af {

inline array histogram(const array& in, unsigned nbins, double minval, double maxval) {
  return jf::detail::make(af_histogram, in, nbins, minval, maxval);
}
/// Over the range of the values.
inline array histogram(const array& in, unsigned nbins) {
  if (in.isempty()) return histogram(in, nbins, 0, 1);
  return histogram(in, nbins, min<double>(in), max<double>(in));
}

}  // namespace af
