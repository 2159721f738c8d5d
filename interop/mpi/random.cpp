// Random fields. SplitMix64 (Steele, Lea and Flood, 2014) gives any element of its stream from the position alone, so a
// block is one expression of its global indices.
#include "core/types.hpp"
#include "interop/mpi/grid.hpp"

using namespace jfire;
using namespace jfire::mpi;

namespace {

using Word = unsigned long long;

template <class Words>
Words mixed(const Words& start) {
  const Words first = (start ^ (start >> Word{30})) * Word{0xbf58476d1ce4e5b9};
  const Words second = (first ^ (first >> Word{27})) * Word{0x94d049bb133111eb};
  return second ^ (second >> Word{31});
}

/// Each element has two words of the stream.
af::array bits(const Grid& grid, Word seed, Word word) {
  constexpr Word kGamma = 0x9e3779b97f4a7c15;
  const Box block = grid.block_of(grid.rank);
  Word first = mixed(seed + kGamma) + word * kGamma, step = 2 * kGamma;
  af::array state = af::constant(0, block.dims, u64);
  for (int a = 0; a < 4; step *= grid.dims[a++]) {
    first += block.begin[a] * step;
    if (block.dims[a] > 1) state = state + af::range(block.dims, a, u64) * step;
  }
  return mixed<af::array>(state + first);
}

/// In [0, 1), from as many leading bits as the type holds.
af::array unit(const af::array& words, af_dtype type) {
  const Word digits = type == f64 ? 53 : type == f32 ? 24 : 11;
  return ((words >> (64 - digits)).as(arithmetic_type(type)) / static_cast<double>(Word{1} << digits)).as(type);
}

af::array uniform(const Grid& grid, af_dtype type, Word seed) {
  const af::array words = bits(grid, seed, 0);
  if (is_complex(type)) return af::complex(unit(words, real_of(type)), unit(bits(grid, seed, 1), real_of(type)));
  return is_floating(type) ? unit(words, type) : (type == b8 ? words >> Word{63} : words).as(type);
}

af::array normal(const Grid& grid, af_dtype type, Word seed) {
  require(is_floating(type), AF_ERR_TYPE, "normal draws cannot be ", name_of(type));
  const af_dtype working = is_double(type) ? f64 : f32;
  const af::array radius = af::sqrt(-2 * af::log((bits(grid, seed, 0).as(working) + 1) * 0x1p-64));
  const af::array angle = 2 * af::Pi * unit(bits(grid, seed, 1), working);
  const af::array along = radius * af::cos(angle);
  return is_complex(type) ? af::complex(along, radius * af::sin(angle)) : along.as(type);
}

af_err draw(af_array* out, jf_mpi_grid handle, const af_dtype& type, Word seed, decltype(uniform) distribution,
            const char* function = __builtin_FUNCTION()) {
  return local_call(
      [&] {
        NON_NULL(out);
        type_name(type);
        const auto grid = Handles<Grid>::at(handle, "grid");
        af::array local = grid->padded(distribution(*grid, type, seed));
        local.eval();
        *out = local.release();
      },
      function);
}

}  // namespace

af_err jf_mpi_randu(af_array* out, jf_mpi_grid grid, af_dtype type, unsigned long long seed) {
  return draw(out, grid, type, seed, uniform);
}

af_err jf_mpi_randn(af_array* out, jf_mpi_grid grid, af_dtype type, unsigned long long seed) {
  return draw(out, grid, type, seed, normal);
}
