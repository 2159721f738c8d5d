// Which parts of which blocks make up each halo.
#pragma once

#include "interop/mpi/grid.hpp"

namespace jfire::mpi {

/// Fills in the grid's sends and receives.
void plan_routes(Grid& grid);

}  // namespace jfire::mpi
