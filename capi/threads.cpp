// The thread count of <jfire.h>.
#include "capi/guard.hpp"

using namespace jfire;
using namespace jfire::capi;

af_err jf_set_num_threads(int count) {
  return guard([&] {
    constexpr int kMostThreads = 1024;
    require(count >= 0 && count <= kMostThreads, AF_ERR_ARG, "count is ", count, ", not from 0 to ", kMostThreads);
    set_thread_count(count);
  });
}

af_err jf_get_num_threads(int* count) { return answer(count, thread_count); }
