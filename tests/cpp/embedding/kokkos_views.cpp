// <jfire/kokkos.hpp>.
#include <gtest/gtest.h>

#include <jfire/kokkos.hpp>

#include "../support/process.hpp"
#include "../support/tool.hpp"

namespace jfire::test {
namespace {

using Host = Kokkos::HostSpace;
template <class Data, class Layout = Kokkos::LayoutLeft>
using HostView = Kokkos::View<Data, Layout, Host>;

enum class Starter { program, library };

class KokkosViews : public testing::TestWithParam<Starter> {
 protected:
  /// Runs `body` in a new process while Kokkos runs, and `afterwards` as late as the program can.
  static void run(
      const std::function<void()>& body, const std::function<void()>& afterwards = [] {}) {
    constexpr af_backend backend = jf::backendOf<Kokkos::DefaultExecutionSpace>();
    if ((af::getAvailableBackends() & backend) == 0) GTEST_SKIP() << "Kokkos does not start without its device";
    output_of_new_process([&] {
      if (GetParam() == Starter::program) Kokkos::initialize();
      af::setBackend(backend);
      af_init();
      af::setBackend(AF_BACKEND_CPU);
      body();
      if (GetParam() == Starter::program) Kokkos::finalize();
      afterwards();
    });
  }
};

std::vector<double> values(const af::array& a) {
  std::vector<double> all(a.elements());
  a.as(f64).host(all.data());
  return all;
}

template <class Work>
af_err error_of(const Work& work) {
  try {
    work();
  } catch (const af::exception& error) {
    return error.err();
  }
  return AF_SUCCESS;
}

template <class View>
void expect_shared_both_ways(const View& v) {
  std::vector<double> wanted;
  for (size_t l = 0; l < v.extent(3); ++l) {
    for (size_t k = 0; k < v.extent(2); ++k) {
      for (size_t j = 0; j < v.extent(1); ++j) {
        for (size_t i = 0; i < v.extent(0); ++i) {
          v.access(i, j, k, l) = wanted.size() % 100;
          wanted.push_back(v.access(i, j, k, l));
        }
      }
    }
  }
  af::array a = jf::wrap(v);
  EXPECT_EQ(values(a), wanted);
  a(af::end, af::end, af::end, af::end) = 111;
  EXPECT_EQ(v.access(v.extent(0) - 1, v.extent(1) - 1, v.extent(2) - 1, v.extent(3) - 1), 111);
  const auto back = jf::view<typename View::data_type, typename View::array_layout, Host>(a);
  EXPECT_EQ(back.data(), v.data());
  EXPECT_EQ(back.span(), v.span());
}

TEST_P(KokkosViews, OfEveryLayoutAndRankAreShared) {
  run([] {
    const HostView<double****, Kokkos::LayoutRight> right("right", 5, 4, 3, 2);
    expect_shared_both_ways(right);
    expect_shared_both_ways(HostView<float* [3]>("fixed", 70));
    expect_shared_both_ways(HostView<std::int64_t*>("vector", 1000));
    expect_shared_both_ways(HostView<unsigned char>("scalar"));
    expect_shared_both_ways(Kokkos::subview(right, std::pair(1, 4), 2, Kokkos::ALL, 1));
    EXPECT_EQ(jf::wrap(HostView<int**>("empty", 3, 0)).dims(), af::dim4(3, 0, 1));

    const HostView<Kokkos::complex<double>*> z("z", 2);
    z(1) = Kokkos::complex<double>(3, 4);
    af::array conjugates = af::conjg(jf::wrap(z));
    EXPECT_EQ((jf::view<Kokkos::complex<double>*, Kokkos::LayoutLeft, Host>(conjugates)(1)), Kokkos::conj(z(1)));
  });
}

TEST_P(KokkosViews, ThatDoNotFitAreRefused) {
  run([] {
    using Left = Kokkos::LayoutLeft;
    af::array a = af::range(af::dim4(4, 3));
    EXPECT_EQ(error_of([&] { jf::view<double**, Left, Host>(a); }), AF_ERR_TYPE);
    EXPECT_EQ(error_of([&] { jf::view<float*, Left, Host>(a); }), AF_ERR_SIZE);
    EXPECT_EQ(error_of([&] { jf::view<float* [2], Left, Host>(a); }), AF_ERR_SIZE);
    EXPECT_EQ(error_of([&] { jf::view<float**, Kokkos::LayoutRight, Host>(a); }), AF_ERR_ARG);
    EXPECT_FALSE(a.isLocked());
    EXPECT_EQ((jf::view<const float**, Left, Host>(a.rows(1, 2))(1, 2)), 2);

    af::array fixed = jf::wrap(HostView<const float*>(HostView<float*>("fixed", 4)));
    EXPECT_EQ(error_of([&] { fixed(0) = 1; }), AF_ERR_ARG);
    EXPECT_EQ(error_of([&] { jf::view<float*, Left, Host>(fixed); }), AF_ERR_ARG);
  });
}

TEST_P(KokkosViews, AndArraysKeepEachOthersMemory) {
  run([] {
    HostView<double*> v("v", 100);
    af::array a = jf::wrap(v);
    EXPECT_EQ(v.use_count(), 2);
    a = af::range(af::dim4(100), 0, f64);
    EXPECT_EQ(v.use_count(), 1);

    v = Kokkos::subview(jf::view<double*, Kokkos::LayoutLeft, Host>(a), std::pair(10, 20));
    a = af::array();
    af::constant(-1, 100, f64).eval();
    EXPECT_EQ(v(3), 13);
    const auto buffers_in_use = [] {
      size_t count = 0;
      af::deviceMemInfo(nullptr, nullptr, nullptr, &count);
      return count;
    };
    EXPECT_EQ(buffers_in_use(), 1U);
    v = {};
    EXPECT_EQ(buffers_in_use(), 0U);
  });
}

af::array lasting_array;
HostView<float*> lasting_view, hooked_view;

TEST_P(KokkosViews, AndArraysOutliveKokkos) {
  af::array wrapped;
  HostView<float*> lent;
  run(
      [&] {
        af::array ones = af::constant(1, 4), others = ones, more = ones;
        lent = jf::view<float*, Kokkos::LayoutLeft, Host>(ones);
        lasting_view = jf::view<float*, Kokkos::LayoutLeft, Host>(others);
        hooked_view = jf::view<float*, Kokkos::LayoutLeft, Host>(more);
        Kokkos::push_finalize_hook([] { hooked_view = {}; });
        wrapped = jf::wrap(HostView<float*>("wrapped", 4));
        lasting_array = jf::wrap(HostView<float*>("lasting", 4));
      },
      [&] {
        EXPECT_EQ(lent(3), 1);
        EXPECT_EQ(wrapped.scalar<float>(), 0);
        lent = {};
        wrapped = af::array();
      });
}

TEST_P(KokkosViews, TakeAStencilAsOneKernelWithoutBuffers) {
  run([] {
    const HostView<double**, Kokkos::LayoutRight> from("from", 300, 200), to("to", 300, 200);
    for (int i = 0; i < 300 * 200; ++i) from.data()[i] = i % 17;
    const af::seq low(0, -3), mid(1, -2), high(2, -1);
    take_costs();
    jf::fused([&] {
      const af::array u = jf::wrap(from);
      jf::wrap(to)(mid, mid) = u(low, mid) + u(high, mid) + u(mid, low) + u(mid, high) - 4 * u(mid, mid);
    });
    const Costs costs = take_costs();
    EXPECT_EQ(costs.launches, 1);
    EXPECT_EQ(costs.buffers, 0);
    for (int i = 0; i < 300; ++i) {
      for (int j = 0; j < 200; ++j) {
        const bool inside = i % 299 != 0 && j % 199 != 0;
        ASSERT_EQ(to(i, j),
                  inside ? from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1) - 4 * from(i, j) : 0);
      }
    }
  });
}

TEST_P(KokkosViews, ChangeNoValueAfterAFusionThatThrew) {
  run([] {
    const HostView<double*> v("v", 3);
    af::array inside;
    EXPECT_EQ(error_of([&] { jf::fused([&] { inside = jf::wrap(v) + 1, inside.scalar<int>(); }); }), AF_ERR_TYPE);
    const af::array after = jf::wrap(v) + 2;
    v(0) = 5;
    EXPECT_EQ(values(inside), std::vector<double>(3, 1));
    EXPECT_EQ(values(after), std::vector<double>(3, 2));
  });
}

TEST_P(KokkosViews, PickTheBackEndOfTheirSpace) {
  run([] {
    const Kokkos::View<float*> v("v", 8);
    af::array a = jf::wrap(v);
    EXPECT_EQ(af::getBackendId(a), jf::backendOf<Kokkos::DefaultExecutionSpace>());
    af::setBackend(af::getBackendId(a));
    a(af::span) = 2;
    EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Host(), jf::view<const float*>(a + 1))(7), 3);
    EXPECT_EQ(Kokkos::create_mirror_view_and_copy(Host(), v)(7), 2);
    af::setBackend(JF_BACKEND_SERIAL);
    EXPECT_EQ(af::getBackendId(jf::wrap(HostView<int*>("host", 1))), JF_BACKEND_SERIAL);
  });
}

INSTANTIATE_TEST_SUITE_P(StartedBy, KokkosViews, testing::Values(Starter::program, Starter::library),
                         [](const auto& test) { return test.param == Starter::program ? "Program" : "Library"; });

}  // namespace
}  // namespace jfire::test
