/// @file
/// Indices, and the proxies through which parts of an array are read and written.
#pragma once

#include <af/cxx/arith.hpp>
#include <af/cxx/data.hpp>

namespace af {

inline seq::operator array() const {
  jf::detail::require(!isSpan(s) && (size <= 1 || (s.end - s.begin) * s.step >= 0), AF_ERR_ARG,
                      "seq: its values depend on the extent of an axis, so it serves only as an index");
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
      hold(jf::detail::make(idx0.elements() > UINT_MAX ? jf_where : af_where, jf::detail::unbatched(idx0)));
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
  friend class array_proxy;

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
  array_proxy(array& parent, const af_index_t* indices, bool linear = false) : parent_(&parent) {
    for (int a = 0; a < (linear ? 1 : 4); ++a) {
      const af_index_t& raw = indices[a];
      index adopted = raw.isSeq ? index(seq(raw.idx.seq, raw.isBatch)) : jf::detail::make(af_retain_array, raw.idx.arr);
      take(adopted);
    }
  }
  array_proxy(const array_proxy& other) : parent_(other.parent_), count_(other.count_), batch_axis_(other.batch_axis_) {
    for (int a = 0; a < count_; ++a) {
      indices_[a] = other.indices_[a];
      if (!indices_[a].isSeq) indices_[a].idx.arr = (held().positions[a] = other.held_->positions[a]).get();
    }
    if (other.outer()) nest_in(*other.outer(), other.held_->outer_value);
  }

  operator array() const { return value(); }

  array_proxy& operator=(const array_proxy& rhs) { return *this = rhs.value(); }
  array_proxy& operator=(const Number& rhs) { return *this = jf::detail::operand(rhs, whole(), JF_OPERAND_CAST); }
  array_proxy& operator=(const array& rhs) {
    if (held_) held_->lent.clear();
    if (!outer()) return write(*parent_, rhs), *this;
    refresh();
    write(held_->outer_value, rhs);
    *outer() = held_->outer_value;
    return *this;
  }

#define JF_COMPOUND(op, function)                                            \
  array_proxy& operator op(const array& rhs) {                               \
    return *this = jf::detail::make(function, refresh().value(), rhs, true); \
  }                                                                          \
  array_proxy& operator op(const Number& rhs) { return *this op jf::detail::operand(rhs, whole(), JF_OPERAND_EXACT); }
  JF_COMPOUND(+=, af_add)
  JF_COMPOUND(-=, af_sub)
  JF_COMPOUND(*=, af_mul)
  JF_COMPOUND(/=, af_div)
#undef JF_COMPOUND

  /// A handle to the selected values, which lasts until the proxy ends or is assigned to.
  af_array get() const { return held().lent.push_back(value()), held_->lent.back().get(); }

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
  friend class array_interface<array>;
  friend class array_interface<array_proxy>;

  /// Spares programs the time to compile <memory>.
  template <class T>
  struct Owned {
    Owned() = default;
    Owned(const Owned&) = delete;
    ~Owned() { delete pointer; }
    T* operator->() const { return pointer; }
    explicit operator bool() const { return pointer; }
    T* pointer = nullptr;
  };

  /// What only some proxies need.
  struct Held {
    array positions[4];
    std::vector<array> lent;
    // A part of a part reads the values that the outer one had, which keeps them alive, and writes through it.
    Owned<array_proxy> outer;
    array outer_value;
  };

  template <class... Indices>
  array_proxy(const array& parent, index& first, Indices&... rest) : parent_(const_cast<array*>(&parent)) {
    take(first, rest...);
  }
  template <class... Indices>
  array_proxy(const array_proxy& outer, index& first, Indices&... rest) : array_proxy(*outer.parent_, first, rest...) {
    nest_in(outer, outer.value());
  }

  void take() {}
  template <class... Indices>
  void take(index& next, Indices&... rest) {
    if (next.raw_.isBatch) {
      jf::detail::require(batch_axis_ < 0, AF_ERR_ARG, "gfor: its variable may index only one axis of an array");
      batch_axis_ = count_;
    }
    if (!next.raw_.isSeq) held().positions[count_] = std::move(next.positions_);
    indices_[count_++] = next.raw_;
    take(rest...);
  }

  void nest_in(const array_proxy& outer, const array& value) {
    held().outer_value = value;
    held_->outer.pointer = new array_proxy(outer);
  }

  Held& held() const { return *(held_ ? held_.pointer : held_.pointer = new Held); }
  array_proxy* outer() const { return held_ ? held_->outer.pointer : nullptr; }
  const array& whole() const { return outer() ? held_->outer_value : *parent_; }

  /// Catches up with writes to the array, before one of its own.
  array_proxy& refresh() {
    if (outer()) held_->outer_value = outer()->refresh().value();
    return *this;
  }

  /// In a gfor, values have their iterations along axis 3.
  array batch_swapped(const array& a) const {
    unsigned order[4] = {0, 1, 2, 3};
    std::swap(order[batch_axis_], order[3]);
    return reorder(a, order[0], order[1], order[2], order[3]);
  }

  array read() const { return jf::detail::make(af_index_gen, whole(), count_, &indices_[0]); }

  /// A part of a vector points the way that the vector does.
  array read_linear() const {
    const dim4 dims = whole().dims();
    const dim_t rank = dims.ndims();
    if (rank <= 1 || dims.elements() != dims.dims[rank - 1]) return read();
    const af_index_t all = index().get();
    af_index_t along[] = {all, all, all, all};
    along[rank - 1] = indices_[0];
    return jf::detail::make(af_index_gen, whole(), rank, &along[0]);
  }

  array value() const {
    if (batch_axis_ >= 0) return batch_swapped(read());
    const af_seq& s = indices_[0].idx.seq;
    return count_ > 1 || (indices_[0].isSeq && s.begin == s.end && !isSpan(s)) ? read() : read_linear();
  }

  void write(array& target, const array& rhs) const {
    af_array handle = target.get();
    const auto assign = [&](const array& v) {
      jf::detail::check(af_assign_gen(&handle, handle, count_, indices_, v.get()));
    };
    batch_axis_ < 0 ? assign(rhs) : assign(batch_swapped(rhs));
  }

  array* parent_;
  int count_ = 0;
  int batch_axis_ = -1;
  af_index_t indices_[4];
  mutable Owned<Held> held_;
};

inline index::index(const array_proxy& idx0) : index(array(idx0)) {}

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
