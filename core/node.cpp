#include "core/node.hpp"

#include <sched.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace jfire {
namespace {

std::string setting(const char* variable) {
  const char* text = std::getenv(variable);
  return text ? text : "";
}

/// Negative unless the variable holds a number.
int number_in(const char* variable) {
  const std::string text = setting(variable);
  const char* const end = text.data() + text.size();
  int number = -1;
  return std::from_chars(text.data(), end, number).ptr == end ? number : -1;
}

/// Slurm lists the tasks of every node: "4(x2),3" stands for 4, 4 and 3.
int slurm_tasks(const char* variable) {
  std::istringstream list(setting(variable));
  int node = number_in("SLURM_NODEID");
  for (std::string entry; node >= 0 && std::getline(list, entry, ',');) {
    std::istringstream fields(entry);
    int tasks = 0, nodes = 1;
    if (!(fields >> tasks) || (!fields.eof() && !(fields.ignore(2) >> nodes)) || nodes < 1) break;
    if (node < nodes) return tasks;
    node -= nodes;
  }
  return -1;
}

/// The rest of the first record that starts with `key`, in one of a process's files.
std::string record(pid_t process, const char* file, char separator, const std::string& key) {
  std::ifstream records("/proc/" + std::to_string(process) + '/' + file);
  for (std::string text; std::getline(records, text, separator);) {
    if (text.rfind(key, 0) == 0) return text.substr(key.size());
  }
  return "";
}

/// The cores of the launcher: the nearest ancestor that was not itself started as a rank, as a wrapper script is.
int launchers_cores(const std::string& rank_variable) {
  pid_t process = getppid();
  while (!record(process, "environ", '\0', rank_variable + '=').empty()) {
    process = std::atoi(record(process, "status", '\n', "PPid:").c_str());
  }
  std::vector<cpu_set_t> mask(16);
  const std::size_t bytes = mask.size() * sizeof(cpu_set_t);
  // In a container the launcher may be out of sight.
  if (process == 0 || sched_getaffinity(process, bytes, mask.data()) != 0) {
    return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  }
  return CPU_COUNT_S(bytes, mask.data());
}

struct Launcher {
  const char *rank, *count;
  int (*read_count)(const char*) = number_in;
  const char* cores = nullptr;
};

// Slurm comes last, since the others start their daemons through it.
constexpr Launcher kLaunchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
    {"PALS_LOCAL_RANKID", "PALS_LOCAL_SIZE"},
    {"SLURM_LOCALID", "SLURM_STEP_TASKS_PER_NODE", slurm_tasks, "SLURM_CPUS_ON_NODE"},
};

LocalRank read_rank() {
  for (const Launcher& launcher : kLaunchers) {
    const int number = number_in(launcher.rank), count = launcher.read_count(launcher.count);
    if (number < 0 || number >= count) continue;
    const int cores = launcher.cores ? number_in(launcher.cores) : 0;
    return {number, count, cores > 0 ? cores : launchers_cores(launcher.rank)};
  }
  return {};
}

}  // namespace

const LocalRank& local_rank() {
  static const LocalRank rank = read_rank();
  return rank;
}

int gpu_of_rank(int count) {
  for (const char* choice :
       {"KOKKOS_DEVICE_ID", "KOKKOS_MAP_DEVICE_ID_BY", "KOKKOS_VISIBLE_DEVICES", "KOKKOS_NUM_DEVICES",
        "KOKKOS_RAND_DEVICES", "KOKKOS_SKIP_DEVICE", "CTEST_KOKKOS_DEVICE_TYPE"}) {
    if (std::getenv(choice)) return -1;
  }
  return local_rank().count > 1 ? local_rank().number % count : -1;
}

}  // namespace jfire
