/* Prices European call options: a whole book by the Black-Scholes formula, then one option by Monte Carlo.
 *
 * usage: options [options in the book, and paths in a batch] */
#include <math.h>

#include "tutorial.h"

enum { ROUNDS = 10, PRICINGS_PER_ROUND = 5, BATCHES = 10, SAMPLES = 1000 };

static const double rate = 0.05;

static af_array number(double value) { return scalar(value, f32); }

static af_array uniform(dim_t count, double low, double high) {
  af_array* draws = temporary();
  check(af_randu(draws, 1, &count, f32));
  return add(number(low), mul(number(high - low), *draws));
}

static af_array normal_cdf(af_array x) {
  return mul(number(0.5), add(number(1), unary(af_erf, mul(number(sqrt(0.5)), x))));
}

/* These calls only record the formula. It runs as one kernel when its value is needed. */
static af_array black_scholes(af_array spot, af_array strike, af_array years, double volatility) {
  af_array spread = mul(number(volatility), unary(af_sqrt, years));
  af_array drift = mul(number(rate + volatility * volatility / 2), years);
  af_array d1 = binary(af_div, add(unary(af_log, binary(af_div, spot, strike)), drift), spread);
  af_array discount = unary(af_exp, mul(number(-rate), years));
  return sub(mul(spot, normal_cdf(d1)), mul(mul(strike, discount), normal_cdf(sub(d1, spread))));
}

/* The same formula for one option, in double precision with the C library. */
static double analytic(double spot, double strike, double years, double volatility) {
  const double spread = volatility * sqrt(years);
  const double d1 = (log(spot / strike) + (rate + volatility * volatility / 2) * years) / spread;
  return (spot * erfc(-d1 / sqrt(2)) - strike * exp(-rate * years) * erfc((spread - d1) / sqrt(2))) / 2;
}

static double element(af_array vector, dim_t i) {
  const af_seq position = {(double)i, (double)i, 1};
  af_array* one = temporary();
  check(af_index(one, vector, 1, &position));
  float value = 0;
  check(af_get_scalar(&value, *one));
  end_scope();
  return value;
}

/* Prices a random book at rising volatilities, and checks a sample of each round to a tenth of a cent. */
static bool price_book(dim_t count) {
  printf("Black-Scholes: %lld options, f32\n", count);
  af_array spot = keep(uniform(count, 50, 150));
  af_array strike = keep(uniform(count, 50, 150));
  af_array years = keep(uniform(count, 0.25, 5));

  double elapsed = 0;
  dim_t wrong = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    af_array prices = NULL;
    double volatility = 0;
    const double start = seconds();
    for (int i = 1; i <= PRICINGS_PER_ROUND; ++i) {
      volatility = 0.1 + 0.01 * (round * PRICINGS_PER_ROUND + i);
      check(af_release_array(prices));
      prices = keep(black_scholes(spot, strike, years, volatility));
    }
    elapsed += seconds() - start;

    double worst = 0;
    for (dim_t sample = 0; sample < SAMPLES; ++sample) {
      const dim_t i = sample * (count - 1) / (SAMPLES - 1);
      const double exact = analytic(element(spot, i), element(strike, i), element(years, i), volatility);
      const double error = fabs(element(prices, i) - exact);
      wrong += !(error < 1e-3);
      worst = fmax(worst, error);
    }
    printf("  volatility %.2f: mean price %7.4f, largest error in %d samples %.1e\n", volatility,
           reduce(af_sum_all, prices) / (double)count, SAMPLES, worst);
    fflush(stdout);
    check(af_release_array(prices));
  }
  check(af_release_array(spot));
  check(af_release_array(strike));
  check(af_release_array(years));

  printf("  %.2f s, %.0f million options/s\n", elapsed, (double)count * ROUNDS * PRICINGS_PER_ROUND / elapsed / 1e6);
  return wrong == 0;
}

/* Averages the discounted payoff over random final prices, and checks it to five standard errors. */
static bool simulate(dim_t paths) {
  const double spot = 100;
  const double strike = 105;
  const double years = 1;
  const double volatility = 0.2;
  const double exact = analytic(spot, strike, years, volatility);
  const double drift = (rate - volatility * volatility / 2) * years;
  printf("Monte Carlo: %d batches of %lld paths, f64; analytic price %.5f\n", BATCHES, paths, exact);

  double sum = 0;
  double squares = 0;
  bool correct = true;
  const double start = seconds();
  for (int batch = 1; batch <= BATCHES; ++batch) {
    af_array* z = temporary();
    check(af_randn(z, 1, &paths, f64));
    af_array growth = unary(af_exp, add(scalar(drift, f64), mul(scalar(volatility * sqrt(years), f64), *z)));
    af_array payoff = binary(af_maxof, sub(mul(scalar(spot, f64), growth), scalar(strike, f64)), scalar(0, f64));
    af_array value = keep(mul(scalar(exp(-rate * years), f64), payoff));
    sum += reduce(af_sum_all, value);
    squares += reduce(af_sum_all, mul(value, value));
    end_scope();
    check(af_release_array(value));

    const double total = (double)paths * batch;
    const double price = sum / total;
    const double standard_error = sqrt((squares / total - price * price) / total);
    correct = correct && fabs(price - exact) < 5 * standard_error;
    printf("  batch %2d: %.5f +- %.5f\n", batch, price, standard_error);
    fflush(stdout);
  }
  const double elapsed = seconds() - start;
  printf("  %.2f s, %.0f million paths/s\n", elapsed, (double)paths * BATCHES / elapsed / 1e6);
  return correct;
}

int main(int argc, char** argv) {
  const dim_t count = size_argument(argc, argv, SAMPLES, 16000000);
  check(af_set_seed(1));
  const bool book_correct = price_book(count);
  const bool correct = simulate(count) && book_correct;
  puts(correct ? "  OK: matches the analytic prices" : "  FAILED: differs from the analytic prices");
  return correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
