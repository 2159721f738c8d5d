// Dense algebra and errors: fits a parabola to noisy samples by least squares.
#include <arrayfire.h>

#include <iostream>
#include <vector>

int main() {
  const int count = 1000;
  const af::array x = af::range(af::dim4(count), 0, f64) / count;
  const af::array y = 2 - 3 * x + 5 * x * x + 0.01 * af::randn(count, f64);

  const af::array powers = af::pow(x, af::range(af::dim4(1, 3), 1, f64));
  const af::array fitted = af::solve(powers, y);
  std::vector<double> c(3);
  fitted.host(c.data());
  std::cout << "y = " << c[0] << " + " << c[1] << " x + " << c[2] << " x^2\n";

  af_err code = AF_SUCCESS;
  try {
    af::matmul(fitted, powers);
  } catch (const af::exception& error) {
    std::cout << error.what() << '\n';  // af_matmul: a matrix of 3 by 1 cannot multiply one of 1000 by 3
    code = error.err();
  }

  const double error = af::norm(fitted - af::array{2.0, -3.0, 5.0});
  return error < 0.05 && code == AF_ERR_SIZE ? EXIT_SUCCESS : EXIT_FAILURE;
}
