/// @file
/// Sequences, and the state of gfor, whose variable is one.
#pragma once

#include <af/seq.h>

#include <af/cxx/exception.hpp>
#include <cmath>

namespace jf {
namespace detail {

/// One flag for all of a program's shared libraries.
AFAPI inline bool& in_gfor() {
  static thread_local bool flag = false;
  return flag;
}

}  // namespace detail
}  // namespace jf

namespace af {

class array;

inline bool isSpan(const af_seq& s) { return s.begin == 1 && s.end == 1 && s.step == 0; }

/// The number of values from `begin` to `end`, which counts an end that rounding misses, as in {0, 0.3, 0.1}.
inline size_t seqElements(const af_seq& s) {
  if (s.step == 0) return isSpan(s) ? 0 : 1;
  const double steps = std::fabs((s.end - s.begin) / s.step);
  jf::detail::require(steps < 9e18, AF_ERR_ARG, "seq: the sequence has no finite length");
  return static_cast<size_t>(steps + 1e-9) + 1;
}

/// The number of positions that `s` selects on an axis of extent `parentDim`.
inline dim_t calcDim(const af_seq& s, const dim_t& parentDim) {
  if (isSpan(s)) return parentDim;
  const double extent = static_cast<double>(parentDim);
  const af_seq placed = {s.begin < 0 ? s.begin + extent : s.begin, s.end < 0 ? s.end + extent : s.end, s.step};
  return static_cast<dim_t>(seqElements(placed));
}

/// Evenly spaced numbers. As an index, negative ones count from the end of the axis.
class seq {
 public:
  af_seq s;
  size_t size;  ///< The number of values; 0 for `span`.
  bool m_gfor;  ///< Whether this is the variable of a gfor, or was computed from it.

  /// 0 to `length - 1`; or, for a negative length, 0 to that position from the end.
  seq(double length = 0) : s{0, length < 0 ? length : length - 1, 1}, size(0), m_gfor(false) {
    if (length < 0 || !(length < 1)) size = seqElements(s);
  }

  /// From `begin` to `end` inclusive.
  seq(double begin, double end, double step = 1) : seq(af_seq{begin, end, step}) {
    const bool depends_on_extent = (begin < 0) != (end < 0);
    jf::detail::require(begin == end || (depends_on_extent ? step != 0 : (end - begin) * step > 0), AF_ERR_ARG,
                        "seq: the step does not lead from the beginning to the end");
  }

  seq(seq other, bool is_gfor) : s(other.s), size(other.size), m_gfor(is_gfor) {}
  seq(const af_seq& s_) : s(s_), size(seqElements(s_)), m_gfor(false) {}
  constexpr seq(af_seq s_, size_t size_, bool is_gfor) : s(s_), size(size_), m_gfor(is_gfor) {}

  seq operator-() const { return *this * -1; }
  seq operator+(double x) const { return seq(af_seq{s.begin + x, s.end + x, s.step}, size, m_gfor); }
  seq operator-(double x) const { return *this + -x; }
  seq operator*(double x) const { return seq(af_seq{s.begin * x, s.end * x, s.step * x}, size, m_gfor); }
  friend seq operator+(double x, const seq& y) { return y + x; }
  friend seq operator-(double x, const seq& y) { return -y + x; }
  friend seq operator*(double x, const seq& y) { return y * x; }

  /// The values as an f32 column. Those of a gfor's variable lie along axis 3.
  inline operator array() const;
};

/// The last position of an axis.
constexpr int end = -1;

/// All positions of an axis.
constexpr seq span(af_seq{1, 1, 0}, 0, false);

}  // namespace af
