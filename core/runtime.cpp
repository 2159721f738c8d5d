#include "core/runtime.hpp"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <exception>
#include <string_view>
#include <thread>

#include "core/error.hpp"
#include "core/kokkos_compat.hpp"
#include "core/space.hpp"
#include "core/team.hpp"

namespace jfire {
namespace {

using team::in_parallel_region;

#ifdef KOKKOS_ENABLE_OPENMP
using Threaded = Kokkos::OpenMP;
#else
using Threaded = Kokkos::DefaultHostExecutionSpace;
#endif

#ifdef KOKKOS_ENABLE_SERIAL
constexpr bool kHasSerial = true;
using Unthreaded = Kokkos::Serial;
#else
constexpr bool kHasSerial = false;
using Unthreaded = Threaded;
#endif

constexpr Index kWorkPerThread = 96 << 10;  // About two microseconds, the cost of waking a thread.

std::mutex lock;
bool started = false, ended = false;
bool used = false;    // Whether anything ran that a forked child would lack.
bool forked = false;  // The parent's threads do not exist here, and OpenMP would wait for them.
int concurrency = 1;
int asked_threads = 0;
compat::OpenMPInstance openmp;

[[gnu::constructor]] void watch_forks() {
  pthread_atfork([] { lock.lock(); }, [] { lock.unlock(); },
                 [] {
                   forked = forked || used || Kokkos::is_initialized();
                   lock.unlock();
                 });
}

/// Whether Kokkos lacks the threads that are wanted: its number is fixed, and it may have none.
bool needs_own_team() {
  if (!Kokkos::is_initialized()) return true;
  return kHasSerial && (asked_threads > 0 || std::is_same_v<Threaded, Unthreaded>);
}

void finalize() {
  {
    const std::lock_guard guard(lock);
    ended = !forked && !in_parallel_region() && Kokkos::is_initialized() && openmp.enter();
  }
  if (ended) Kokkos::finalize();  // Without the lock, since the program's hooks may release arrays.
}

void initialize(int gpu) {
  const team::Limit limit(team::default_size());
  compat::initialize(gpu);
  openmp.remember();
}

/// Kokkos refuses to start inside an OpenMP region, which a new thread is outside of.
void initialize_on_new_thread(int gpu) {
  std::exception_ptr error;
  std::thread([&] {
    try {
      initialize(gpu);
    } catch (...) {
      error = std::current_exception();
    }
  }).join();
  if (error) std::rethrow_exception(error);
}

}  // namespace

std::mutex& library_lock() { return lock; }

void start_kokkos(int gpu) {
  if (started && !ended && Kokkos::is_initialized()) return;
  if (ended || !Kokkos::is_initialized()) {
    require(!started && !compat::is_finalized(), AF_ERR_RUNTIME, "Kokkos has been finalized");
    in_parallel_region() ? initialize_on_new_thread(gpu) : initialize(gpu);
    std::atexit(finalize);
  }
  started = true;
}

void start_kokkos() { start_kokkos(-1); }

void start_runtime() {
  used = true;
  if (kHostNeedsKokkos) start_kokkos();
}

int thread_count() {
  start_runtime();
  if (OneThread::active || active_backend->id == JF_BACKEND_SERIAL) return 1;
  if (forked || in_parallel_region()) return 1;
  if (asked_threads > 0) return asked_threads;
  if (needs_own_team()) return team::default_size();
  if (!openmp.enter()) return 1;
  if (concurrency == 1) concurrency = Threaded().concurrency();
  return concurrency;
}

void set_thread_count(int count) { asked_threads = count; }

bool is_forked() { return forked; }

std::string runtime_description(af_backend id) {
  std::ostringstream text;
  const char* space = id == JF_BACKEND_SERIAL ? Unthreaded::name() : Threaded::name();
  if (on_device()) space = Kokkos::DefaultExecutionSpace::name();
  text << "Kokkos " << KOKKOS_VERSION / 10000 << '.' << KOKKOS_VERSION / 100 % 100 << ' ' << space;
  return text.str();
}

Kernels kernel_setting() {
  static const Kernels asked = [] {
    const char* setting = std::getenv("JFIRE_KERNELS");
    const std::string_view name = setting ? setting : "";
    if (name == "portable") return Kernels::portable;
    if (name == "compiled") return Kernels::compiled;
    require(name.empty() || name == "host", AF_ERR_ARG, "JFIRE_KERNELS is '", name,
            "', not host, portable or compiled");
    return Kernels::usual;
  }();
  return asked;
}

Index cache_bytes() {
  // Virtual machines report the cache of the whole socket, of which a process sees a part.
  static const Index reported = sysconf(_SC_LEVEL3_CACHE_SIZE);
  return reported > 0 ? lesser<Index>(reported, 32 << 20) : 16 << 20;
}

void parallel_ranges(const char* label, Index count, Index work, FunctionRef<void(Index, Index)> body) {
  if (count == 0) return;
  start_runtime();
  Index parts = lesser(count, work / kWorkPerThread);
  parts = parts < 2 ? 1 : lesser<Index>(parts, thread_count());

  std::exception_ptr error;
  std::atomic_flag failed = ATOMIC_FLAG_INIT;
  const auto run = [&](Index begin, Index end) {
    try {
      body(begin, end);
    } catch (...) {
      if (!failed.test_and_set()) error = std::current_exception();
    }
  };
  const auto edge = [&](Index part) { return count / parts * part + lesser(part, count % parts); };
  const auto run_in_own_team = [&](int) {
    if (parts == 1) return run(0, count);
    team::run(thread_count(), parts, [&](Index part) { run(edge(part), edge(part + 1)); });
  };
  if (!kHostNeedsKokkos && !Kokkos::is_initialized()) {
    run_in_own_team(0);
  } else if (parts == 1 || needs_own_team()) {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Unthreaded>(0, 1), run_in_own_team);
  } else {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Threaded>(0, parts, Kokkos::ChunkSize(1)),
                         [&](Index part) { run(edge(part), edge(part + 1)); });
  }
  if (error) std::rethrow_exception(error);
}

}  // namespace jfire
