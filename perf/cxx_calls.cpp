// Times C++ statements on small arrays beside the fewest C calls that do the same, given the types and shapes.
#include <arrayfire.h>

#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

void ok(af_err code) {
  if (code != AF_SUCCESS) throw af::exception(af_err_to_string(code), code);
}

template <class Work>
double nanoseconds(const Work& work) {
  constexpr int kCalls = 2000;
  const af::timer begun = af::timer::start();
  for (int i = 0; i < kCalls; ++i) work();
  return af::timer::stop(begun) / kCalls * 1e9;
}

/// The two take turns, and the lower quartile of each is reported.
template <class Cxx, class C>
void compare(const char* name, const Cxx& in_cxx, const C& in_c) {
  constexpr int kRounds = 200;
  std::vector<double> cxx, c;
  for (int round = 0; round < kRounds; ++round) {
    cxx.push_back(nanoseconds(in_cxx));
    c.push_back(nanoseconds(in_c));
  }
  std::sort(cxx.begin(), cxx.end());
  std::sort(c.begin(), c.end());
  const double ours = cxx[kRounds / 4], theirs = c[kRounds / 4];
  std::printf("| `%s` | %.0f | %.0f | %+.0f%% |\n", name, theirs, ours, 100 * (ours / theirs - 1));
}
#define COMPARE(statement, ...) \
  compare(                      \
      #statement, [&] { static_cast<void>(statement); }, [&] { __VA_ARGS__; })

/// Handles that one statement makes and releases.
af_array s, t, u;

void release(af_array handle) { ok(af_release_array(handle)); }
void evaluate_and_release(af_array handle) { ok(af_eval(handle)), release(handle); }

void constant(af_array* out, double value) {
  const dim_t one = 1;
  ok(af_constant(out, value, 1, &one, f32));
}

}  // namespace

int main() {
  using namespace af;
  array a = randu(4, 4), b = randu(4, 4), rows = {2, 0};
  eval(a, b);
  af_array ha = a.get(), hb = b.get();
  const af_seq first[] = {af_span, {0, 0, 1}}, second[] = {af_span, {1, 1, 1}}, element = {5, 5, 1};
  af_index_t by_rows[] = {af::index(rows).get(), af::index(span).get()};
  by_rows[0].idx.arr = rows.get();
  double total = 0;
  float value = 0;

  std::puts("| Statement | C, ns | C++, ns | Difference |\n|---|---|---|---|");
  COMPARE(a + b, ok(af_add(&s, ha, hb, true)), release(s));
  COMPARE(a * 2, constant(&s, 2), ok(af_mul(&t, ha, s, true)), release(s), release(t));
  COMPARE((a + b).eval(), ok(af_add(&s, ha, hb, true)), evaluate_and_release(s));
  COMPARE((a * 2 + b).eval(), constant(&s, 2), ok(af_mul(&t, ha, s, true)), ok(af_add(&u, t, hb, true)),
          evaluate_and_release(u), release(t), release(s));
  COMPARE((a += b).eval(), ok(af_add(&s, ha, hb, true)), ok(jf_update(ha, s)), release(s), ok(af_eval(ha)));
  COMPARE(sum<float>(a), ok(af_sum_all(&total, nullptr, ha)));
  COMPARE(sum(a, 0), ok(af_sum(&s, ha, 0)), release(s));
  COMPARE(sum(a), ok(af_sum(&s, ha, 0)), release(s));
  COMPARE(matmul(a, b), ok(af_matmul(&s, ha, hb, AF_MAT_NONE, AF_MAT_NONE)), release(s));
  COMPARE(static_cast<array>(a.col(1)), ok(af_index(&s, ha, 2, second)), release(s));
  COMPARE(static_cast<array>(a(rows, span)), ok(af_index_gen(&s, ha, 2, by_rows)), release(s));
  COMPARE(a(5).scalar<float>(), ok(af_index(&s, ha, 1, &element)), ok(af_get_scalar(&value, s)), release(s));
  COMPARE(a(5) = 1, constant(&s, 1), ok(af_assign_seq(&ha, ha, 1, &element, s)), release(s));
  COMPARE(a.col(1) = a.col(0) * 2, ok(af_index(&s, ha, 2, first)), constant(&t, 2), ok(af_mul(&u, s, t, true)),
          ok(af_assign_seq(&ha, ha, 2, second, u)), release(u), release(t), release(s));
}
