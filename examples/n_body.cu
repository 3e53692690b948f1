// Gravity between all pairs, by leapfrog. Equal masses on a ring turn at a speed that is known.
#include "either_space.hpp"

#include <numbers>

namespace {

using lz::_, lz::newaxis;

// No array of pairs is stored: each distance is found where it is used.
template <class Positions>
auto acceleration(const Positions& x, double mass) {
  constexpr double softening = 1e-12;
  const auto gap = x(newaxis) - x(_, newaxis);
  const auto closeness = rsqrt(sum(square(gap), 2, lz::keepdims) + softening);
  return sum(mass * gap * closeness * square(closeness), 1);
}

} // namespace

int main(int argc, char** argv) {
  return run_example(argc, argv, []<class Space>(Space) -> answer {
    constexpr int n = 100;
    constexpr int steps = 200;
    constexpr double dt = 1e-3;
    constexpr double mass = 1.0 / n;
    const auto angle = lz::eval<Space>(lz::linspace(0, 2 * std::numbers::pi, n, false));
    const double speed = sqrt(mass / 4 * sum(1 / sin(angle(lz::slice(1, _)) / 2))).item();

    lz::array<double, 2, Space> x = stack(1, cos(angle), sin(angle), zeros_like(angle));
    lz::array<double, 2, Space> v = speed * stack(1, -sin(angle), cos(angle), zeros_like(angle));
    for (int step = 0; step < steps; ++step) {
      x += dt / 2 * v;
      v += dt * acceleration(x, mass);
      x += dt / 2 * v;
    }
    return {"angle turned", std::atan2(lz::item(x(0, 1)), lz::item(x(0, 0))), speed * dt * steps,
            1e-6};
  });
}
