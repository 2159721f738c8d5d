// What every C function goes through: the step from exceptions to codes, and the ranks' agreement on its outcome.
#pragma once

#include <optional>

#include "interop/mpi/comm.hpp"

namespace jfire::mpi {

using jf::detail::ask;
using jf::detail::check;

/// The exception that is being handled.
Error current_error();

/// Keeps the current exception's message for this thread, and returns its code.
af_err record_error(const char* function) noexcept;

template <class T>
T* non_null(T* pointer, const char* name) {
  require(pointer != nullptr, AF_ERR_ARG, name, " is null");
  return pointer;
}
#define NON_NULL(pointer) ::jfire::mpi::non_null(pointer, #pointer)

/// One collective call. Its body may throw on any rank: the others learn of it at their next `agree` or `commit`. So it
/// communicates only straight after one of those, with nothing between that can throw, except inside `attempt`.
class Call {
 public:
  Call(Comm& comm, const char* function) : comm(comm), function_(function) {}

  /// Has the next agreement check that this prints the same on all ranks.
  template <class Value>
  void same(const char* name, const Value& value) {
    std::ostringstream text;
    text.precision(17);
    text << value;
    claims_.emplace_back(name, text.str());
  }
  /// The same for a root, which must be a rank, or else JF_MPI_ALL if that is allowed.
  void same_root(int root, bool may_be_all);

  /// Runs work between messages, unless some has failed. A failure waits for the next agreement.
  template <class Work>
  void attempt(const Work& work) {
    try {
      if (!failure_) work();
    } catch (...) {
      failure_ = current_error();
    }
  }

  /// Throws the same error on all ranks if any has failed, is in another function, or differs. It is one MPI_Allreduce.
  void agree();
  /// The last agreement, after which a failure stays on its rank. Outputs are written after it. A body that does not
  /// commit is followed by one.
  void commit();

  template <class Body>
  void run(const Body& body) {
    try {
      body(*this);
    } catch (...) {
      if (is_over_) throw;
      if (!failure_) failure_ = current_error();
    }
    if (!is_over_) commit();
  }

  /// Whether the last agreement found all ranks in this function.
  bool is_in_step() const { return is_in_step_; }

  Comm& comm;

 private:
  Error explain();

  const char* function_;
  std::vector<std::pair<const char*, std::string>> claims_;
  std::optional<Error> failure_;
  bool is_over_ = false, is_in_step_ = true;
};

/// The guard of a function that involves no other rank.
template <class Body>
af_err local_call(const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    body();
    return AF_SUCCESS;
  } catch (...) {
    return record_error(function);
  }
}

/// The guard of a collective function, whose body takes a Call.
template <class Body>
af_err collective(jf_mpi_comm handle, const Body& body, const char* function = __builtin_FUNCTION()) noexcept {
  return local_call([&] { Call(*comm_of(handle), function).run(body); }, function);
}

}  // namespace jfire::mpi
