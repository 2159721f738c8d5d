/// @file
/// Timers, in C++.
#pragma once

#ifdef __cplusplus
#include <arrayfire.h>
#include <time.h>

namespace af {

/// A monotonic stopwatch, in seconds. It does not wait for the device: call `eval` and `sync` first.
struct timer {
  timespec val;

  static timer start() { return latest() = now(); }
  /// The time since this thread's latest `start`.
  static double stop() { return stop(latest()); }
  static double stop(timer start) {
    const timespec present = now().val;
    return static_cast<double>(present.tv_sec - start.val.tv_sec) +
           1e-9 * static_cast<double>(present.tv_nsec - start.val.tv_nsec);
  }

 private:
  template <class Function>
  friend double timeit(Function);
  static timer now() {
    timer present;
    clock_gettime(CLOCK_MONOTONIC, &present.val);
    return present;
  }
  static timer& latest() {
    static thread_local timer started = now();
    return started;
  }
};

/// The seconds that a call of `fn` takes, device included: the median of five rounds, each of at least 20 ms. `fn` must
/// evaluate what it wants timed.
template <class Function>
double timeit(Function fn) {
  const auto round = [&](long calls) {
    sync();
    const timer begun = timer::now();
    for (long i = 0; i < calls; ++i) fn();
    sync();
    return timer::stop(begun);
  };
  round(1);
  long calls = 1;
  while (calls < 1 << 30 && round(calls) < 0.02) calls *= 2;
  double times[5];
  for (int i = 0; i < 5; ++i) {
    times[i] = round(calls);
    for (int j = i; j > 0 && times[j] < times[j - 1]; --j) std::swap(times[j], times[j - 1]);
  }
  return times[2] / static_cast<double>(calls);
}
inline double timeit(void (*fn)()) { return timeit<void (*)()>(fn); }

}  // namespace af
#endif
