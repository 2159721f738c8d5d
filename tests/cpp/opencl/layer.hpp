// A layer for OpenCL's loader, which counts what the library asks of the driver and makes the device look different.
#pragma once

#include <cstddef>

namespace jfire::test {

struct Layer {
  int launches = 0;
  std::size_t bytes_moved = 0;  ///< Read, written or mapped.
  bool hides_doubles = false;
  bool hides_shared_memory = false;
  bool is_out_of_memory = false;  ///< Launches fail, as they do where a driver allocates on first use.
};

Layer& layer();

}  // namespace jfire::test
