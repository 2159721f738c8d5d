// <af/random.h>.
#include "core/ops/random.hpp"

#include <memory>

#include "capi/handles.hpp"

using namespace jfire;
using namespace jfire::capi;

namespace {

using Engine = std::shared_ptr<RandomEngine>;

auto& engines() {
  static auto* const table = new HandleTable<Engine, 2>;
  return *table;
}

RandomEngine& engine_of(af_random_engine engine) { return *engines().at(engine, "engine"); }

af_random_engine default_handle() {
  static void* const handle = engines().add(std::make_shared<RandomEngine>());
  return handle;
}

af_random_engine_type checked_engine_type(const af_random_engine_type& rtype) {
  const int number = number_of(rtype);
  require(
      number == AF_RANDOM_ENGINE_PHILOX || number == AF_RANDOM_ENGINE_THREEFRY || number == AF_RANDOM_ENGINE_MERSENNE,
      AF_ERR_ARG, number, " is not a type of random engine");
  return rtype;
}

void reseed(af_random_engine handle, std::uint64_t seed) {
  RandomEngine& engine = engine_of(handle);
  engine = {engine.type, seed, 0};
}

}  // namespace

af_err af_create_random_engine(af_random_engine* engine, af_random_engine_type rtype, unsigned long long seed) {
  return answer(engine, [&] {
    return engines().add(std::make_shared<RandomEngine>(RandomEngine{checked_engine_type(rtype), seed, 0}));
  });
}

af_err af_retain_random_engine(af_random_engine* out, af_random_engine engine) {
  return answer(out, [&] { return engines().add(engines().at(engine, "engine")); });
}

af_err af_release_random_engine(af_random_engine engine) {
  return guard([&] {
    if (engine != default_handle()) engines().remove(engine, "engine");
  });
}

af_err af_random_engine_set_type(af_random_engine* engine, af_random_engine_type rtype) {
  return guard([&] { engine_of(*NON_NULL(engine)).type = checked_engine_type(rtype); });
}

af_err af_random_engine_get_type(af_random_engine_type* rtype, af_random_engine engine) {
  return answer(rtype, [&] { return engine_of(engine).type; });
}

af_err af_random_engine_set_seed(af_random_engine* engine, unsigned long long seed) {
  return guard([&] { reseed(*NON_NULL(engine), seed); });
}

af_err af_random_engine_get_seed(unsigned long long* seed, af_random_engine engine) {
  return answer(seed, [&] { return engine_of(engine).seed; });
}

af_err af_random_uniform(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type, af_random_engine engine) {
  return produce(out, [&] { return random_uniform(engine_of(engine), shape_from(ndims, dims), checked_type(type)); });
}

af_err af_random_normal(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type, af_random_engine engine) {
  return produce(out, [&] { return random_normal(engine_of(engine), shape_from(ndims, dims), checked_type(type)); });
}

af_err af_get_default_random_engine(af_random_engine* engine) { return answer(engine, default_handle); }

af_err af_set_default_random_engine_type(af_random_engine_type rtype) {
  return guard([&] { engine_of(default_handle()).type = checked_engine_type(rtype); });
}

af_err af_randu(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type) {
  return produce(
      out, [&] { return random_uniform(engine_of(default_handle()), shape_from(ndims, dims), checked_type(type)); });
}

af_err af_randn(af_array* out, unsigned ndims, const dim_t* dims, af_dtype type) {
  return produce(
      out, [&] { return random_normal(engine_of(default_handle()), shape_from(ndims, dims), checked_type(type)); });
}

af_err af_set_seed(unsigned long long seed) {
  return guard([&] { reseed(default_handle(), seed); });
}

af_err af_get_seed(unsigned long long* seed) {
  return answer(seed, [] { return engine_of(default_handle()).seed; });
}
