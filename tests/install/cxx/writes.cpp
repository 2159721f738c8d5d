// Writes stay in place: the C++ layer holds no handle that would make the engine copy.
#include "support.hpp"

using namespace af;

/// The memory that `work` and the evaluation of `a` add to a pool that had none to spare.
template <class Work>
static size_t growth(const array& a, const Work& work) {
  const auto held = [] {
    size_t bytes = 0, buffers = 0, used_bytes = 0, used = 0;
    deviceMemInfo(&bytes, &buffers, &used_bytes, &used);
    return bytes;
  };
  a.eval();
  deviceGC();
  const size_t before = held();
  work();
  a.eval();
  return held() - before;
}

TEST_CASE("writes allocate no second array") {
  const int n = 200;
  array a = constant(1, n, n).copy();
  const array b = a.copy();
  CHECK(growth(a, [&] { a(3, span) = b(0, span) + 1; }) <= 1024);
  CHECK(growth(a, [&] { a += b; }) == 0);
  CHECK(growth(a, [&] { a *= 2; }) == 0);
  CHECK(growth(a, [&] { a.cols(0, end) -= b; }) == 0);
  CHECK(growth(a, [&] { a(7) = 0; }) == 0);
  CHECK(growth(a, [&] {
          for (int i = 1; i < 10; ++i) a.col(i) = a.col(i - 1) * 2;
        }) == 0);
  CHECK(growth(a, [&] {
          auto column = a.col(20);
          column.get();
          column = 5;
          a.col(21).row(0) = column(1);
          a.eval();
        }) <= 4096);
  CHECK(values(a(seq(3, 7, 4), seq(0, 9, 9))) == Values{5, 0, 2560, 0});
  CHECK(values(a(0, seq(19, 22))) == Values{3, 5, 5, 3});
}

TEST_CASE("a write to a shared array copies it") {
  array a = constant(1, 200, 200).copy();
  const array shared = a;
  CHECK(growth(a, [&] { a += 1; }) >= a.bytes());
  const array pending = a * 3;
  a += 1;
  CHECK(min<float>(a) == 3);
  CHECK(max<float>(pending) == 6);
  CHECK(max<float>(shared) == 1);
}

TEST_CASE("compound assignments to an expression stay lazy") {
  array a = constant(1, 200, 200);
  const array none;
  CHECK(growth(none, [&] { (a += 1) *= 3; }) == 0);
  CHECK(max<float>(a) == 6);
}

TEST_CASE("a compound assignment may change the type and shape") {
  array a = counting(5000, s32);
  a += constant(0.5, 1, 2);
  CHECK(a.type() == f32);
  CHECK(values(a.row(1)) == Values{1.5, 1.5});
}

TEST_CASE("a locked array keeps its address, type and shape") {
  array a = counting(4);
  const float* address = a.device<float>();
  a += constant(1, 4, f64);
  CHECK(ERROR_OF(a += counting(dim4(1, 2))) == AF_ERR_SIZE);
  CHECK(a.device<float>() == address);
  a.unlock();
  CHECK(values(a) == Values{1, 2, 3, 4});
}
