// Broadcasting and gfor: finds three clusters of points by Lloyd's algorithm.
#include <arrayfire.h>

using namespace af;

int main() {
  const int k = 3, count = 3000;
  const array truth(dim4(2, k), {0.F, 0.F, 10.F, 0.F, 5.F, 8.F});
  const array points = tile(truth, 1, count / k) + randn(2, count);

  array centres = points.cols(0, k - 1);
  for (int round = 0; round < 10; ++round) {
    // 2 x count less 2 x 1 x k broadcasts to 2 x count x k.
    const array offsets = points - moddims(centres, 2, 1, k);
    array distance, nearest;
    min(distance, nearest, sum(offsets * offsets, 0), 2);

    // The body runs once, for all clusters together.
    gfor(seq c, k) {
      const array members = nearest == c;
      centres(span, c) = sum(points * members, 1) / sum(members, 1);
    }
  }

  af_print(centres);
  return max<float>(abs(centres - truth)) < 0.2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
