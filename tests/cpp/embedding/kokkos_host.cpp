// The library inside a program that uses Kokkos itself.
#include <jfire.h>

#include <Kokkos_Core.hpp>
#include <thread>

#include "../support/process.hpp"
#include "work.hpp"

namespace jfire::test {
namespace {

struct Count {
  void operator()(int /*index*/, int& total) const { ++total; }
};

void expect_host_kernels_to_run() {
  int total = 0;
  Kokkos::parallel_reduce("host", Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 1000), Count(), total);
  EXPECT_EQ(total, 1000);
}

/// Runs `body` between the host's own start and end of Kokkos, and `afterwards` once it has ended.
void as_kokkos_host(
    const std::function<void()>& body, const std::function<void()>& afterwards = [] {}) {
#ifdef JFIRE_GPU
  if ((query(af_get_available_backends) & JFIRE_GPU) == 0) GTEST_SKIP() << "Kokkos does not start without a GPU";
#endif
  // Kokkos may warn about thread binding here, so only the exit status counts.
  output_of_new_process([&] {
    Kokkos::initialize();
    body();
    Kokkos::finalize();
    afterwards();
  });
}

TEST(KokkosHost, AlternatesItsKernelsWithOurs) {
  as_kokkos_host([] {
    expect_host_kernels_to_run();
    EXPECT_TRUE(computes_correctly());
    expect_host_kernels_to_run();
  });
}

TEST(KokkosHost, KeepsItsThreadsAmongOtherRanks) {
  if (std::is_same_v<Kokkos::DefaultHostExecutionSpace, Kokkos::Serial>) GTEST_SKIP() << "this Kokkos has no threads";
  as_kokkos_host([] {
    setenv("MPI_LOCALRANKID", "0", 1);
    setenv("MPI_LOCALNRANKS", "1000", 1);
    check(af_set_backend(AF_BACKEND_CPU));
    EXPECT_EQ(query(jf_get_num_threads), Kokkos::DefaultHostExecutionSpace().concurrency());
  });
}

TEST(KokkosHost, CallsFromAnotherThreadWhileItComputes) {
  as_kokkos_host([] {
    std::thread other([] { EXPECT_TRUE(computes_correctly()); });
    for (int i = 0; i < 20; ++i) expect_host_kernels_to_run();
    other.join();
    EXPECT_TRUE(computes_correctly());
  });
}

TEST(KokkosHost, ReleasesArraysAfterItHasFinalized) {
  af_array filled = nullptr;
  af_array pending = nullptr;
  as_kokkos_host(
      [&] {
        filled = query(af_retain_array, evaluated(range(kWorkLength)));
        pending = query(af_sin, filled);
      },
      [&] {
        EXPECT_EQ(af_release_array(filled), AF_SUCCESS);
        EXPECT_EQ(af_release_array(pending), AF_SUCCESS);
      });
}

TEST(KokkosHost, GetsAnErrorOrTheAnswerAfterItHasFinalized) {
  as_kokkos_host([] { EXPECT_TRUE(computes_correctly()); },
                 [] {
                   const testing::AssertionResult result = computes_correctly();
                   EXPECT_TRUE(result || std::string(result.message()).find("Kokkos") != std::string::npos)
                       << result.message();
                 });
}

}  // namespace
}  // namespace jfire::test
