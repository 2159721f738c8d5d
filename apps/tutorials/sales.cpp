// Sorting, grouping and statistics: totals sales by shop.
#include <arrayfire.h>

using namespace af;

int main() {
  const array shop = {7, 2, 7, 5, 2, 7, 5, 2};
  const array cents = {1250LL, 399LL, 4100LL, 15000LL, 850LL, 99LL, 2300LL, 1200LL};

  // A reduction by key takes runs of equal keys, so sort first.
  array keys, values, shops, totals;
  sort(keys, values, shop, cents);
  sumByKey(shops, totals, keys, values);

  array best, places;
  topk(best, places, totals, 2);
  const array ranking = join(1, shops(places), best);
  af_print(ranking);

  const array quartiles = jf::quantile(cents, {0.25, 0.5, 0.75});
  af_print(quartiles, 1);

  const bool is_ranked = allTrue<bool>(ranking == array(dim4(2, 2), {5, 7, 17300, 5449}));
  return is_ranked && quartiles(1).scalar<double>() == 1225 ? EXIT_SUCCESS : EXIT_FAILURE;
}
