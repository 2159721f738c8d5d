// Sequences, indices, proxies and gfor.
#include "support.hpp"

using namespace af;

TEST_CASE("sequences have values") {
  CHECK(values(seq(3)) == Values{0, 1, 2});
  CHECK(values(1 - 2 * seq(1, 6, 2)) == Values{-1, -5, -9});
  CHECK(values(seq(0, 0, -1)) == Values{0});
  CHECK(seq(0, 0.3, 0.1).size == 4);
  CHECK(calcDim(seq(1, end).s, 5) == 4);
  CHECK(ERROR_OF(seq(5, 1)) == AF_ERR_ARG);
  CHECK(ERROR_OF(seq(0, Inf)) == AF_ERR_ARG);
  CHECK(ERROR_OF(values(seq(0, end))) == AF_ERR_ARG);
}

TEST_CASE("each kind of index selects") {
  const array a = counting(dim4(3, 2, 2)), positions = {2, 0};
  CHECK(values(a(end)) == Values{11});
  CHECK(values(a(seq(end, 0, -1), 1, 0)) == Values{5, 4, 3});
  CHECK(values(a(positions, 0)) == Values{2, 0, 8, 6});
  CHECK(values(a(positions(0), 0, 1, 0)) == Values{8});
  CHECK(values(a(a > 9)) == Values{10, 11});
  CHECK(values(a.slice(1).rows(1, end).col(0)) == Values{7, 8});
  CHECK(a(a > 99).isempty());
  CHECK(a(seq(0)).isempty());
  CHECK(a(span).dims() == dim4(12));
  CHECK(counting(dim4(1, 5))(positions).dims() == dim4(1, 2));
  CHECK(values(lookup(counting(dim4(1, 5)), positions)) == Values{2, 0});
  CHECK(ERROR_OF(values(a(3, 0))) == AF_ERR_SIZE);
}

TEST_CASE("positions are 64-bit") {
  const dim_t far = (1LL << 32) + 5;
  CHECK(range(dim4(far + 1), 0, s64)(far).scalar<long long>() == far);
}

TEST_CASE("proxies assign") {
  array a = counting(dim4(2, 3));
  const array before = a;
  a.col(0) = a.col(2);
  a(1, span) *= 10;
  a(a == 2) = -1;
  a(array{4}) -= a(0) + 1;
  CHECK(values(a) == Values{4, 50, -1, 30, -1, 50});
  copy(a, before.row(0), 1);
  CHECK(values(a.row(1)) == Values{0, 2, 4});
  CHECK(values(before) == Values{0, 1, 2, 3, 4, 5});
}

TEST_CASE("a part of a part writes through to the array") {
  array a = counting(dim4(2, 3));
  auto corner = a.cols(1, 2).row(1)(1);
  a(span, span) += 10;
  corner += 100;
  CHECK(values(a) == Values{10, 11, 12, 13, 14, 115});
  CHECK(values(corner) == Values{115});
}

TEST_CASE("a proxy follows its array, and keeps what else it needs") {
  array a = counting(4);
  const auto original = a(array{3, 1} - 1);
  auto part = original;
  a = a * 10;
  CHECK(values(part) == Values{20, 0});
  dim_t count = 0;
  const af_array first = part.get();
  part.get();
  CHECK(af_get_elements(&count, first) == AF_SUCCESS);
  CHECK(count == 2);
  part = -1;
  CHECK(values(original) == Values{-1, -1});
  const auto nested = counting(dim4(2, 2)).col(1).row(0);
  CHECK(values(nested) == Values{2});
}

TEST_CASE("gfor does what a for loop does") {
  const array a = counting(dim4(3, 4)), weights = {2.F, 3.F, 5.F, 7.F};
  array batched = constant(0, 3, 4), looped = batched, sums(4), picked(3, 2);
  for (int k = 1; k < 4; ++k) looped(span, k) = weights(k) * a(span, k - 1) + k;
  gfor(seq k, 1, 3) batched(span, k) = weights(k) * a(span, k - 1) + k;
  CHECK(values(batched) == values(looped));

  gfor(seq k, 4) sums(k) = sum(a(span, k)) + sum(weights(k));
  CHECK(values(sums) == Values{5, 15, 26, 37});
  gfor(seq k, 2) picked(span, k) = a(span, floor(3.5 * k));
  CHECK(values(picked) == Values{0, 1, 2, 9, 10, 11});
  gfor(seq k, 0) FAIL("there is no iteration " << k.size);
}

TEST_CASE("gfor ends however its body is left") {
  array a = counting(dim4(2, 2));
  CHECK(ERROR_OF(gfor(seq k, 2) a(k, k) = 1) == AF_ERR_ARG);
  CHECK(ERROR_OF(gfor(seq i, 2) gfor(seq j, 2) a(i, j) = 1) == AF_ERR_ARG);
  CHECK(ERROR_OF(gfor(seq k, 2) a(a(span, k) > 0, k) = 1) == AF_ERR_RUNTIME);
  gfor(seq k, 2) {
    a(0, k) = 9;
    break;
  }
  CHECK_FALSE(gforGet());
  CHECK(values(a) == Values{9, 1, 9, 3});
}
