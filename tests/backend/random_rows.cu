// Reductions inside larger statements, on random shapes, strides and axes, against loops in double
// precision.
#include "support/close.hpp"
#include "support/rows.hpp"

#include <cmath>
#include <vector>

using lz::keepdims;

namespace {

// With two operands, the repeated subtrees of the statement are unequal.
template <int Rank, int Count, class Space>
void check_softmax(unsigned seed, int cases) {
  test::dice roll(seed);
  for (int number = 0; number < cases; ++number) {
    const auto extents = test::shape_to_reduce<Rank>(roll);
    const auto axes = test::random_axes<Count>(roll, Rank);
    const test::random_view<float, Rank, Space> a(roll, extents, false);
    const test::random_view<float, Rank, Space> other(roll, extents);
    const test::random_view<float, Rank, Space> fresh(roll, extents, false);
    const auto& b = roll.one_in(3) ? other : a;
    const auto& out = roll.one_in(3) ? a : fresh;
    CAPTURE(number, extents, axes, a.layout.strides, b.layout.strides, out.layout.strides);
    const auto weights = [&](const auto& x) { return exp((x - max(x, axes, keepdims)) / 16); };
    out.view = weights(a.view) / sum(weights(b.view), axes, keepdims);

    std::vector<double> above = a.values();
    std::vector<double> below = b.values();
    for (const auto& row : test::rows_of(extents, axes)) {
      double top_above = -HUGE_VAL;
      double top_below = -HUGE_VAL;
      for (const std::size_t i : row) {
        top_above = std::fmax(top_above, above[i]);
        top_below = std::fmax(top_below, below[i]);
      }
      double total = 0;
      for (const std::size_t i : row) {
        total += std::exp((below[i] - top_below) / 16);
      }
      for (const std::size_t i : row) {
        above[i] = std::exp((above[i] - top_above) / 16) / total;
      }
    }
    REQUIRE(test::worst_error(lz::to_vector(out.view), above, 0) < 2e-6);
    REQUIRE(out.surroundings_intact());
  }
}

} // namespace

LAZULI_TEST("softmax is right over random axes of random layouts, also in place") {
  check_softmax<3, 1, Space>(1, 200);
  check_softmax<3, 2, Space>(2, 100);
}

LAZULI_TEST("a reduction of a reduction is right on random layouts") {
  test::dice roll(3);
  for (int number = 0; number < 150; ++number) {
    const auto extents = test::shape_to_reduce<3>(roll);
    const auto inner = test::random_axes<1>(roll, 3);
    const auto outer = test::random_axes<1>(roll, 3);
    const test::random_view<float, 3, Space> a(roll, extents);
    CAPTURE(number, extents, inner, outer, a.layout.strides);
    const lz::array<float, 2, Space> got = min(a.view - sum(a.view, inner, keepdims), outer);

    std::vector<double> values = a.values();
    for (const auto& row : test::rows_of(extents, inner)) {
      double total = 0;
      for (const std::size_t i : row) {
        total += values[i];
      }
      for (const std::size_t i : row) {
        values[i] -= total;
      }
    }
    std::vector<double> wanted;
    for (const auto& row : test::rows_of(extents, outer)) {
      wanted.push_back(INFINITY);
      for (const std::size_t i : row) {
        wanted.back() = std::fmin(wanted.back(), values[i]);
      }
    }
    REQUIRE(test::worst_error(lz::to_vector(got), wanted) == 0);
  }
}
