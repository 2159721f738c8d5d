/// @file
/// The functions of <af/algorithm.h>. A `dim` of -1 is the first axis whose extent is not 1.
#pragma once

#include <af/cxx/indexing.hpp>
#include <af/cxx/results.hpp>

namespace af {

// `name(in, dim)` reduces an axis. `name<T>(in)` reduces everything, to a host number or, for T = array, to one
// element.
#define JF_REDUCTION(name, c)                                                                                         \
  inline array name(const array& in, int dim = -1) { return jf::detail::make(c, in, jf::detail::axis(in, dim)); }     \
  template <class T>                                                                                                  \
  T name(const array& in) {                                                                                           \
    return jf::detail::Whole<T>::of(c##_all, c##_all_array, in);                                                      \
  }                                                                                                                   \
  inline void name##ByKey(array& keys_out, array& vals_out, const array& keys, const array& vals, int dim = -1) {     \
    using jf::detail::out;                                                                                            \
    jf::detail::check(c##_by_key(out(keys_out), out(vals_out), keys.get(), vals.get(), jf::detail::axis(vals, dim))); \
  }

// The same, with each NaN read as `nanval`.
#define JF_REPLACING_NAN(name, c)                                                                                   \
  inline array name(const array& in, int dim, double nanval) {                                                      \
    return jf::detail::make(c##_nan, in, jf::detail::axis(in, dim), nanval);                                        \
  }                                                                                                                 \
  template <class T>                                                                                                \
  T name(const array& in, double nanval) {                                                                          \
    return jf::detail::Whole<T>::of(c##_nan_all, c##_nan_all_array, in, nanval);                                    \
  }                                                                                                                 \
  inline void name##ByKey(array& keys_out, array& vals_out, const array& keys, const array& vals, int dim,          \
                          double nanval) {                                                                          \
    using jf::detail::out;                                                                                          \
    jf::detail::check(                                                                                              \
        c##_by_key_nan(out(keys_out), out(vals_out), keys.get(), vals.get(), jf::detail::axis(vals, dim), nanval)); \
  }

// Extremes with their positions.
#define JF_LOCATING(name, c)                                                                               \
  inline void name(array& val, array& idx, const array& in, int dim = -1) {                                \
    jf::detail::check(c(jf::detail::out(val), jf::detail::out(idx), in.get(), jf::detail::axis(in, dim))); \
  }                                                                                                        \
  template <class T>                                                                                       \
  void name(T* val, unsigned* idx, const array& in) {                                                      \
    jf::detail::require(val, AF_ERR_ARG, #name ": val is null");                                           \
    const auto z = jf::detail::number<cdouble>(c##_all, idx, in);                                          \
    *val = jf::detail::exact<T>(z, in, [&] { return array(in(*idx)); });                                   \
  }

JF_REDUCTION(sum, af_sum)
JF_REDUCTION(product, af_product)
JF_REDUCTION(min, af_min)
JF_REDUCTION(max, af_max)
JF_REDUCTION(allTrue, af_all_true)
JF_REDUCTION(anyTrue, af_any_true)
JF_REDUCTION(count, af_count)
JF_REPLACING_NAN(sum, af_sum)
JF_REPLACING_NAN(product, af_product)
JF_LOCATING(min, af_imin)
JF_LOCATING(max, af_imax)

#undef JF_LOCATING
#undef JF_REPLACING_NAN
#undef JF_REDUCTION

inline void max(array& val, array& idx, const array& in, const array& ragged_len, int dim) {
  jf::detail::check(af_max_ragged(jf::detail::out(val), jf::detail::out(idx), in.get(), ragged_len.get(), dim));
}

inline array accum(const array& in, int dim = 0) { return jf::detail::make(af_accum, in, dim); }
inline array scan(const array& in, int dim = 0, binaryOp op = AF_BINARY_ADD, bool inclusive_scan = true) {
  return jf::detail::make(af_scan, in, dim, op, inclusive_scan);
}
inline array scanByKey(const array& key, const array& in, int dim = 0, binaryOp op = AF_BINARY_ADD,
                       bool inclusive_scan = true) {
  return jf::detail::make(af_scan_by_key, key, in, dim, op, inclusive_scan);
}
inline array where(const array& in) { return jf::detail::make(af_where, jf::detail::unbatched(in)); }
inline array diff1(const array& in, int dim = 0) { return jf::detail::make(af_diff1, in, dim); }
inline array diff2(const array& in, int dim = 0) { return jf::detail::make(af_diff2, in, dim); }

inline array sort(const array& in, unsigned dim = 0, bool isAscending = true) {
  return jf::detail::make(af_sort, in, dim, isAscending);
}
inline void sort(array& out, array& indices, const array& in, unsigned dim = 0, bool isAscending = true) {
  jf::detail::check(af_sort_index(jf::detail::out(out), jf::detail::out(indices), in.get(), dim, isAscending));
}
inline void sort(array& out_keys, array& out_values, const array& keys, const array& values, unsigned dim = 0,
                 bool isAscending = true) {
  using jf::detail::out;
  jf::detail::check(af_sort_by_key(out(out_keys), out(out_values), keys.get(), values.get(), dim, isAscending));
}

inline array setUnique(const array& in, bool is_sorted = false) {
  return jf::detail::make(af_set_unique, in, is_sorted);
}
inline array setUnion(const array& first, const array& second, bool is_unique = false) {
  return jf::detail::make(af_set_union, first, second, is_unique);
}
inline array setIntersect(const array& first, const array& second, bool is_unique = false) {
  return jf::detail::make(af_set_intersect, first, second, is_unique);
}

}  // namespace af
