// What writing and reading share. docs/mpi-checkpoints.md describes the format.
#pragma once

#include <jfire/mpi_checkpoint.h>

#include <functional>

#include "interop/mpi/checkpoint/hdf5.hpp"
#include "interop/mpi/grid.hpp"

namespace jfire::mpi::checkpoint {

constexpr int kVersion = 1;
constexpr const char *kVersionKey = "jfire_checkpoint", *kTimeKey = "written";
constexpr const char *kArrays = "arrays", *kNumbers = "numbers";

/// Has the ranks agree on a path or a name, which is not empty.
void same_text(Call& call, const char* what, const char* text);

/// The path of a name's dataset in one of the two groups.
std::string link_of(const char* group, const std::string& name);

/// Cuts a block into boxes of at most 8 MiB, which bounds the memory that a transfer needs.
void for_each_piece(const af::dim4& dims, dim_t width, const std::function<void(const Box&)>& visit);

inline Box moved(const Box& box, const af::dim4& by) { return {box.begin + by, box.dims}; }

/// Runs `work`, and puts the subject before the message of its failure.
template <class Work>
auto about(const std::string& subject, const Work& work) try {
  return work();
} catch (...) {
  const Error error = current_error();
  fail(error.code, subject, ": ", error.what());
}

inline std::string quote(const std::string& text) { return '\'' + text + '\''; }

}  // namespace jfire::mpi::checkpoint
