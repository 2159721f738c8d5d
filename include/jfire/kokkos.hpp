/// @file
/// Arrays over Kokkos's Views, and Views of arrays, without copies. Link the CMake target jfire::kokkos.
#pragma once

#include <arrayfire.h>

#include <Kokkos_Core.hpp>
#include <memory>
#include <mutex>
#include <set>

namespace af {

template <class Real>
struct dtype_traits<Kokkos::complex<Real>> : dtype_traits<std::complex<Real>> {};

}  // namespace af

namespace jf {

/// The back end that computes where the kernels of a memory or execution space do.
template <class Space>
constexpr af_backend backendOf() {
  if (Kokkos::SpaceAccessibility<typename Space::execution_space, Kokkos::HostSpace>::accessible) return AF_BACKEND_CPU;
#ifdef KOKKOS_ENABLE_HIP
  return JF_BACKEND_HIP;
#else
  return AF_BACKEND_CUDA;
#endif
}

namespace detail {

using Record = Kokkos::Impl::SharedAllocationRecord<void, void>;

/// Kokkos aborts if an allocation is freed after it has finalized. So those that are shared at that time never are.
struct Survivors {
  static Survivors& all() {
    static auto* const survivors = new Survivors;
    return *survivors;
  }

  std::mutex mutex;
  std::set<Record*> loans;
  std::vector<const void*> views;

 private:
  Survivors() {
    Kokkos::push_finalize_hook([this] {
      const std::lock_guard<std::mutex> lock(mutex);
      for (Record* loan : loans) Record::increment(loan);
    });
  }
};

template <class View>
void release_view(void* view) {
  if (Kokkos::is_initialized()) return delete static_cast<View*>(view);
  const std::lock_guard<std::mutex> lock(Survivors::all().mutex);
  Survivors::all().views.push_back(view);
}

/// What Kokkos calls when the last View of an array's memory is gone.
struct LoanEnd {
  Record* record = nullptr;
  jf_loan loan = nullptr;
  bool fences = false;

  void destroy_shared_allocation() const {
    if (fences) Kokkos::fence();  // As before any device memory is freed.
    jf_end_loan(loan);
    const std::lock_guard<std::mutex> lock(Survivors::all().mutex);
    Survivors::all().loans.erase(record);
  }
};

/// A loan that the copies of a View count, as they would an allocation.
struct CountedLoan {
  CountedLoan(const af::array& a, bool read_only, bool on_device) {
    require(Kokkos::is_initialized(), AF_ERR_RUNTIME, "view: this program's Kokkos is not running");
    auto* record = Kokkos::Impl::SharedAllocationRecord<Kokkos::HostSpace, LoanEnd>::allocate({}, "jfire::loan", 0);
    record->m_destroy = {record, nullptr, on_device};
    tracker.assign_allocated_record_to_uninitialized(record);
    check(jf_lend(&record->m_destroy.loan, &data, strides, a.get(), read_only));
    const std::lock_guard<std::mutex> lock(Survivors::all().mutex);
    Survivors::all().loans.insert(record);
  }

  Kokkos::Impl::SharedAllocationTracker tracker;
  void* data = nullptr;
  dim_t strides[4] = {};
};

template <class Layout>
void set_stride(Layout&, int, dim_t) {}
inline void set_stride(Kokkos::LayoutStride& layout, int axis, dim_t stride) { layout.stride[axis] = stride; }

template <class View>
View view_of(const af::array& a) {
  constexpr int rank = View::traits::rank;
  constexpr bool read_only = std::is_const<typename View::value_type>::value;
  constexpr af_backend wanted = backendOf<typename View::memory_space>();
  static_assert(rank <= 4, "arrays have at most four axes");
  const af_backend home = ask(af_get_backend_id, a);
  require(wanted == (home == JF_BACKEND_SERIAL ? AF_BACKEND_CPU : home), AF_ERR_ARR_BKND_MISMATCH,
          "view: the array is not in the View's memory space; see jf::moveTo");
  require(a.type() == type_of<typename View::non_const_value_type>(), AF_ERR_TYPE,
          "view: the array's elements are not of the View's type; see as()");
  const af::dim4 dims = a.dims();
  for (int axis = 0; axis < 4; ++axis) {
    const auto fixed = static_cast<dim_t>(axis < rank ? View::static_extent(axis) : 1);
    require(fixed == 0 || dims[axis] == fixed, AF_ERR_SIZE,
            "view: the array has more axes than the View, or another extent than its fixed one");
  }

  const CountedLoan loan(a, read_only, wanted != AF_BACKEND_CPU);
  require(reinterpret_cast<std::uintptr_t>(loan.data) % alignof(typename View::value_type) == 0, AF_ERR_ARG,
          "view: the array's memory is not aligned for the View's elements");
  typename View::array_layout layout;
  for (int axis = 0; axis < rank; ++axis) {
    layout.dimension[axis] = dims[axis];
    set_stride(layout, axis, loan.strides[axis]);
  }
  const View plain(static_cast<typename View::pointer_type>(loan.data), layout);
  bool fits = true;
  for (int axis = 0; axis < rank && plain.size() > 0; ++axis) {
    const dim_t stride = loan.strides[axis];
    fits = fits && (dims[axis] == 1 || (stride >= 0 && static_cast<dim_t>(plain.stride(axis)) == stride));
  }
  if (!fits && read_only && !a.isLocked() && !ask(af_is_linear, a)) return view_of<View>(a.copy());
  require(fits, AF_ERR_ARG, "view: the array's strides are not those of the layout; LayoutStride takes any from 0 up");
#if KOKKOS_VERSION >= 40699 && !defined(KOKKOS_ENABLE_IMPL_VIEW_LEGACY)  // The View that is built on mdspan.
  return View(typename View::data_handle_type(loan.tracker, plain.data()), plain.mapping());
#else
  return View(loan.tracker, plain.impl_map());
#endif
}

}  // namespace detail

/// An array over a View's memory, which it keeps alive. Element (i, j, k, l) is the View's, in any layout.
/// Assignments to parts of the array write to the View, or fail if its elements are const.
template <class Data, class... Properties>
af::array wrap(const Kokkos::View<Data, Properties...>& view) {
  using View = Kokkos::View<Data, Properties...>;
  constexpr int rank = View::traits::rank;
  static_assert(rank <= 4, "arrays have at most four axes");
  detail::require(Kokkos::is_initialized(), AF_ERR_RUNTIME, "wrap: this program's Kokkos is not running");
  detail::Survivors::all();
  af::dim4 dims(1);
  dim_t strides[4] = {};
  for (int axis = 0; axis < rank; ++axis) {
    dims[axis] = static_cast<dim_t>(view.extent(axis));
    strides[axis] = static_cast<dim_t>(view.stride(axis));
  }
  std::unique_ptr<View> held(new View(view));
  af::array result = borrow(view.data(), dims, strides, backendOf<typename View::memory_space>(),
                            detail::release_view<View>, held.get());
  static_cast<void>(held.release());
  return result;
}

/// The type of `view<Data, Layout, Space>(a)`.
template <class Data, class Layout = Kokkos::LayoutLeft, class Space = Kokkos::DefaultExecutionSpace>
using View = Kokkos::View<Data, Layout, Space>;

/// A View of an array's memory, which its copies and subviews keep alive. It and `a` see each other's writes.
template <class Data, class Layout = Kokkos::LayoutLeft, class Space = Kokkos::DefaultExecutionSpace>
View<Data, Layout, Space> view(af::array& a) {
  return detail::view_of<View<Data, Layout, Space>>(a);
}

/// A View with const elements also takes a temporary. It keeps its values, unless `a` is over shared memory.
template <class Data, class Layout = Kokkos::LayoutLeft, class Space = Kokkos::DefaultExecutionSpace>
View<Data, Layout, Space> view(const af::array& a) {
  static_assert(std::is_const<typename View<Data, Layout, Space>::value_type>::value,
                "a View that writes needs a named array that is not const");
  return detail::view_of<View<Data, Layout, Space>>(a);
}

}  // namespace jf
