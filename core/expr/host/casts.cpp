#include "core/expr/host/loops.hpp"
#include "core/simd.hpp"

namespace jfire::host {
namespace {

template <class From, class To>
struct CastLoop {
  template <int>
  static void run(void* out, const Operand& operand, const Operand&, const Operand&, int count) {
    constexpr int block = block_of<From, To>();
    const Operand source = operand;
    for (int i = 0; i < count; i += block) {
      const From* a = block_at<From>(source, i);
      To* result = static_cast<To*>(out) + i;
      JFIRE_INDEPENDENT
      for (int j = 0; j < block; ++j) result[j] = convert<To>(a[j]);
    }
  }
};

}  // namespace

Loop find_cast(Type from, Type to) {
  return visit_type(from, [&](auto from_tag) {
    return visit_type(to, [](auto to_tag) {
      // Casts that give the same bits share a loop.
      using Given = typename decltype(from_tag)::type;
      using To = typename decltype(to_tag)::type;
      using From = std::conditional_t<std::is_same_v<Given, Bool> && !std::is_same_v<To, Bool>, std::uint8_t, Given>;
      if constexpr (std::is_integral_v<From> && std::is_integral_v<To>) {
        return vectorised<CastLoop<From, std::make_unsigned_t<To>>>();
      } else {
        return vectorised<CastLoop<From, To>>();
      }
    });
  });
}

}  // namespace jfire::host
