#include "core/ops/random.hpp"

#include "core/error.hpp"
#include "core/ops/elementwise.hpp"

namespace jfire {
namespace {

Array bits(RandomEngine& engine, const Shape& shape, int width) {
  const Index words = width == 8 ? 2 : 1;
  const Generator generator = engine.type == AF_RANDOM_ENGINE_THREEFRY ? Generator::threefry : Generator::philox;
  // A twister cannot jump to a position cheaply, so that engine is a Philox stream of its own.
  const std::uint64_t key = engine.type == AF_RANDOM_ENGINE_MERSENNE ? engine.seed ^ 0x6a09e667f3bcc908U : engine.seed;
  const Index first = std::exchange(engine.words, engine.words + round_up(shape.elements() * words, kGroupWords));
  return make_random(words == 2 ? u64 : u32, shape, generator, key, first / words);
}

Array uniform(RandomEngine& engine, const Shape& shape, Type type) {
  if (is_complex(type)) {
    const Array real = uniform(engine, shape, real_of(type));
    return complex(real, uniform(engine, shape, real_of(type)));
  }
  const Array word = bits(engine, shape, width_of(type));
  if (type == b8) return word < 0x1p31;
  if (is_integer(type)) return cast(word, type);
  // An f16 takes only the bits that it can hold, or it could round up to 1.
  return cast(compute(Op::unit, word->type, type == f16 ? binary(Op::bit_and_, word, constant(~0U << 21, u32)) : word),
              type);
}

/// Box and Muller's method.
Array normal(RandomEngine& engine, const Shape& shape, Type type) {
  constexpr double kTurn = 6.283185307179586;
  const Type working = is_double(type) ? f64 : f32;
  // In (0, 1], with every bit of the word reaching the tails.
  const Array positive =
      working == f64 ? 1.0 - uniform(engine, shape, f64) : (cast(bits(engine, shape, 4), f32) + 0.5) * 0x1p-32;
  const Array radius = function(Op::sqrt, -2.0 * function(Op::log, positive));
  const Array angle = kTurn * uniform(engine, shape, working);
  const Array real = radius * function(Op::cos, angle);
  return is_complex(type) ? complex(real, radius * function(Op::sin, angle)) : cast(real, type);
}

/// Sets the result's buffer aside, as programs that watch the memory expect. A failed draw leaves the engine as it was.
Array draw(RandomEngine& engine, const Shape& shape, Type type, decltype(uniform) distribution) {
  if (shape.elements() == 0) return make_empty(type, shape);
  BufferRef buffer = make_buffer(shape.elements() * width_of(type));
  RandomEngine advanced = engine;
  Array result = distribution(advanced, shape, type);
  result->buffer = std::move(buffer);
  engine = advanced;
  return result;
}

}  // namespace

Array random_uniform(RandomEngine& engine, const Shape& shape, Type type) { return draw(engine, shape, type, uniform); }

Array random_normal(RandomEngine& engine, const Shape& shape, Type type) {
  require(is_floating(type), AF_ERR_TYPE, "normal draws cannot be ", name_of(type));
  return draw(engine, shape, type, normal);
}

}  // namespace jfire
