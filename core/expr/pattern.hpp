// All that a kernel compiled at run time knows in advance about its program.
#pragma once

#include <locale>
#include <sstream>
#include <string>

#include "core/expr/access.hpp"

namespace jfire {

/// Programs that differ only in extents, strides, addresses and constants have one pattern.
struct Pattern {
  /// `form` is whatever else the kernel takes as constant. It has no padding.
  template <class Form>
  Pattern(const Program& program, const Form& form) : Pattern(program, &form, sizeof form) {}

  const Program& program;
  bool narrow;  ///< Whether all positions and offsets fit 32 bits.
  Access sources[kMaxSources], outputs[kMaxOutputs];
  std::string key;  ///< Equal for equal patterns alone.

 private:
  Pattern(const Program& program, const void* form, std::size_t bytes);
};

/// Source code.
class Text {
 public:
  Text() { stream_.imbue(std::locale::classic()); }

  /// Enumerations and bytes appear as numbers.
  template <class... Parts>
  void add(const Parts&... parts) {
    (put(parts), ...);
  }

  template <class... Parts>
  void line(const Parts&... parts) {
    add(parts..., "\n");
  }

  std::string str() const { return stream_.str(); }

 private:
  template <class T>
  void put(const T& part) {
    if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
      stream_ << static_cast<int>(part);
    } else {
      stream_ << part;
    }
  }

  std::ostringstream stream_;
};

/// A program of this size is compiled on its first use.
constexpr Index kElementsToCompile = 1 << 18;
constexpr std::size_t kMostPatterns = 8192;  ///< That a device remembers.

}  // namespace jfire
