// Ranks on one node share its cores and GPUs.
#include <gtest/gtest.h>
#include <jfire.h>
#include <omp.h>

#include <filesystem>

#include "../support/process.hpp"
#include "core/node.hpp"
#include "work.hpp"

namespace jfire::test {
namespace {

using std::to_string;

int own_cores() { return omp_get_num_procs(); }

Environment open_mpi(int rank, int count) {
  return {{"OMPI_COMM_WORLD_LOCAL_RANK", to_string(rank)}, {"OMPI_COMM_WORLD_LOCAL_SIZE", to_string(count)}};
}

Environment slurm(const char* rank, const char* node, const char* tasks) {
  return {{"SLURM_LOCALID", rank}, {"SLURM_NODEID", node}, {"SLURM_STEP_TASKS_PER_NODE", tasks}};
}

Environment operator+(Environment first, Environment second) {
  first.merge(second);
  return first;
}

/// Kernels and BLAS start that many threads, and leave the binding and the program's OpenMP as they were.
void expect_threads(int count) {
  const size_t others = process_status("Threads") - 1;
  const int cores = own_cores(), setting = omp_get_max_threads();
  check(af_set_backend(AF_BACKEND_CPU));
  EXPECT_EQ(query(jf_get_num_threads), count);
  EXPECT_TRUE(computes_correctly());
  const Array a = randu({400, 400});
  call(af_matmul, a, a, AF_MAT_NONE, AF_MAT_NONE);
  EXPECT_LE(process_status("Threads"), others + count);
  EXPECT_EQ(own_cores(), cores);
  EXPECT_EQ(omp_get_max_threads(), setting);
}

class Ranks : public testing::Test {
 protected:
  /// The new processes must not inherit a thread count from whoever runs the tests.
  static void SetUpTestSuite() {
    if (!std::getenv("TEST_PROGRAM")) unsetenv("OMP_NUM_THREADS");
    setenv("TEST_PROGRAM", std::filesystem::read_symlink("/proc/self/exe").c_str(), 1);
    setenv("JFIRE_BACKEND", "cpu", 1);
  }

  static void expect_rank(const Environment& environment, int number, int count) {
    in_new_process([=] { EXPECT_EQ(std::pair(local_rank().number, local_rank().count), std::pair(number, count)); },
                   environment);
  }
};

TEST_F(Ranks, AreReadFromEachLauncher) {
  expect_rank(open_mpi(2, 3), 2, 3);
  expect_rank({{"MPI_LOCALRANKID", "1"}, {"MPI_LOCALNRANKS", "4"}}, 1, 4);
  expect_rank({{"MV2_COMM_WORLD_LOCAL_RANK", "4"}, {"MV2_COMM_WORLD_LOCAL_SIZE", "5"}}, 4, 5);
  expect_rank({{"PALS_LOCAL_RANKID", "11"}, {"PALS_LOCAL_SIZE", "12"}}, 11, 12);
  expect_rank(slurm("1", "1", "4(x2),3,2(x10)"), 1, 4);
  expect_rank(slurm("1", "2", "4(x2),3,2(x10)"), 1, 3);
  expect_rank(slurm("1", "12", "4(x2),3,2(x10)"), 1, 2);
  expect_rank(open_mpi(5, 8) + slurm("0", "0", "1(x4)"), 5, 8);
}

TEST_F(Ranks, AreAloneWithoutValidVariables) {
  expect_rank({{"SLURM_LOCALID", "0"}, {"SLURM_NODEID", "0"}, {"SLURM_TASKS_PER_NODE", "8"}}, 0, 1);  // A batch script.
  for (const char* tasks : {"", "4", "4(x", "4(x-1),4", "x,4"}) expect_rank(slurm("1", "1", tasks), 0, 1);
  for (const char* count : {"", "0", "1", "-4", "4x", "99999999999"}) {
    expect_rank({{"MPI_LOCALRANKID", "1"}, {"MPI_LOCALNRANKS", count}}, 0, 1);
  }
}

TEST_F(Ranks, DivideTheCoresThatTheyShare) {
  const auto threads = [](int ranks, int own, int all) { return LocalRank{0, ranks, all}.threads(own); };
  EXPECT_EQ(threads(4, 64, 64), 16);  // Unbound.
  EXPECT_EQ(threads(5, 64, 64), 12);
  EXPECT_EQ(threads(4, 32, 64), 16);  // Bound to sockets.
  EXPECT_EQ(threads(3, 32, 64), 16);
  EXPECT_EQ(threads(4, 16, 64), 16);  // Bound to cores of their own.
  EXPECT_EQ(threads(4, 2, 64), 2);
  EXPECT_EQ(threads(2, 64, 8), 4);  // Unbound, in a job that has a part of the node.
  EXPECT_EQ(threads(100, 64, 64), 1);
}

TEST_F(Ranks, StartOnlyTheirShareOfThreads) {
  in_new_process([] { expect_threads(std::max(own_cores() / 2, 1)); }, open_mpi(1, 2));
  in_new_process([] { expect_threads(1); }, open_mpi(0, own_cores() + 1));
  in_new_process([] { expect_threads(own_cores()); }, open_mpi(0, 1));
  in_new_process([] { expect_threads(own_cores()); },
                 slurm("1", "0", "2") + Environment{{"SLURM_CPUS_ON_NODE", to_string(2 * own_cores())}});
}

TEST_F(Ranks, TakeTheThreadsThatAreAskedFor) {
  const Environment crowded = open_mpi(0, 1000) + Environment{{"OMP_WAIT_POLICY", "passive"}};
  in_new_process([] { expect_threads(3); }, crowded + Environment{{"OMP_NUM_THREADS", "3"}});
  in_new_process(
      [] {
        check(jf_set_num_threads(3));
        expect_threads(3);
        check(jf_set_num_threads(0));
        EXPECT_EQ(query(jf_get_num_threads), 1);
      },
      crowded);
}

TEST_F(Ranks, TakeGpusInTurn) {
  in_new_process([] { EXPECT_EQ(gpu_of_rank(4), 1); }, open_mpi(5, 8));
  in_new_process([] { EXPECT_EQ(gpu_of_rank(4), -1); }, open_mpi(5, 8) + Environment{{"KOKKOS_DEVICE_ID", "2"}});
  in_new_process([] { EXPECT_EQ(gpu_of_rank(4), -1); });
}

#ifdef JFIRE_OPENCL
TEST_F(Ranks, TakeOpenCLDevicesInTurn) {
  const auto expect_device = [](const Environment& environment, int rank) {
    in_new_process(
        [=] {
          if (af_set_backend(AF_BACKEND_OPENCL) != AF_SUCCESS) return;
          EXPECT_EQ(query(af_get_device), rank % query(af_get_device_count));
        },
        environment + Environment{{"POCL_DEVICES", "basic basic basic"}, {"OCL_ICD_VENDORS", "pocl.icd"}});
  };
  expect_device(open_mpi(2, 8), 2);
  expect_device(open_mpi(4, 8), 4);
  expect_device(open_mpi(4, 8) + Environment{{"AF_OPENCL_DEFAULT_DEVICE", "0"}}, 0);
}
#endif

/// Each rank runs this test again, below a shell, and is told what to expect.
TEST_F(Ranks, ShareTheCoresUnderMpirun) {
  if (const char* sharers = std::getenv("TEST_SHARERS")) {
    EXPECT_EQ(to_string(local_rank().cores), std::getenv("TEST_CORES"));
    return expect_threads(std::max(own_cores() / std::atoi(sharers), 1));
  }
  if (std::system("command -v mpirun.openmpi >/dev/null") != 0) GTEST_SKIP() << "there is no mpirun.openmpi";
  const auto launch = [](int ranks, const std::string& binding, int sharers) {
    const std::string command = "TEST_CORES=" + to_string(own_cores()) + " TEST_SHARERS=" + to_string(sharers) +
                                " mpirun.openmpi --allow-run-as-root --oversubscribe --host localhost" +
                                " --mca oob_tcp_if_include lo --bind-to " + binding + " -n " + to_string(ranks) +
                                " sh -c '\"$TEST_PROGRAM\" --gtest_brief=1 --gtest_filter=*UnderMpirun; exit $?'";
    EXPECT_EQ(std::system(command.c_str()), 0) << command;
  };
  launch(1, "none", 1);
  launch(2, "none", 2);
  launch(3, "none", 3);
  launch(2, "hwthread:overload-allowed", 1);
}

}  // namespace
}  // namespace jfire::test
