// The library's communicators.
#pragma once

#include <jfire/mpi.h>
#include <sys/types.h>

#include <vector>

#include "interop/mpi/handles.hpp"

namespace jfire::mpi {

/// Throws unless an MPI call succeeded.
void check_mpi(int code);

struct Exchange;

struct Comm {
  explicit Comm(MPI_Comm callers);
  Comm(const Comm&) = delete;
  ~Comm();

  /// False after MPI_Finalize, and in a forked child.
  bool is_usable() const;
  void check_rank(int number, const char* name) const;

  /// The items of all ranks, in their order.
  template <class Plain>
  std::vector<Plain> gather(const Plain& mine) const {
    std::vector<Plain> items(size);
    check_mpi(MPI_Allgather(&mine, sizeof mine, MPI_BYTE, items.data(), sizeof mine, MPI_BYTE, all));
    return items;
  }

  MPI_Comm all = MPI_COMM_NULL;    ///< For collective calls, which leave no message under way.
  MPI_Comm pairs = MPI_COMM_NULL;  ///< For jf_mpi_send and jf_mpi_recv.
  MPI_Comm halos = MPI_COMM_NULL;
  int rank = 0, size = 0;
  const void* const identity = next_handle();
  std::vector<std::shared_ptr<Exchange>> exchanges;  ///< Of halos: begun, and not yet ended.

 private:
  pid_t process_;
};

/// A communicator that can be used now.
std::shared_ptr<Comm> comm_of(jf_mpi_comm handle);

}  // namespace jfire::mpi
