#include "interop/opencl/operations.hpp"

#include <algorithm>

namespace jfire::opencl {
namespace {

enum Rounding : bool { own, exact };

/// The body is a value, or statements that return one. The operands a and b have the type T, whose parts are R. U is
/// the unsigned type as wide as R, and W one that is not promoted to int.
struct Spelling {
  Op op;
  TypeSet types;
  Rounding rounding;
  const char* body;
};

/// An operation that is missing here for a type goes through the host.
constexpr Spelling kSpellings[] = {
    {Op::add, kSignless, exact, "a + b"},
    {Op::sub, kSignless, exact, "a - b"},
    {Op::mul, kUnsigned, exact, "(W)a * b"},
    {Op::mul, kFloats, exact, "a * b"},
    {Op::mul, kComplexes, exact, "(T)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x)"},
    {Op::div, kUnsigned, exact, "b == 0 ? 0 : a / b"},
    {Op::div, kSigned, exact, "b == 0 ? 0 : b == -1 ? (T)(0 - (W)a) : a / b"},
    {Op::div, kFloats, exact, "a / b"},
    {Op::div, kComplexes, exact,
     "const bool wide = fabs(b.x) >= fabs(b.y); const R large = wide ? b.x : b.y, small = wide ? b.y : b.x;"
     "const R ratio = small == 0 ? small : small / large, scale = large + small * ratio;"
     "return (T)((wide ? a.x + a.y * ratio : a.x * ratio + a.y) / scale,"
     "(wide ? a.y - a.x * ratio : a.y * ratio - a.x) / scale);"},
    {Op::mod, kUnsigned, exact, "b == 0 ? 0 : a % b"},
    {Op::mod, kSigned, exact, "b == 0 || b == -1 ? 0 : a % b"},
    {Op::mod, kFloats, exact, "fmod(a, b)"},
    {Op::remainder, kFloats, exact, "remainder(a, b)"},
    {Op::pow, kIntegers, exact,
     "if (b < 0) return a == 1 || a == (T)-1 ? (b % 2 == 0 ? 1 : a) : 0;"
     "W power = 1; for (W x = a; b != 0; b /= 2, x *= x) power *= b % 2 != 0 ? x : 1; return power;"},
    {Op::pow, kFloats, own, "pow(a, b)"},
    {Op::min, kReals, exact, "a != a || b < a ? b : a"},
    {Op::max, kReals, exact, "a != a || b > a ? b : a"},
    {Op::atan2, kFloats, own, "atan2(a, b)"},
    {Op::hypot, kFloats, own, "hypot(a, b)"},
    {Op::complex, kFloats, exact, "(Result)(a, b)"},
    {Op::equal, kReals, exact, "a == b"},
    {Op::equal, kComplexes, exact, "all(a == b)"},
    {Op::not_equal, kReals, exact, "a != b"},
    {Op::not_equal, kComplexes, exact, "any(a != b)"},
    {Op::less, kReals, exact, "a < b"},
    {Op::less_equal, kReals, exact, "a <= b"},
    {Op::both, kUnsigned, exact, "a && b"},
    {Op::either, kUnsigned, exact, "a || b"},
    {Op::bit_and_, kUnsigned, exact, "a & b"},
    {Op::bit_or_, kUnsigned, exact, "a | b"},
    {Op::bit_xor_, kUnsigned, exact, "a ^ b"},
    {Op::shift_left, kUnsigned, exact, "b < BITS ? (W)a << b : 0"},
    {Op::shift_right, kUnsigned, exact, "b < BITS ? a >> b : 0"},
    {Op::shift_right, kSigned, exact, "a >> ((U)b < BITS ? b : BITS - 1)"},
    {Op::or_else, kFloats, exact, "a != a ? b : a"},
    {Op::or_else, kComplexes, exact, "any(a != a) ? b : a"},
    {Op::wide_sub, kFloats, exact, "(double)a - b"},
    {Op::wide_mul, kFloats, exact, "(double)a * b"},
    {Op::wide_square, kFloats, exact, "((double)a - b) * ((double)a - b)"},
    {Op::mirror, kSigned, exact, "(U)a < (U)b || b <= 0 ? a : b - 1 - (a % b + b) % b"},
    {Op::is_nan, kFloats, exact, "a != a"},
    {Op::is_nan, kComplexes, exact, "any(a != a)"},
    {Op::is_inf, kFloats, exact, "fabs(a) == INFINITY"},
    {Op::is_inf, kComplexes, exact, "any(isinf(a))"},
    {Op::real, kComplexes, exact, "a.x"},
    {Op::imag, kComplexes, exact, "a.y"},
    {Op::conj, kComplexes, exact, "(T)(a.x, -a.y)"},
    {Op::abs, kFloats, exact, "fabs(a)"},
    {Op::abs, kComplexes, own, "hypot(a.x, a.y)"},
    {Op::sign, kFloats, exact, "AS(U, a) >> (BITS - 1)"},
    {Op::unit, set_of(u32), exact, "(int)(a >> 8) * 0x1p-24f"},
    {Op::unit, set_of(u64), exact, "as_double(a >> 12 | 0x3ff0000000000000UL) - 1"},
    {Op::to_key, kFloats, exact, "a != a ? ~(U)0 : AS(U, a) ^ (AS(U, a) >= TOP ? ~(U)0 : TOP)"},
    {Op::from_key, kUnsigned, exact, "AS(Result, a ^ (a >= TOP ? TOP : ~(U)0))"},
    {Op::rsqrt, kFloats, exact, "1 / sqrt(a)"},
    {Op::sigmoid, kFloats, own, "const T small = exp(-fabs(a)); return (a < 0 ? small : 1) / (1 + small);"},
    // PoCL loses the sign where it underflows.
    {Op::tgamma, kFloats, own, "const T g = tgamma(a); return g == 0 && fmod(floor(a), 2) != 0 ? -fabs(g) : g;"},
    {Op::round, kFloats, exact, "round(a)"},
    {Op::trunc, kFloats, exact, "trunc(a)"},
    {Op::floor, kFloats, exact, "floor(a)"},
    {Op::ceil, kFloats, exact, "ceil(a)"},
    {Op::sqrt, kFloats, exact, "sqrt(a)"},
#define JFIRE_BUILT_IN(name) {Op::name, kFloats, own, #name "(a)"},
    // clang-format off
    JFIRE_BUILT_IN(cbrt) JFIRE_BUILT_IN(exp) JFIRE_BUILT_IN(exp2) JFIRE_BUILT_IN(expm1) JFIRE_BUILT_IN(log)
    JFIRE_BUILT_IN(log2) JFIRE_BUILT_IN(log10) JFIRE_BUILT_IN(log1p) JFIRE_BUILT_IN(sin) JFIRE_BUILT_IN(cos)
    JFIRE_BUILT_IN(tan) JFIRE_BUILT_IN(asin) JFIRE_BUILT_IN(acos) JFIRE_BUILT_IN(atan) JFIRE_BUILT_IN(sinh)
    JFIRE_BUILT_IN(cosh) JFIRE_BUILT_IN(tanh) JFIRE_BUILT_IN(asinh) JFIRE_BUILT_IN(acosh) JFIRE_BUILT_IN(atanh)
    JFIRE_BUILT_IN(erf) JFIRE_BUILT_IN(erfc) JFIRE_BUILT_IN(lgamma)
// clang-format on
#undef JFIRE_BUILT_IN
};

const Spelling* spelling_of(Op op, Type code) {
  const auto fits = [&](const Spelling& row) { return row.op == op && is_in(code, row.types); };
  const Spelling* found = std::find_if(std::begin(kSpellings), std::end(kSpellings), fits);
  return found == std::end(kSpellings) ? nullptr : found;
}

/// The statements of a cast, as `convert` has it.
std::string cast_body(Type from, Type to) {
  std::string body = "const R x = a;";
  if (is_complex(from)) body = "const R x = a.x;";
  if (from == f16) body = "const float x = vload_half(0, (const half*)&a);";
  if (from == to) return "return a;";
  if (to == b8) return is_complex(from) ? "return any(a != 0);" : body + "return x != 0;";
  if (is_complex(to)) return body + (is_complex(from) ? "return (Result)(x, a.y);" : "return (Result)(x, 0);");
  if (to == f16) {
    return body + "ushort h; vstore_half_rte(" + (is_double(from) ? "" : "(float)") + "x, 0, (half*)&h); return h;";
  }
  if (is_floating(to) || !is_floating(from)) return body + "return x;";
  return body + "return x != x ? 0 : convert_" + c_name(to) + "_sat(x);";
}

}  // namespace

const char* c_name(Type type) {
  constexpr const char* names[kTypeCount] = {"float", "float2", "double", "double2", "uchar",  "int",    "uint",
                                             "uchar", "long",   "ulong",  "short",   "ushort", "ushort", "char"};
  return names[type];
}

bool is_spelled(Op op, Type code) { return op == Op::select || op == Op::cast || spelling_of(op, code); }

bool is_exact(Op op, Type code) { return op == Op::select || op == Op::cast || spelling_of(op, code)->rounding; }

void define(Text& text, const std::string& name, Op op, Type code, Type result) {
  const int width = width_of(real_of(code));
  const std::pair<const char*, Type> types[] = {{"T", code},
                                                {"R", real_of(code)},
                                                {"U", unsigned_of_width(width)},
                                                {"W", unsigned_of_width(greater(width, 4))},
                                                {"Result", result}};
  for (const auto& [macro, type] : types) text.line("#define ", macro, " ", c_name(type));
  const std::string body = op == Op::select ? "a ? b : c"
                           : op == Op::cast ? cast_body(code, result)
                                            : spelling_of(op, code)->body;
  const bool is_value = body.back() != ';';
  text.line("static Result ", name, "(", op == Op::select ? "uchar" : "T", " a, T b, T c) { ",
            is_value ? "return " : "", body, is_value ? "; }" : " }");
  for (const auto& [macro, type] : types) text.line("#undef ", macro);
}

void define(Text& text, Generator generator) {
  text.line("static uint draw_", generator, "(ulong key, ulong position) {");
  text.line("  const ulong counter = position / ", kGroupWords, " * ", kGroupCounters, " + position % ", kGroupCounters,
            ";\n  const uint word = position % ", kGroupWords, " / ", kGroupCounters, ", low = key, high = key >> 32;");
  if (generator == Generator::philox) {
    text.line("  uint w = counter, x = counter >> 32, y = 0, z = 0;\n#pragma unroll");
    text.line("  for (uint round = 0; round < ", kPhiloxRounds, R"(; ++round) {
    const ulong first = (ulong)w * 0xD2511F53U, second = (ulong)y * 0xCD9E8D57U;
    w = (uint)(second >> 32) ^ x ^ (low + round * 0x9E3779B9U), x = second;
    y = (uint)(first >> 32) ^ z ^ (high + round * 0xBB67AE85U), z = first;
  }
  return word == 0 ? w : word == 1 ? x : word == 2 ? y : z;
})");
  } else {
    text.line(
        R"(  const uint keys[3] = {low, high, 0x1BD11BDAU ^ low ^ high}, turns[8] = {13, 15, 26, 6, 17, 29, 16, 24};
  const ulong input = 2 * counter + word / 2;
  uint a = (uint)input + low, b = (uint)(input >> 32) + high;
#pragma unroll
  for (uint round = 1; round <= 16; ++round) {
    a += b, b = rotate(b, turns[(round - 1) % 8]) ^ a;
    if (round % 4 == 0) a += keys[round / 4 % 3], b += keys[(round / 4 + 1) % 3] + round / 4;
  }
  return word % 2 == 0 ? a : b;
})");
  }
}

}  // namespace jfire::opencl
