// Moves between one whole array and a box of it on each rank. Both functions commit the call.
#pragma once

#include <functional>

#include "interop/mpi/message.hpp"

namespace jfire::mpi {

/// Where a rank's part lies in the whole.
using Boxes = std::function<Box(int rank)>;

/// The type and shape of the root's array, after an agreement.
Form form_on(Call& call, int root, af_array handle, const char* name);

/// This rank's part of the root's array, after `finish`.
af::array scatter(Call& call, const Boxes& boxes, const Form& whole, af_array source, int root,
                  const std::function<af::array(const af::array&)>& finish);

/// The whole array on the root or on JF_MPI_ALL, and an empty one elsewhere.
af::array gather(Call& call, const Boxes& boxes, const af::dim4& whole, const af::array& mine, int root);

}  // namespace jfire::mpi
