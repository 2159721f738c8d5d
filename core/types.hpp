// Element types: their properties, promotion, and the step from a run-time type to a C++ type.
#pragma once

#include <af/defines.h>

#include "core/scalars.hpp"

namespace jfire {

using Type = af_dtype;

// name, C++ type, rank in promotion
#define JFIRE_TYPES(X)        \
  X(f32, float, 10)           \
  X(c32, Complex<float>, 12)  \
  X(f64, double, 11)          \
  X(c64, Complex<double>, 13) \
  X(b8, Bool, 0)              \
  X(s32, std::int32_t, 5)     \
  X(u32, std::uint32_t, 6)    \
  X(u8, std::uint8_t, 2)      \
  X(s64, std::int64_t, 7)     \
  X(u64, std::uint64_t, 8)    \
  X(s16, std::int16_t, 3)     \
  X(u16, std::uint16_t, 4)    \
  X(f16, Half, 9)             \
  X(s8, std::int8_t, 1)

constexpr int kTypeCount = 14;

template <class T>
struct Tag {
  using type = T;
};

template <class T>
struct TypeOf;
template <Type>
struct TagOf;
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define JFIRE_ROW(name, T, rank)                            \
  template <>                                               \
  struct TypeOf<T> : std::integral_constant<Type, name> {}; \
  template <>                                               \
  struct TagOf<name> : Tag<T> {};
JFIRE_TYPES(JFIRE_ROW)
#undef JFIRE_ROW
template <class T>
inline constexpr Type type_of = TypeOf<T>::value;
template <Type type>
using CppType = typename TagOf<type>::type;

// The visitors serve host-only callers too, which nvcc must not hold against them.
#ifdef __NVCC__
#define JFIRE_ANY_SPACE _Pragma("nv_exec_check_disable")
#else
#define JFIRE_ANY_SPACE
#endif

/// Calls `f` with the Tag of the C++ type.
JFIRE_ANY_SPACE
template <class F>
JFIRE_HD constexpr decltype(auto) visit_type(Type type, F&& f) {
  switch (type) {
    default:
#define JFIRE_ROW(name, T, rank) \
  case name:                     \
    return f(Tag<T>{});
      JFIRE_TYPES(JFIRE_ROW)
#undef JFIRE_ROW
  }
}
// NOLINTEND(bugprone-macro-parentheses)

/// Calls `f` with the Tag of a type of that many bytes, for code that only moves elements.
JFIRE_ANY_SPACE
template <class F>
JFIRE_HD constexpr decltype(auto) visit_width(int bytes, F&& f) {
  switch (bytes) {
    case 1:
      return f(Tag<std::uint8_t>{});
    case 2:
      return f(Tag<std::uint16_t>{});
    case 4:
      return f(Tag<std::uint32_t>{});
    case 8:
      return f(Tag<std::uint64_t>{});
    default:
      return f(Tag<Wide>{});
  }
}

/// A set of types, with one bit for each.
using TypeSet = unsigned;

template <class... Types>
constexpr TypeSet set_of(Types... types) {
  return ((1U << types) | ...);
}

constexpr TypeSet kSigned = set_of(s8, s16, s32, s64);
constexpr TypeSet kUnsigned = set_of(u8, u16, u32, u64);
constexpr TypeSet kIntegers = kSigned | kUnsigned;
constexpr TypeSet kFloats = set_of(f32, f64);  // Those that arithmetic happens in.
constexpr TypeSet kComplexes = set_of(c32, c64);
constexpr TypeSet kReals = kIntegers | kFloats;
constexpr TypeSet kNumbers = kReals | kComplexes;

JFIRE_HD constexpr bool is_in(Type type, TypeSet set) { return (set >> type & 1U) != 0; }
JFIRE_HD constexpr bool is_complex(Type type) { return is_in(type, kComplexes); }
constexpr bool is_integer(Type type) { return is_in(type, kIntegers); }
constexpr bool is_real_floating(Type type) { return is_in(type, kFloats) || type == f16; }
constexpr bool is_floating(Type type) { return is_real_floating(type) || is_complex(type); }
constexpr bool is_double(Type type) { return type == f64 || type == c64; }

JFIRE_HD constexpr int width_of(Type type) {
#define JFIRE_ROW(name, T, rank) sizeof(T),
  constexpr std::uint8_t widths[] = {JFIRE_TYPES(JFIRE_ROW)};
#undef JFIRE_ROW
  return widths[type];
}

constexpr const char* name_of(Type type) {
#define JFIRE_ROW(name, T, rank) #name,
  constexpr const char* names[] = {JFIRE_TYPES(JFIRE_ROW)};
#undef JFIRE_ROW
  return names[type];
}

/// The type in which two operands meet.
constexpr Type promote(Type a, Type b) {
  if (a == b) return a;
#define JFIRE_ROW(name, T, rank) rank,
  constexpr std::uint8_t ranks[] = {JFIRE_TYPES(JFIRE_ROW)};
#undef JFIRE_ROW
  if (set_of(a, b) == set_of(c32, f64)) return c64;
  return ranks[a] > ranks[b] ? a : b;
}

/// The type of a mathematical function's value.
constexpr Type floating(Type type) { return is_floating(type) ? type : f32; }
constexpr Type real_of(Type type) { return type == c32 ? f32 : type == c64 ? f64 : type; }
constexpr Type complex_of(Type type) { return is_double(type) ? c64 : c32; }

JFIRE_HD constexpr Type unsigned_of_width(int bytes) {
  return bytes == 1 ? u8 : bytes == 2 ? u16 : bytes == 4 ? u32 : u64;
}

/// The type that arithmetic on `type` happens in.
constexpr Type arithmetic_type(Type type) { return type == f16 ? f32 : type == b8 ? u8 : type; }

/// `value` cast to `type`.
template <class T>
Scalar scalar_of(Type type, T value) {
  return visit_type(type, [&](auto tag) { return Scalar::of(convert<typename decltype(tag)::type>(value)); });
}

/// A scalar of `type` cast to T.
template <class T>
T value_of(Type type, const Scalar& scalar) {
  return visit_type(type, [&](auto tag) { return convert<T>(scalar.as<typename decltype(tag)::type>()); });
}

}  // namespace jfire
