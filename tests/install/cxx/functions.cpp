// Each family of functions passes its arguments, defaults and outputs on to the right places.
#include <cmath>
#include <cstdio>

#include "support.hpp"

using namespace af;

TEST_CASE("element-wise functions match the C library") {
  const double x = 0.625;
#define CHECK_FUNCTION(name) CHECK(name(array{x}).scalar<double>() == Approx(std::name(x)))
  CHECK_FUNCTION(sin);
  CHECK_FUNCTION(acos);
  CHECK_FUNCTION(expm1);
  CHECK_FUNCTION(lgamma);
#undef CHECK_FUNCTION
  CHECK(atan2(1, array{x}).scalar<double>() == Approx(std::atan2(1, x)));
  CHECK(root(3, array{8.}).scalar<double>() == Approx(2));
  CHECK(af::complex(array{1.F}, 2).scalar<cfloat>() == cfloat(1, 2));
}

TEST_CASE("arrays are rearranged") {
  array a = counting(dim4(2, 2));
  CHECK(values(join(1, a.col(1), a.col(0), a.col(1))) == Values{2, 3, 0, 1, 2, 3});
  CHECK(values(shift(flip(a, 0), 0, 1)) == Values{3, 2, 1, 0});
  CHECK(values(diag(diag(a), 0, false) + lower(a, true) + identity(2, 2)) == Values{2, 1, 0, 5});
  CHECK(reorder(tile(a, dim4(1, 3)), 2, 0, 1).dims() == dim4(1, 2, 6));
  CHECK(values(pad(a.col(1), dim4(1, 0, 0, 0), dim4(), AF_PAD_ZERO)) == Values{0, 2, 3});
  CHECK(ERROR_OF(tile(a, dim4((1LL << 32) + 1))) == AF_ERR_SIZE);
  replace(a, a > 1, -1);
  CHECK(values(a) == Values{-1, -1, 2, 3});
}

TEST_CASE("the default axis is the first that is not 1") {
  const array row = array{3.F, 1.F, 2.F}.T();
  CHECK(values(join(0, sum(row), min(row), median(row), var(row, AF_VARIANCE_SAMPLE))) == Values{6, 1, 2, 1});
  CHECK(values(sum(counting(dim4(2, 2)))) == Values{1, 5});
  CHECK(values(sum(row, 0)) == values(row));
  CHECK(ERROR_OF(mean(row, 1LL << 32)) == AF_ERR_ARG);
}

TEST_CASE("an output may be an input") {
  array keys = {2, 1, 2}, data = {10, 20, 30}, places;
  sort(keys, data, keys, data);
  sumByKey(keys, data, keys, data);
  CHECK(values(join(0, keys, data)) == Values{1, 2, 20, 40});
  max(data, places, data);
  CHECK(values(join(0, data, places)) == Values{40, 1});
}

TEST_CASE("scans, sets and statistics") {
  const array a = {3.F, 1.F, 3.F, 5.F};
  CHECK(values(scan(a, 0, AF_BINARY_MUL, false)) == Values{1, 3, 3, 9});
  CHECK(values(setIntersect(setUnique(a), array{5.F, 7.F})) == Values{5});
  CHECK(values(histogram(a, 2)) == Values{1, 3});
  CHECK(mean<double>(a, array{1.F, 0.F, 0.F, 1.F}) == 4);
  CHECK(var<double>(a, AF_VARIANCE_POPULATION) == 2);
  CHECK(corrcoef<double>(a, -a) == Approx(-1));
  CHECK((a - 3).nonzeros() == 2);
}

TEST_CASE("factors multiply back") {
  const array a(dim4(2, 2), {2.F, 1.F, 1.F, 3.F}), b = {1.F, 2.F};
  array u, s, vt, packed, pivots;
  svd(u, s, vt, a);
  CHECK(is_near(matmul(u, diag(s, 0, false), vt), a));
  CHECK(cholesky(u, a) == 0);
  CHECK(is_near(matmulTN(u, u), a));
  lu(packed, pivots, a);
  CHECK(is_near(matmul(a, solveLU(packed, pivots, b)), b));
  CHECK(is_near(matmul(b.T(), a, inverse(a), b), array{5.F}));
  CHECK(det<float>(a) == Approx(5));
  jf::eigh(s, u, a);
  CHECK(is_near(matmul(a, u), u * s.T()));
  CHECK(is_near(jf::singularValues(a), flip(jf::eigh(a), 0)));
  jf::qrThin(u, s, a);
  CHECK(is_near(jf::einsum("ij,jk->ik", u, s), a));
}

TEST_CASE("sparse matrices are built, solved and saved") {
  const array a(dim4(2, 2), {2., 0., 1., 4.}), b = {4., 8.}, s = sparse(a);
  array entries, rows, columns;
  storage kind = AF_STORAGE_DENSE;
  sparseGetInfo(entries, rows, columns, kind, s);
  CHECK(values(dense(sparse(2, 2, entries, rows, columns, kind) * 2)) == values(a * 2));
  CHECK(is_near(jf::gmres(s, b), array{1., 2.}));
  jf::solverOptions options{};
  options.max_iterations = 1;
  jf::solverReport report;
  jf::gmres(s, array{1., 7.}, options, &report);
  CHECK(report.status == JF_SOLVER_ITERATION_LIMIT);
  jf::writeMatrixMarket("saved.mtx", s);
  CHECK(values(dense(jf::readMatrixMarket("saved.mtx"))) == values(a));
  std::remove("saved.mtx");
}

TEST_CASE("jfire's searches and counts") {
  const array a = {5, 2, 5};
  array distinct, counts, inverse;
  jf::unique(distinct, counts, inverse, a);
  CHECK(values(join(0, distinct, counts, inverse)) == Values{2, 5, 1, 2, 1, 0, 1});
  CHECK(values(jf::scatterAdd(distinct, inverse, a)) == Values{4, 15});
  CHECK(values(jf::searchSorted(distinct, a, true)) == Values{2, 1, 2});
  CHECK(jf::where64(a).type() == s64);
}

TEST_CASE("A solver takes a matrix that is a function") {
  const af::array wanted = af::randu(9, 7, f64);
  const auto stencil = [](const af::array& u) { return 5 * u - af::shift(u, 1) - af::shift(u, -1) - af::flip(u, 1); };
  for (const jf_method method : {JF_METHOD_CG, JF_METHOD_BICGSTAB, JF_METHOD_GMRES}) {
    std::vector<af::array> kept, copies;
    const auto keeping = [&](const af::array& u) {
      return kept.push_back(u + 0), copies.push_back(u.copy()), stencil(u);
    };
    CHECK(af::max<double>(af::abs(jf::solveSystem(method, keeping, stencil(wanted)) - wanted)) < 1e-7);
    for (size_t k = 0; k < kept.size(); ++k) CHECK(af::allTrue<bool>(kept[k] == copies[k]));
    CHECK(af::max<double>(af::abs(jf::solveSystem(
                                      method, [](const af::array& u) { return u; }, wanted) -
                                  wanted)) < 1e-12);
  }
  CHECK_THROWS_AS(jf::solveSystem(
                      JF_METHOD_CG, [](const af::array&) -> af::array { throw 7; }, wanted),
                  int);
  CHECK_THROWS_WITH(jf::solveSystem(
                        JF_METHOD_CG, [](const af::array& u) { return u.T(); }, wanted),
                    Catch::Contains("the product is f64 of shape"));
}
