// The vendor's library works wherever jfire does, and shares its threads.
#include <gtest/gtest.h>
#include <jfire.h>
#include <omp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "../support/array.hpp"
#include "../support/process.hpp"

namespace jfire::test {
namespace {

/// Multiplies and solves: one matrix that BLAS shares among threads, a batch of them, and many small ones.
void expect_solutions() {
  for (const Shape& shape : {Shape(200, 200), Shape(50, 50, 6), Shape(4, 4, 3000)}) {
    const Array a = randu(shape, f64) + call(af_identity, 4, shape.data(), f64) * static_cast<double>(shape[0]);
    const Array x = randu(shape, f64);
    const Array error = call(af_solve, a, call(af_matmul, a, x, AF_MAT_NONE, AF_MAT_NONE), AF_MAT_NONE) - x;
    EXPECT_LT(query(af_norm, error, AF_NORM_VECTOR_INF, 0, 0), 1e-12);
  }
}

TEST(DenseThreads, AreOpenMPsOwn) {
  in_new_process(
      [] {
        check(af_set_backend(AF_BACKEND_CPU));
        evaluated(randu(1 << 20));
        const size_t threads = process_status("Threads");
        expect_solutions();
        EXPECT_LE(process_status("Threads"), threads);
        EXPECT_EQ(omp_get_max_threads(), 2);
      },
      {{"OMP_NUM_THREADS", "2"}});
}

TEST(DenseThreads, AreAsManyAsAskedFor) {
  in_new_process(
      [] {
        EXPECT_EQ(query(jf_get_num_threads), 1);
        EXPECT_EQ(jf_set_num_threads(-1), AF_ERR_ARG);
        const size_t others = process_status("Threads") - 1;
        const Array a = evaluated(randu({400, 400}));
        check(jf_set_num_threads(2));
        call(af_matmul, a, a, AF_MAT_NONE, AF_MAT_NONE);
        EXPECT_EQ(process_status("Threads"), others + 2);
        check(jf_set_num_threads(3));
        evaluated(randu(1 << 20));
        EXPECT_EQ(process_status("Threads"), others + 3);
        expect_solutions();
        std::thread([] { EXPECT_EQ(query(jf_get_num_threads), 3); }).join();
        EXPECT_EQ(omp_get_max_threads(), 1);
        check(jf_set_num_threads(0));
        EXPECT_EQ(query(jf_get_num_threads), 1);
      },
      {{"JFIRE_BACKEND", "cpu"}, {"OMP_NUM_THREADS", "1"}, {"OMP_WAIT_POLICY", "passive"}});
}

TEST(DenseThreads, MayBeAnyOfTheCallers) {
  in_new_process([] {
    std::thread first(expect_solutions), second(expect_solutions);
    first.join();
    second.join();
#pragma omp parallel num_threads(2)
    expect_solutions();
  });
}

TEST(DenseThreads, AreNotAwaitedInAForkedChild) {
  in_new_process([] {
    check(af_set_backend(AF_BACKEND_CPU));  // No GPU's driver survives a fork.
    expect_solutions();
    const pid_t child = fork();
    if (child == 0) {
      alarm(60);
      expect_solutions();
      _exit(testing::Test::HasFailure() ? 1 : 0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    expect_solutions();
  });
}

}  // namespace
}  // namespace jfire::test
