// Host numbers as operands and as results.
#include <cmath>

#include "support.hpp"

using namespace af;

TEST_CASE("every operator computes what it does on the host") {
  const array a = {12}, b = {5};
#define CHECK_OPERATOR(op) \
  CHECK(values(join(0, a op b, a op 5, 12 op b)) == Values(3, 12 op 5))  // NOLINT(bugprone-macro-parentheses)
  CHECK_OPERATOR(+);
  CHECK_OPERATOR(-);
  CHECK_OPERATOR(*);
  CHECK_OPERATOR(/);  // NOLINT(bugprone-integer-division)
  CHECK_OPERATOR(%);
  CHECK_OPERATOR(&);
  CHECK_OPERATOR(|);
  CHECK_OPERATOR(^);
  CHECK_OPERATOR(<<);
  CHECK_OPERATOR(>>);
#undef CHECK_OPERATOR
  const array c = {4, 5, 6};
  CHECK(values(join(0, c<5, c <= 5, c> 5, c >= 5)) == Values{1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 1, 1});
  CHECK(values(join(0, 5 == c, 5 != c, c - 4 && 2, c - 4 || 0)) == Values{0, 1, 0, 1, 0, 1, 0, 1, 1, 0, 1, 1});
  CHECK(values(join(0, -a, ~a, !a)) == Values{-12, -13, 0});
  CHECK(std::signbit((-array{0.F}).scalar<float>()));
}

template <class... Numbers>
static array each_times(const array& a, Numbers... numbers) {
  array total = constant(0, 1, f64);
  for (const array& product : {a * numbers...}) total += real(product);
  return total;
}

TEST_CASE("numbers of every type are operands") {
  enum Plain { kTwo = 2 };
  half two;
  two.data_ = 0x4000;
  const array total = each_times(array{1.0}, true, '\2', static_cast<signed char>(2), static_cast<unsigned char>(2),
                                 short{2}, static_cast<unsigned short>(2), 2, 2U, 2L, 2UL, 2LL, 2ULL, 2.F, 2., 2.L, two,
                                 cfloat(2), cdouble(2), std::complex<float>(2), kTwo, std::integral_constant<int, 2>());
  CHECK(total.scalar<double>() == 41);
}

TEST_CASE("a number never widens a floating array") {
  const auto one = [](dtype type) { return constant(1, 1, type); };
  CHECK((one(f32) * 0.1).type() == f32);
  CHECK((one(f16) * 0.1).type() == f16);
  CHECK((one(f32) * cdouble(0, 1)).type() == c32);
  CHECK((one(f64) * cfloat(0, 1)).type() == c64);
  CHECK((one(s32) * 0.5).type() == f32);
  CHECK((one(u8) + 1).type() == s32);
  CHECK((one(f64) * 0.1).scalar<double>() == 0.1);
  CHECK(allTrue<bool>(array{0.1F} == 0.1));
}

TEST_CASE("an integer array does not truncate a number") {
  array a = {4, 16777217};
  CHECK(values(a == 16777216.0) == Values{0, 0});
  CHECK(values(max(a, 4.5)) == Values{4.5, 16777217});
  CHECK(max(a, 5.0).type() == s32);
  CHECK(pow(a, 0.5).scalar<double>() == 2);
  CHECK(values(mod(constant(200, 1, u8), 300)) == Values{200});
  CHECK(values(constant(200, 1, u8) > -1) == Values{1});
  a *= 1.5;
  CHECK(a.type() == s32);
  CHECK(values(a) == Values{6, 25165825});
}

TEST_CASE("64-bit integers keep every bit") {
  const long long big = (1LL << 60) + 1;
  array a = constant(big, 2);
  CHECK((a - big + 3).scalar<long long>() == 3);
  CHECK(mod(a + 1, big).scalar<long>() == 1);
  CHECK(select(a < 0, a, big + 2).scalar<long long>() == big + 2);
  CHECK(clamp(a, big + 2, big + 4).scalar<long long>() == big + 2);
  a(1) = big + 2;
  a += 2LL;
  CHECK(sum<long long>(a) == 2 * big + 6);
  CHECK(min<long long>(a) == big + 2);
  CHECK(dot<long long>(a, array{1LL, 2LL}) == 3 * big + 10);
  long long greatest = 0;
  unsigned place = 0;
  max(&greatest, &place, a);
  CHECK(greatest == big + 4);
  CHECK(place == 1);
  CHECK(max<unsigned long long>(constant(~0ULL, 1)) == ~0ULL);
  CHECK(product<long long>(array{2000000001, 2000000001}) == 4000000004000000001);
}

TEST_CASE("reductions give the type that is asked for") {
  const array z = {cfloat(1, 2), cfloat(3, 4)};
  CHECK(sum<cfloat>(z) == cfloat(4, 6));
  CHECK(mean<std::complex<double>>(z) == std::complex<double>(2, 3));
  CHECK(sum<array>(z).dims() == dim4(1));
  CHECK(sum<half>(array{0.5, 1.5}).exponent == 16);
  CHECK(sum<float>(array{1., NaN}, 2) == 3);
  CHECK(sum<long long>(array{2000000000, 2000000000}) == 4000000000);
  CHECK(dot<long long>(array{2000000001}, array{2000000001}) == 4000000004000000001);
  CHECK(sum<long long>(array(0, s32)) == 0);
  CHECK(ERROR_OF(sum<int>(array{NaN})) == AF_ERR_TYPE);
}

TEST_CASE("a number fills an array") {
  array a = counting(dim4(1, 2), u8);
  a = 7;
  CHECK(a.type() == u8);
  CHECK(a.dims() == dim4(1, 2));
  CHECK(values(a) == Values{7, 7});
  CHECK(constant(1, 2).type() == f32);
  CHECK(constant(-1, 1, u32).scalar<unsigned>() == ~0U);
  CHECK(constant(cdouble(1, 2), 1, f32).scalar<float>() == 1);
  CHECK(ERROR_OF(a = cfloat(1, 2)) == AF_ERR_TYPE);
  CHECK(ERROR_OF(a(0) = cfloat(1, 2)) == AF_ERR_TYPE);
}
