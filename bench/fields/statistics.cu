// Statements from finance and statistics.
#include "../everyday/statement.hpp"

#include <lazuli/lazuli.hpp>

namespace bench {
namespace {

auto price_paths() { return 100 * exp(cumsum(0.0002 + 0.04 * (noise_of(250000, 252) - 0.5), 1)); }

auto asian_payoff() { return maximum(mean(price_paths(), 1) - 100, 0); }

auto bond_prices() {
  const auto coupons = noise_of(2000000, 30);
  const auto rate = noise_of(2000000, 1);
  return sum(coupons * exp(-0.1 * rate * lz::arange<float>(1, 31)), 1);
}

auto sharpe() {
  const auto returns = diff(log(1 + noise_of(2520, 25000)), 0) + 0.01;
  return mean(returns, 0) / stddev(returns, 0);
}

auto rolling_volatility() { return stddev(sliding_window_view(noise_of(2520, 12000), 20, 0), 2); }

auto responsibilities() {
  const auto x = noise_of(2000000, 6);
  const auto centres = noise_of(12, 6);
  const auto precision = noise_of(12, 6);
  return softmax(-4 * sum(precision * square(x(_, newaxis) - centres), 2), 1);
}

auto kurtosis() {
  const auto x = noise_of(12000, 5000);
  const auto squares = square(x - mean(x, 1, lz::keepdims));
  return mean(square(squares), 1) / square(mean(squares, 1));
}

auto chi_square() {
  const auto counts = noise_of(9000, 7000);
  const auto expected = sum(counts, 1, lz::keepdims) * sum(counts, 0) / sum(counts);
  return sum(square(counts - expected) / expected);
}

auto logistic_gradient() {
  const auto x = noise_of(1200000, 50);
  const auto weights = noise_of(50);
  const auto y = noise_of(1200000, 1);
  return mean((1 / (1 + exp(-sum(x * (weights - 0.5), 1, lz::keepdims))) - y) * x, 0);
}

auto pearson() {
  const auto x = noise_of(200000, 300);
  const auto y = noise_of(200000, 1);
  const auto a = x - mean(x, 0);
  const auto b = y - mean(y);
  return sum(a * b, 0) / sqrt(sum(a * a, 0) * sum(b * b));
}

const bool added =
    add_statement("price_paths", price_paths) && add_statement("asian_payoff", asian_payoff) &&
    add_statement("bond_prices", bond_prices) && add_statement("sharpe", sharpe) &&
    add_statement("rolling_volatility", rolling_volatility) &&
    add_statement("responsibilities", responsibilities) && add_statement("kurtosis", kurtosis) &&
    add_statement("chi_square", chi_square) &&
    add_statement("logistic_gradient", logistic_gradient) && add_statement("pearson", pearson);

} // namespace
} // namespace bench
