// Random arrays. Their values depend only on the engine's seed and on how much has been drawn from it.
#pragma once

#include "core/expr/array.hpp"

namespace jfire {

struct RandomEngine {
  af_random_engine_type type = AF_RANDOM_ENGINE_DEFAULT;
  std::uint64_t seed = 0;
  Index words = 0;  ///< Drawn so far.
};

/// Floating types lie in [0, 1), and integers take any value.
Array random_uniform(RandomEngine& engine, const Shape& shape, Type type);
Array random_normal(RandomEngine& engine, const Shape& shape, Type type);

}  // namespace jfire
