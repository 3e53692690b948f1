// The headline program with Lazuli.
#include <lazuli/core.hpp>

#include <cstdio>
#include <vector>

namespace lz = lazuli;

int main() {
  const std::vector<float> values(1024, 0.5F);
  const lz::device_array<float> a = lz::copy(values);
  const lz::device_array<float> b = lz::copy(values);
  const lz::device_array<float> x = lz::copy(values);
  lz::device_array<float> c(1024);
  c = a * b + sin(x);
  std::printf("%f\n", c(0).item());
}
