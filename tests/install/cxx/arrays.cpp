// Making, moving, asking and printing arrays, and the small classes around them.
#include <af/macros.h>

#include <sstream>
#include <thread>

#include "support.hpp"

using namespace af;

static_assert(std::is_nothrow_move_constructible<array>::value, "");
static_assert(std::is_nothrow_move_assignable<array>::value, "");
static_assert(sizeof(array) == sizeof(af_array), "");

static size_t buffers_in_use() {
  size_t bytes = 0, buffers = 0, used_bytes = 0, used = 0;
  deviceMemInfo(&bytes, &buffers, &used_bytes, &used);
  return used;
}

TEST_CASE("arrays are made from pointers, lists and shapes") {
  const short data[] = {1, 2, 3, 4, 5, 6};
  const array a(2, 3, data);
  CHECK(a.type() == s16);
  CHECK(a.dims() == dim4(2, 3));
  CHECK(a.bytes() == 12);
  CHECK(values(a.T()) == Values{1, 3, 5, 2, 4, 6});
  CHECK(array(a, 3, 2).dims() == dim4(3, 2));
  CHECK(array(1, 2, 3, 4, c64).dims() == dim4(1, 2, 3, 4));
  CHECK(array{true, false}.type() == b8);
  CHECK(array{cfloat(1, 2)}.H().scalar<cfloat>() == cfloat(1, -2));
  CHECK(ERROR_OF(array(dim4(2, 2), {1, 2, 3})) == AF_ERR_SIZE);
  CHECK(ERROR_OF(a.dims(4)) == AF_ERR_ARG);
}

TEST_CASE("host copies are checked against the element type") {
  array a = {1.5, 2.5};
  const double replacement = 7;
  a.write(&replacement, sizeof replacement);
  double* copy = a.host<double>();
  CHECK(Values(copy, copy + 2) == Values{7, 2.5});
  freeHost(copy);
  CHECK(ERROR_OF(a.host<float>()) == AF_ERR_TYPE);
  CHECK(ERROR_OF(a.scalar<long long>()) == AF_ERR_TYPE);
}

TEST_CASE("a move hands over the handle and leaves an empty array") {
  array a = {1, 2};
  const af_array handle = a.get();
  array b = std::move(a);
  CHECK(b.get() == handle);
  CHECK(a.isempty());  // NOLINT(bugprone-use-after-move)
  array& same = b;
  b = same;
  b = std::move(same);
  CHECK(values(b) == Values{1, 2});
}

TEST_CASE("threads that read an empty array get one handle") {
  const array empty;
  af_array other = nullptr;
  std::thread reader([&] { other = empty.get(); });
  const af_array own = empty.get();
  reader.join();
  CHECK(own == other);
}

TEST_CASE("a failed call throws the library's message, and changes and leaks nothing") {
  const size_t before = buffers_in_use();
  {
    array a = counting(dim4(2, 3)), places = {9};
    CHECK_THROWS_WITH(matmul(a, a), Catch::Contains("af_matmul") && Catch::Contains("2 by 3"));
    CHECK(ERROR_OF(a += counting(5)) == AF_ERR_SIZE);
    CHECK(ERROR_OF(a(places, 7) = 1) == AF_ERR_SIZE);
    CHECK(ERROR_OF(sort(a, places, a, 9)) == AF_ERR_ARG);
    CHECK(values(a) == Values{0, 1, 2, 3, 4, 5});
    CHECK(values(places) == Values{9});
  }
  CHECK(buffers_in_use() == before);
}

TEST_CASE("eval stores arrays") {
  const array x = counting(4), y = x + 1, z = x * 2;
  const size_t before = buffers_in_use();
  eval(y, z, x(0));
  CHECK(buffers_in_use() == before + 2);
}

TEST_CASE("a random array keeps its buffer through an assignment") {
  array a = randu(8);
  const size_t before = buffers_in_use();
  a(0) = 1;
  CHECK(buffers_in_use() == before);
}

TEST_CASE("arrays and the small types turn into text") {
  const char* text = toString("title", array{0.25F}, 2);
  CHECK_THAT(text, Catch::StartsWith("title\n[1 1 1 1]") && Catch::Contains("0.25 "));
  freeHost(text);
  std::stringstream stream;
  stream << dim4(2, 3) * dim4(2) + dim4(0, 1, 0, 0) << ' ' << cfloat(1, -2);
  CHECK(stream.str() == "4 4 1 1 (1,-2)");
  dim4 dims;
  cdouble z;
  stream >> dims >> z;
  CHECK(dims.ndims() == 2);
  CHECK(z == cdouble(1, -2));
}

TEST_CASE("host complex numbers have arithmetic") {
  CHECK(cfloat(1, 2) * cfloat(3, 4) == cfloat(-5, 10));
  CHECK(2.0 - cfloat(1, 2) == cfloat(1, -2));
  CHECK(2.0 / cdouble(1, 1) == cdouble(1, -1));
  CHECK(abs(conj(cdouble(3, 4)) + cfloat(0, 8)) == 5);
}

TEST_CASE("random engines repeat a seed") {
  randomEngine first(AF_RANDOM_ENGINE_THREEFRY, 5), second;
  second.setType(first.getType());
  second.setSeed(first.getSeed());
  CHECK(values(randn(4, f32, first)) == values(randn(4, f32, second)));
  setSeed(8);
  CHECK(getDefaultRandomEngine().getSeed() == 8);
  CHECK(getSeed() == 8);
}

TEST_CASE("events, back ends and memory") {
  event made;
  made.mark();
  const af_event handle = made.get();
  const event moved = std::move(made);
  moved.block();
  CHECK(moved.get() == handle);
  CHECK(getBackendId(array{1}) == getActiveBackend());
  CHECK(ERROR_OF(allocHost<double>(size_t{1} << 62)) == AF_ERR_NO_MEM);
  const array rows = counting(dim4(4, 3)).rows(1, 2);
  CHECK(getStrides(rows)[1] == 4);
  CHECK(getOffset(rows) == 1);
}

TEST_CASE("timeit repeats its function and leaves the timer running") {
  long calls = 0;
  const timer begun = timer::start();
  const double each = timeit([&] { ++calls; });
  const double total = timer::stop();
  CHECK(calls > 5);
  CHECK(each < total);
  CHECK(total <= timer::stop(begun));
}
