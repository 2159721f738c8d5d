// The memory pool's accounting and its bounds.
#include <gtest/gtest.h>
#include <sys/resource.h>

#include "../support/array.hpp"
#include "../support/process.hpp"

namespace jfire::test {
namespace {

constexpr size_t kMiB = 1 << 20;

Array filled(size_t bytes) { return evaluated(range(bytes / sizeof(float))); }

TEST(Pool, CountsInStepsOf1024Bytes) {
  const Pool before = pool();
  const Array array = filled(1028);
  EXPECT_EQ(pool().locked_buffers, before.locked_buffers + 1);
  EXPECT_EQ(pool().locked_bytes, before.locked_bytes + 2048);
}

TEST(Pool, CountsARandomArrayFromTheCallOn) {
  const size_t before = pool().locked_buffers;
  const Array draws = randu(100);
  EXPECT_EQ(pool().locked_buffers, before + 1);
  check(af_eval(draws));
  EXPECT_EQ(pool().locked_buffers, before + 1);
}

TEST(Pool, CachesAReleasedBufferUntilItIsCollected) {
  filled(kMiB);
  EXPECT_GE(pool().bytes, pool().locked_bytes + kMiB);
  check(af_device_gc());
  EXPECT_EQ(pool().bytes, pool().locked_bytes);
}

TEST(Pool, KeepsItsCacheWithinTheBound) {
  in_new_process(
      [] {
        for (size_t size = kMiB / 2; size < 12 * kMiB; size *= 2) {
          filled(size);
          EXPECT_LE(pool().bytes - pool().locked_bytes, 4 * kMiB) << "after releasing " << size << " bytes";
        }
      },
      {{"JFIRE_CACHE_MB", "4"}});
}

TEST(Pool, GivesItsCacheBackBeforeAnAllocationFails) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "AddressSanitizer holds on to freed memory";
#endif
  output_of_new_process(
      [] {
        filled(96 * kMiB);
        ASSERT_GE(pool().bytes, 96 * kMiB);
        const rlim_t bytes = process_status("VmSize") * 1024 + 64 * kMiB;
        const rlimit limit{bytes, bytes};
        ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
        EXPECT_EQ(values(slice(filled(128 * kMiB), {only(5)})), Values{5});
      },
      // A late thread's heap would count against the limit.
      {{"JFIRE_BACKEND", "cpu"}, {"JFIRE_CACHE_MB", "1000"}, {"OMP_NUM_THREADS", "1"}});
}

}  // namespace
}  // namespace jfire::test
