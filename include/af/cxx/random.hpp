/// @file
/// The functions of <af/random.h>.
#pragma once

#include <af/cxx/data.hpp>

namespace af {

/// Owns a handle to a generator.
class randomEngine {
 public:
  explicit randomEngine(randomEngineType type = AF_RANDOM_ENGINE_DEFAULT, unsigned long long seed = 0)
      : handle_(jf::detail::ask(af_create_random_engine, type, seed)) {}
  /// Takes over a handle.
  randomEngine(af_random_engine engine) : handle_(engine) {}
  randomEngine(const randomEngine& other) : handle_(jf::detail::ask(af_retain_random_engine, other.handle_)) {}
  randomEngine& operator=(randomEngine other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~randomEngine() {
    if (handle_) af_release_random_engine(handle_);
  }

  void setType(randomEngineType type) { jf::detail::check(af_random_engine_set_type(&handle_, type)); }
  randomEngineType getType() const { return jf::detail::ask(af_random_engine_get_type, handle_); }
  void setSeed(unsigned long long seed) { jf::detail::check(af_random_engine_set_seed(&handle_, seed)); }
  unsigned long long getSeed() const { return jf::detail::ask(af_random_engine_get_seed, handle_); }
  af_random_engine get() const { return handle_; }

 private:
  af_random_engine handle_;
};

inline array randu(const dim4& dims, dtype ty, randomEngine& r) {
  return jf::detail::make(af_random_uniform, 4U, dims.get(), ty, r.get());
}
inline array randn(const dim4& dims, dtype ty, randomEngine& r) {
  return jf::detail::make(af_random_normal, 4U, dims.get(), ty, r.get());
}
inline array randu(const dim4& dims, dtype ty = f32) { return jf::detail::make(af_randu, 4U, dims.get(), ty); }
inline array randn(const dim4& dims, dtype ty = f32) { return jf::detail::make(af_randn, 4U, dims.get(), ty); }
JF_WITH_EXTENTS(randu)
JF_WITH_EXTENTS(randn)

inline void setDefaultRandomEngineType(randomEngineType rtype) {
  jf::detail::check(af_set_default_random_engine_type(rtype));
}
inline randomEngine getDefaultRandomEngine() {
  return jf::detail::ask(af_retain_random_engine, jf::detail::ask(af_get_default_random_engine));
}
inline void setSeed(unsigned long long seed) { jf::detail::check(af_set_seed(seed)); }
inline unsigned long long getSeed() { return jf::detail::ask(af_get_seed); }

}  // namespace af
