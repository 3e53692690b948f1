#include <lazuli/lazuli.hpp>

#include <cmath>

namespace lz = lazuli;

namespace {

template <class Space>
bool gives_the_norm() {
  const lz::array<float, 1, Space> x = lz::linspace(0.F, 1.F, 2);
  const lz::array<float, 1, Space> a = lz::copy(std::vector<float>{3, 4});
  const lz::array<float, 1, Space> b = lz::ones<float>(2);
  const lz::array<float, 1, Space> c = a * b + sin(x);
  return std::abs(sqrt(sum(c * c)).item() - std::hypot(3, 4 + std::sin(1))) < 1e-5;
}

} // namespace

int main() {
  return gives_the_norm<lz::host>() && (lz::device_count() == 0 || gives_the_norm<lz::device>())
             ? 0
             : 1;
}
