/// @file
/// Indices, and the proxies through which parts of an array are read and written.
#pragma once

#include <af/cxx/arith.hpp>
#include <af/cxx/data.hpp>

namespace af {

inline seq::operator array() const {
  jf::detail::require(size <= 1 || (s.end - s.begin) * s.step >= 0, AF_ERR_ARG,
                      "seq: the step does not lead from the beginning to the end, so it has no values");
  const unsigned axis = m_gfor && jf::detail::in_gfor() ? 3 : 0;
  dim4 dims(1);
  dims[axis] = static_cast<dim_t>(size);
  return s.begin + s.step * range(dims, static_cast<int>(axis));
}

/// What to select along one axis: a position, a sequence, an array of positions, or a b8 mask.
class index {
 public:
  index() : index(af_span) {}
  index(dim_t idx) : index(af_seq{static_cast<double>(idx), static_cast<double>(idx), 1}) {}
  index(const af_seq& s0) {
    raw_.idx.seq = s0;
    raw_.isSeq = true;
    raw_.isBatch = false;
  }
  index(const seq& s0) : index(s0.s) {
    if (s0.size == 0 && !isspan()) hold(array(dim4(0), u32));
    raw_.isBatch = s0.m_gfor && jf::detail::in_gfor();
  }
  index(array idx0) : index() {
    if (idx0.isbool()) {
      hold(jf::detail::make(idx0.elements() > UINT_MAX ? jf_where : af_where, idx0));
    } else {
      raw_.isBatch = jf::detail::in_gfor() && idx0.dims(3) > 1 && idx0.isvector();
      hold(std::move(idx0));
    }
  }
  inline index(const array_proxy& idx0);

  index(const index& other) : raw_(other.raw_) {
    if (!raw_.isSeq) hold(array(other.positions_));
  }
  index(index&& other) noexcept : raw_(other.raw_), positions_(std::move(other.positions_)) {}
  index& operator=(index other) noexcept {
    raw_ = other.raw_;
    positions_ = std::move(other.positions_);
    return *this;
  }

  bool isspan() const { return raw_.isSeq && isSpan(raw_.idx.seq); }
  const af_index_t& get() const { return raw_; }

 private:
  void hold(array&& positions) {
    positions_ = std::move(positions);
    raw_.idx.arr = positions_.get();
    raw_.isSeq = false;
  }

  af_index_t raw_;
  array positions_;
};

/// A part of an array, which converts to an array and can be assigned to. It refers to its array and holds no handle to
/// it, so writes stay in place, and it must not outlive that array.
class array_proxy : public array_interface<array_proxy> {
  using Number = jf::detail::Number;

 public:
  array_proxy(array& parent, const af_index_t* indices, bool linear = false)
      : array_proxy(parent, linear ? 1 : 4, adopt(indices[0]), span, span, span) {
    for (dim_t a = 1; a < count_; ++a) indices_[a] = adopt(indices[a]);
  }
  array_proxy(const array_proxy& other)
      : parent_(other.parent_),
        count_(other.count_),
        indices_{other.indices_[0], other.indices_[1], other.indices_[2], other.indices_[3]},
        outer_value_(other.outer_value_),
        outer_(other.outer_ ? new array_proxy(*other.outer_) : nullptr) {}
  ~array_proxy() { delete outer_; }

  operator array() const { return value(); }

  array_proxy& operator=(const array_proxy& rhs) { return *this = rhs.value(); }
  array_proxy& operator=(const Number& rhs) { return *this = jf::detail::single(rhs, whole().type()); }
  array_proxy& operator=(const array& rhs) {
    if (outer_) outer_value_ = outer_->value();
    write(outer_ ? outer_value_ : *parent_, rhs);
    if (outer_) *outer_ = outer_value_;
    return *this;
  }

#define JF_COMPOUND(op, function)                                                                                 \
  array_proxy& operator op(const array& rhs) { return *this = jf::detail::make(function, current(), rhs, true); } \
  array_proxy& operator op(const Number& rhs) {                                                                   \
    return *this op jf::detail::single(rhs, rhs.exact_beside(whole().type()));                                    \
  }
  JF_COMPOUND(+=, af_add)
  JF_COMPOUND(-=, af_sub)
  JF_COMPOUND(*=, af_mul)
  JF_COMPOUND(/=, af_div)
#undef JF_COMPOUND

  /// A new handle to the selected values, which the caller releases.
  af_array get() const { return value().release(); }

  void host(void* ptr) const { value().host(ptr); }
  template <class Element>
  Element* host() const {
    return value().host<Element>();
  }
  template <class Element>
  Element scalar() const {
    return value().scalar<Element>();
  }
  template <class Element>
  Element* device() const {
    return value().device<Element>();
  }

 private:
  friend class array;
  friend class array_interface<array_proxy>;

  /// The indices as C takes them, and the axis that a gfor runs along, if one does.
  struct Selection {
    af_index_t indices[4];
    int batch_axis;
  };

  array_proxy(array& parent, dim_t count, index&& s0, index&& s1, index&& s2, index&& s3)
      : parent_(&parent), count_(count), indices_{std::move(s0), std::move(s1), std::move(s2), std::move(s3)} {}

  static index adopt(const af_index_t& raw) {
    if (raw.isSeq) return seq(raw.idx.seq, raw.isBatch);
    return jf::detail::make(af_retain_array, raw.idx.arr);
  }

  /// A part of this part. It reads the values that this one has now, and writes through it.
  array_proxy part(dim_t count, index&& s0, index&& s1, index&& s2, index&& s3) const {
    array_proxy inner(*parent_, count, std::move(s0), std::move(s1), std::move(s2), std::move(s3));
    inner.outer_value_ = value();
    inner.outer_ = new array_proxy(*this);
    return inner;
  }

  const array& whole() const { return outer_ ? outer_value_ : *parent_; }

  array current() {
    if (outer_) outer_value_ = outer_->current();
    return value();
  }

  Selection selection() const {
    Selection s = {{indices_[0].get(), indices_[1].get(), indices_[2].get(), indices_[3].get()}, -1};
    for (int a = 0; a < 4; ++a) {
      if (!s.indices[a].isBatch) continue;
      jf::detail::require(s.batch_axis < 0, AF_ERR_ARG, "gfor: its variable may index only one axis of an array");
      s.batch_axis = a;
    }
    return s;
  }

  /// In a gfor, values have their iterations along axis 3.
  static array swapped_with_last(const array& a, int axis) {
    unsigned order[4] = {0, 1, 2, 3};
    std::swap(order[axis], order[3]);
    return reorder(a, order[0], order[1], order[2], order[3]);
  }

  array value() const {
    Selection s = selection();
    dim_t count = count_;
    const af_index_t& first = s.indices[0];
    if (count == 1 && s.batch_axis < 0 &&
        (!first.isSeq || first.idx.seq.begin != first.idx.seq.end || indices_[0].isspan())) {
      // A part of a vector points the way that the vector does.
      const dim4 dims = whole().dims();
      if (dims.ndims() > 1 && dims.elements() == dims.dims[dims.ndims() - 1]) {
        count = dims.ndims();
        std::swap(s.indices[0], s.indices[count - 1]);
      }
    }
    array selected = jf::detail::make(af_index_gen, whole(), count, &s.indices[0]);
    if (s.batch_axis >= 0) selected = swapped_with_last(selected, s.batch_axis);
    return selected;
  }

  void write(array& target, const array& rhs) const {
    const Selection s = selection();
    const array swapped = s.batch_axis < 0 ? array() : swapped_with_last(rhs, s.batch_axis);
    af_array handle = target.get();
    jf::detail::check(af_assign_gen(&handle, handle, count_, s.indices, (s.batch_axis < 0 ? rhs : swapped).get()));
  }

  array* parent_;
  dim_t count_;
  index indices_[4];
  array outer_value_;
  array_proxy* outer_ = nullptr;
};

inline index::index(const array_proxy& idx0) : index(array(idx0)) {}

inline array_proxy array::part(dim_t count, index&& s0, index&& s1, index&& s2, index&& s3) const {
  return array_proxy(const_cast<array&>(*this), count, std::move(s0), std::move(s1), std::move(s2), std::move(s3));
}

inline array lookup(const array& in, const array& idx, int dim = -1) {
  return jf::detail::make(af_lookup, in, idx, static_cast<unsigned>(jf::detail::axis(in, dim)));
}

/// `dst(idx0, idx1, idx2, idx3) = src`. One index alone counts along a vector.
inline void copy(array& dst, const array& src, const index& idx0, const index& idx1 = span, const index& idx2 = span,
                 const index& idx3 = span) {
  const bool is_linear = idx1.isspan() && idx2.isspan() && idx3.isspan() && dst.isvector();
  (is_linear ? dst(idx0) : dst(idx0, idx1, idx2, idx3)) = src;
}

}  // namespace af
