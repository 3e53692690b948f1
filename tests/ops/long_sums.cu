// Whatever accumulates stays accurate far beyond the 2^24 ones at which a plain float sum stops.
#include "support/spaces.hpp"

#include <cmath>

using lz::_;
using lz::slice;

namespace {

constexpr lz::index_t length = 20000000;
constexpr float step = 0.1F;

// Within a few roundings of `count` steps.
bool is_total_of(float got, lz::index_t count) {
  const double exact = static_cast<double>(count) * double{step};
  return std::abs(got - exact) <= 1e-6 * exact;
}

struct wide {
  double parts[24];
};

struct add_wide {
  LAZULI_FN wide operator()(wide a, const wide& b) const {
    for (int i = 0; i < 24; ++i) {
      a.parts[i] += b.parts[i];
    }
    return a;
  }
};

} // namespace

LAZULI_TEST("a long scan of floats keeps its accuracy") {
  lz::array<float, 1, Space> a = lz::ones<float>(50000000);
  a = cumsum(a);
  CHECK(lz::item(a(-1)) == 5e7F);
  a = lz::full(lz::shape{length}, step);
  const auto totals = eval(exclusive_scan(a, 0.0F));
  CHECK(is_total_of(lz::item(totals(-1)), length - 1));
  CHECK(is_total_of(lz::item(totals(length / 3)), length / 3));
}

LAZULI_TEST("long scans of rows, columns and complex numbers keep their accuracy") {
  constexpr lz::index_t count = length / 4;
  lz::array<float, 2, Space> a = lz::full(lz::shape{2, count}, step);
  CHECK(is_total_of(lz::item(eval(cumsum(a, 1))(1, -1)), count));
  a = lz::full(lz::shape{count, 2}, step);
  CHECK(is_total_of(lz::item(eval(cumsum(a, 0))(-1, 1)), count));
  const lz::array<lz::complex<float>, 1, Space> z =
      lz::full(lz::shape{count}, lz::complex<float>(step, -step));
  const lz::complex<float> last = lz::item(eval(cumsum(z))(-1));
  CHECK(is_total_of(last.real(), count));
  CHECK(is_total_of(-last.imag(), count));
}

LAZULI_TEST("long reductions of floats keep their accuracy") {
  const lz::array<float, 2, Space> a = lz::full(lz::shape{length / 2, 2}, step);
  CHECK(is_total_of(sum(a).item(), length));
  CHECK(is_total_of(lz::item(eval(sum(a, 0))(1)), length / 2));
  CHECK(is_total_of(mean(a).item(), 1));
}

LAZULI_TEST("a scan of floats is exact where floats are, at every length near a tile's") {
  for (const lz::index_t count : {1, 33, 8191, 8193, 300001}) {
    const lz::array<float, 1, Space> a = lz::ones<float>(count + 1);
    CHECK(all(cumsum(a(slice(1, _))) == lz::arange<float>(1, count + 1)).item());
  }
  lz::array<float, 1, Space> a = lz::ones<float>(100000);
  a(slice(5, 6)) = HUGE_VALF;
  CHECK(lz::item(eval(cumsum(a))(-1)) == HUGE_VALF);
}

LAZULI_TEST("a struct of 192 bytes is scanned along either axis") {
  lz::array<wide, 2, Space> a(70, 300);
  wide one{};
  one.parts[23] = 1;
  a = one;
  CHECK(lz::item(eval(inclusive_scan(a, add_wide{}, 1))(69, 299)).parts[23] == 300);
  CHECK(lz::item(eval(inclusive_scan(a, add_wide{}, 0))(69, 299)).parts[23] == 70);
}
