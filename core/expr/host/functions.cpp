// The loops of the functions. Only this file is compiled to fuse multiplications with additions, and to interleave
// independent steps.
#include "core/expr/host/row_loop.hpp"

namespace jfire::host {

template Loop find_row<true>(Op op, Type type);

}  // namespace jfire::host
