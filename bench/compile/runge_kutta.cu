// A step of the classic Runge-Kutta method in one statement, whose stages nest.
#include <lazuli/core.hpp>

#include <cstdio>
#include <vector>

namespace lz = lazuli;

int main() {
  const std::vector<float> values(1024, 0.5F);
  const lz::device_array<float> growth = lz::copy(values);
  lz::device_array<float> y = lz::copy(values);
  const float h = 0.1F;
  const auto slope = [&](const auto& at) { return growth * at * (1 - at); };
  const auto k1 = slope(y);
  const auto k2 = slope(y + h / 2 * k1);
  const auto k3 = slope(y + h / 2 * k2);
  const auto k4 = slope(y + h * k3);
  y = y + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
  std::printf("%f\n", y(0).item());
}
