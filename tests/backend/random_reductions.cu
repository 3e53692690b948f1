// Random shapes, strides and axes against loops in double precision. The operands are small whole
// numbers, so sums must be exact.
#include "support/close.hpp"
#include "support/rows.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

using lz::index_t;

namespace {

template <class T, int Rank, int Count, class Space>
void check_sums(unsigned seed, int cases) {
  test::dice roll(seed);
  for (int number = 0; number < cases; ++number) {
    const auto axes = test::random_axes<Count>(roll, Rank);
    const auto extents = test::shape_to_reduce<Rank>(roll);
    const test::random_view<T, Rank, Space> a(roll, extents);
    const auto total = sum(a.view, axes);
    using result = typename decltype(total)::value_type;
    const test::random_view<result, Rank - Count, Space> out(roll, total.shape(), false);
    CAPTURE(number, extents, axes, a.layout.strides, out.layout.strides);
    out.view = total;

    const auto values = a.values();
    std::vector<double> wanted;
    for (const auto& row : test::rows_of(extents, axes)) {
      wanted.push_back(0);
      for (const std::size_t i : row) {
        wanted.back() += values[i];
      }
    }
    REQUIRE(test::worst_error(lz::to_vector(out.view), wanted) == 0);
    REQUIRE(out.surroundings_intact());
  }
}

template <int Rank, int Count, class Space>
void check_one_pass(unsigned seed, int cases) {
  test::dice roll(seed);
  for (int number = 0; number < cases; ++number) {
    const auto extents = test::shape_to_reduce<Rank>(roll);
    const auto axes = test::random_axes<Count>(roll, Rank);
    const test::random_view<float, Rank, Space> a(roll, extents);
    const test::random_view<float, Rank, Space> b(roll, extents);
    const test::random_view<float, Rank, Space> gaps(roll, extents, false);
    lz::array<index_t, Rank - Count, Space> places;
    lz::array<float, Rank - Count, Space> spreads;
    CAPTURE(number, extents, axes, a.layout.strides, b.layout.strides, gaps.layout.strides);
    const auto gap = a.view - b.view;
    lz::tie(places, gaps.view, spreads) = lz::fuse(argmax(gap, axes), gap, var(a.view, axes));

    const auto first = a.values();
    std::vector<double> differences = b.values();
    std::transform(first.begin(), first.end(), differences.begin(), differences.begin(),
                   std::minus{});
    std::vector<double> wanted_places;
    std::vector<double> wanted_spreads;
    for (const auto& row : test::rows_of(extents, axes)) {
      const auto less = [&](std::size_t i, std::size_t j) {
        return differences[i] < differences[j];
      };
      wanted_places.push_back(
          static_cast<double>(std::max_element(row.begin(), row.end(), less) - row.begin()));
      double total = 0;
      double squares = 0;
      for (const std::size_t i : row) {
        total += first[i];
        squares += first[i] * first[i];
      }
      const auto count = static_cast<double>(row.size());
      wanted_spreads.push_back((squares * count - total * total) / (count * count));
    }
    REQUIRE(test::worst_error(lz::to_vector(places), wanted_places) == 0);
    REQUIRE(test::worst_error(lz::to_vector(spreads), wanted_spreads) < 1e-5);
    REQUIRE(test::worst_error(lz::to_vector(gaps.view), differences) == 0);
    REQUIRE(gaps.surroundings_intact());
  }
}

} // namespace

LAZULI_TEST("sums over random axes of random layouts are exact") {
  check_sums<float, 3, 1, Space>(1, 150);
  check_sums<float, 4, 2, Space>(2, 100);
  check_sums<float, 3, 3, Space>(3, 50);
  check_sums<std::int8_t, 3, 2, Space>(4, 50);
  check_sums<double, 2, 1, Space>(5, 50);
}

LAZULI_TEST("several reductions and an element-wise output share a pass on random layouts") {
  check_one_pass<3, 2, Space>(6, 120);
}
