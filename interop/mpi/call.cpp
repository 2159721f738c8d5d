#include "interop/mpi/call.hpp"

#include <utility>

namespace jfire::mpi {
namespace {

/// FNV-1a, with the terminator.
void mix(std::uint64_t& hash, const char* text) {
  do hash = (hash ^ static_cast<unsigned char>(*text)) * 0x100000001b3U;
  while (*text++);
}

std::string text_of(const Comm& comm, int root, std::string text) {
  int length = static_cast<int>(text.size());
  check_mpi(MPI_Bcast(&length, 1, MPI_INT, root, comm.all));
  text.resize(length);
  check_mpi(MPI_Bcast(text.data(), length, MPI_CHAR, root, comm.all));
  return text;
}

/// The error of the lowest rank that has one.
std::optional<Error> first_of(const Comm& comm, const std::optional<Error>& mine) {
  int first[2] = {mine ? comm.rank : comm.size, mine ? mine->code : 0};
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, first, 1, MPI_2INT, MPI_MINLOC, comm.all));
  if (first[0] == comm.size) return {};
  const std::string cause = text_of(comm, first[0], mine ? mine->what() : "");
  return Error(static_cast<af_err>(first[1]), "rank " + std::to_string(first[0]) + ": " + cause);
}

std::optional<Error> difference(const Comm& comm, const std::string& name, const std::string& mine) {
  const std::string first = text_of(comm, 0, mine);
  if (first == mine) return {};
  return Error(AF_ERR_ARG, name + " is " + mine + ", but " + first + " on rank 0");
}

}  // namespace

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const af::exception& error) {
    return {error.err(), error.what()};
  } catch (const std::bad_alloc&) {
    return {AF_ERR_NO_MEM, "out of host memory"};
  } catch (const std::exception& error) {
    return {AF_ERR_RUNTIME, error.what()};
  } catch (...) {
    return {AF_ERR_UNKNOWN, "an exception of unknown type"};
  }
}

af_err record_error(const char* function) noexcept try {
  const Error error = current_error();
  jf_set_last_error((function + std::string(": ") + error.what()).c_str());
  return error.code;
} catch (const std::bad_alloc&) {
  return AF_ERR_NO_MEM;
}

void Call::same_root(int root, bool may_be_all) {
  if (!may_be_all || root != JF_MPI_ALL) comm.check_rank(root, "root");
  same("root", root);
}

void Call::agree() {
  std::uint64_t hash = 0xcbf29ce484222325U;
  mix(hash, function_);
  for (const auto& claim : claims_) mix(hash, claim.second.c_str());
  const auto mine = static_cast<std::int64_t>(hash >> 1);
  std::int64_t most[3] = {failure_.has_value(), mine, -mine};
  const bool was_over = std::exchange(is_over_, true);
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, most, 3, MPI_INT64_T, MPI_MAX, comm.all));
  if (most[0] || most[1] != -most[2]) throw explain();
  is_over_ = was_over;
  claims_.clear();
}

void Call::commit() {
  agree();
  is_over_ = true;
}

Error Call::explain() {
  if (const auto error = first_of(comm, difference(comm, "the call", function_))) return is_in_step_ = false, *error;
  if (const auto error = first_of(comm, failure_)) return *error;
  int count = static_cast<int>(claims_.size());
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, &count, 1, MPI_INT, MPI_MIN, comm.all));
  for (int i = 0; i < count; ++i) {
    if (const auto error = first_of(comm, difference(comm, claims_[i].first, claims_[i].second))) return *error;
  }
  return {AF_ERR_ARG, "the ranks were given different numbers of arguments"};
}

}  // namespace jfire::mpi
