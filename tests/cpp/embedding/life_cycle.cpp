// The library starts on first use, leaves its host's settings alone, and survives fork and exit.
#include <jfire.h>
#include <sched.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "../support/process.hpp"
#include "work.hpp"

namespace jfire::test {
namespace {

/// Whether a forked child computes correctly, also with `inherited`, which holds 1 to kWorkLength.
bool child_succeeds(const Array& inherited) {
  const pid_t child = fork();
  if (child == 0) _exit(computes_correctly() && call_number(af_max_all, inherited) == kWorkLength ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  return status == 0;
}

Array pending_numbers() {
  check(af_set_backend(AF_BACKEND_CPU));  // No GPU's driver survives a fork.
  return evaluated(range(kWorkLength)) + 1;
}

TEST(StartUp, LoadingStartsNoThread) {
  in_new_process([] { EXPECT_EQ(process_status("Threads"), 1U); });
}

#ifdef JFIRE_GPU
TEST(StartUp, AMissingGpuIsAnErrorThatLeavesTheCpuWorking) {
  in_new_process([] {
    if ((query(af_get_available_backends) & JFIRE_GPU) != 0) return;
    EXPECT_EQ(af_set_backend(JFIRE_GPU), AF_ERR_LOAD_LIB);
    EXPECT_NE(last_error().find("device, or no driver"), std::string::npos);
    float memory = 0;
    af_array out = nullptr;
    EXPECT_EQ(jf_borrow(&out, &memory, 1, Shape().data(), nullptr, f32, JFIRE_GPU, true, nullptr, nullptr),
              AF_ERR_DRIVER);
    EXPECT_EQ(jf_move(&out, range(3), JFIRE_GPU), AF_ERR_LOAD_LIB);
    EXPECT_TRUE(computes_correctly());
  });
}
#endif

TEST(StartUp, PrintsNothingAndBindsNoThread) {
  in_new_process([] {
    cpu_set_t before;
    cpu_set_t after;
    const char* binding = std::getenv("OMP_PROC_BIND");
    ASSERT_EQ(sched_getaffinity(0, sizeof before, &before), 0);
    std::fflush(stdout);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    EXPECT_TRUE(computes_correctly());
    ASSERT_EQ(sched_getaffinity(0, sizeof after, &after), 0);
    EXPECT_TRUE(CPU_EQUAL(&before, &after));
    EXPECT_STREQ(std::getenv("OMP_PROC_BIND"), binding);
  });
}

TEST(StartUp, PrintsNothingWithMoreThreadsThanCores) {
  const std::string threads = std::to_string(std::thread::hardware_concurrency() + 3);
  in_new_process([] { EXPECT_TRUE(computes_correctly()); }, {{"OMP_NUM_THREADS", threads}});
}

TEST(Fork, LeavesTheChildAndTheParentWorking) {
  in_new_process([] {
    EXPECT_TRUE(child_succeeds(pending_numbers()));
    EXPECT_TRUE(computes_correctly());
  });
}

TEST(Fork, IsSafeWhileAnotherThreadComputes) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer's allocator can stay locked in the child";
#endif
  in_new_process([] {
    const Array inherited = pending_numbers();
    std::atomic<bool> done = false;
    std::thread busy([&] {
      while (!done) EXPECT_TRUE(computes_correctly());
    });
    for (int i = 0; i < 8; ++i) EXPECT_TRUE(child_succeeds(inherited));
    done = true;
    busy.join();
  });
}

TEST(Exit, IsCleanWithArraysNeverReleased) {
  in_new_process([] {
    static af_array handles[2];
    handles[0] = query(af_retain_array, evaluated(range(kWorkLength)));
    handles[1] = query(af_sin, handles[0]);
    EXPECT_EQ(shape_of(handles[1]), Shape(kWorkLength));
  });
}

TEST(Exit, IsCleanWithArraysReleasedAfterTheLibraryHasStopped) {
  in_new_process([] {
    // Registered before the library starts, so it runs after the library's own exit handlers.
    static af_array handles[2];
    std::atexit([] {
      for (af_array handle : handles) {
        if (af_release_array(handle) != AF_SUCCESS) _exit(1);
      }
    });
    handles[0] = query(af_retain_array, evaluated(range(kWorkLength)));
    handles[1] = query(af_cos, handles[0]);
    EXPECT_TRUE(computes_correctly());
  });
}

TEST(Exit, IsCleanFromAThreadThatDidNotStartTheLibrary) {
  in_new_process([] {
    ASSERT_TRUE(computes_correctly());
    std::thread([] { std::exit(computes_correctly() ? 0 : 1); }).join();
  });
}

}  // namespace
}  // namespace jfire::test
