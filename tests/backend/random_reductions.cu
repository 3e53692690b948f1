// Random shapes, strides and axes against loops in double precision. The operands are small whole
// numbers, so sums must be exact.
#include "support/close.hpp"
#include "support/rows.hpp"

#include <lazuli/plan/brick_schedule.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

using lz::index_t;

namespace {

// Enough rows for bricks, now and then too long for one.
template <int Rank>
lz::shape<Rank> many_rows(test::dice& roll, index_t axis, index_t element_size) {
  const index_t length =
      roll.one_in(6) ? roll.between(150, 170) / element_size : roll.between(2, 20);
  const auto across = test::large_shape<Rank - 1>(
      roll, std::max<index_t>(1 << 17, lz::detail::min_brick_bytes / element_size / length));
  lz::shape<Rank> extents;
  for (int to = 0, from = 0; to < Rank; ++to) {
    extents[to] = to == axis ? length : across[from++];
  }
  return extents;
}

bool uses_bricks(const lz::plan& plan) { return plan.steps.front().method == "kernel of bricks"; }

// Returns how many cases ran in bricks.
template <class T, int Rank, int Count, class Space>
int check_sums(unsigned seed, int cases, bool large = false) {
  test::dice roll(seed);
  int in_bricks = 0;
  for (int number = 0; number < cases; ++number) {
    const auto axes = test::random_axes<Count>(roll, Rank);
    const auto extents =
        large ? many_rows<Rank>(roll, axes[0], sizeof(T)) : test::shape_to_reduce<Rank>(roll);
    const test::random_view<T, Rank, Space> a(roll, extents);
    const auto total = sum(a.view, axes);
    using result = typename decltype(total)::value_type;
    const test::random_view<result, Rank - Count, Space> out(roll, total.shape(), false);
    CAPTURE(number, extents, axes, a.layout.strides, out.layout.strides);
    in_bricks += uses_bricks(explain(out.view, total)) ? 1 : 0;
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
  return in_bricks;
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

#ifdef __CUDACC__
TEST_CASE("sums of many short rows in random layouts are exact (device)", "[device]") {
  test::need_gpu();
  CHECK(check_sums<std::int8_t, 3, 1, lz::device>(7, 10, true) > 0);
  CHECK(check_sums<float, 3, 1, lz::device>(8, 30, true) > 0);
}

TEST_CASE("an update in place goes with a pass in bricks (device)", "[device]") {
  test::need_gpu();
  constexpr index_t rows = 140001;
  constexpr index_t length = 171; // more than one brick holds
  const auto value = [](auto i) { return i % 101 * (i % 7) % 100; };
  lz::device_array<std::int8_t, 2> a = reshape(value(lz::arange(rows * length)), rows, length);
  lz::device_array<index_t> places;
  const auto both = lz::fuse(argmax(a, 1), a + 1);
  CHECK(uses_bricks(explain(lz::tie(places, a), both)));
  lz::tie(places, a) = both;

  const auto after = lz::to_vector(a);
  const auto found = lz::to_vector(places);
  int wrong = 0;
  for (index_t row = 0; row < rows; ++row) {
    const auto first = after.begin() + row * length;
    for (index_t i = 0; i < length; ++i) {
      wrong += first[i] == value(row * length + i) + 1 ? 0 : 1;
    }
    wrong += found.begin()[row] == std::max_element(first, first + length) - first ? 0 : 1;
  }
  CHECK(wrong == 0);
}
#endif

LAZULI_TEST("several reductions and an element-wise output share a pass on random layouts") {
  check_one_pass<3, 2, Space>(6, 120);
}
