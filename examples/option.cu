// Prices a European call by Monte Carlo. The paths are drawn inside the reduction, and never
// stored.
#include "either_space.hpp"

#include <numbers>

namespace {

constexpr double spot = 100;
constexpr double strike = 105;
constexpr double rate = 0.03;
constexpr double volatility = 0.2;
constexpr double years = 2;

const double spread = std::sqrt(volatility * volatility * years);
const double discount = std::exp(-rate * years);

double black_scholes() {
  const auto normal = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  const double d = std::log(spot / strike / discount) / spread + spread / 2;
  return spot * normal(d) - strike * discount * normal(d - spread);
}

} // namespace

int main(int argc, char** argv) {
  return run_example(argc, argv, []<class Space>(Space) -> answer {
    constexpr int paths = 1 << 22;
    const auto z = lz::random::normal<float>(lz::random::key{42}, paths);
    const auto price = spot * exp(rate * years - spread * spread / 2 + spread * z);
    const auto payoff = discount * maximum(price - strike, 0);

    lz::array<float, 0, Space> value;
    lz::array<float, 0, Space> deviation;
    lz::tie(value, deviation) = lz::fuse(mean(payoff), stddev(payoff));
    return {"price", value.item(), black_scholes(), 4 * deviation.item() / std::sqrt(paths)};
  });
}
