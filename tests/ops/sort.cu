#include "support/close.hpp"
#include "support/rows.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

using lz::_, lz::slice, lz::index_t;

LAZULI_TEST("NaNs sort last whatever their sign, and zeros stay in order") {
  const lz::array<float, 1, Space> a{0.7F, -NAN, 0, NAN, -0.0F, 0.5F, -INFINITY};
  const auto sorted = sort(a);
  LAZULI_CHECK_VALUES(sorted(slice(5)), float, -INFINITY, 0, 0, 0.5F, 0.7F);
  LAZULI_CHECK_VALUES(isnan(sorted(slice(5, _))), bool, true, true);
  LAZULI_CHECK_VALUES(argsort(a), index_t, 6, 2, 4, 5, 0, 1, 3);

  const auto distinct = unique(a);
  CHECK(distinct.size() == 5);
  LAZULI_CHECK_VALUES(distinct(slice(4)), float, -INFINITY, 0, 0.5F, 0.7F);
  LAZULI_CHECK_VALUES(unique(lz::array<float, 2, Space>{{2, 1}, {1, 2}}), float, 1, 2);
  CHECK(unique(a(slice(0))).size() == 0);
  CHECK(argsort(a(slice(0))).size() == 0);
  LAZULI_CHECK_THROWS(sort(a, 1), lz::index_error, "sort: axis 1 is out of range for rank 1");
}

LAZULI_TEST("sorting is stable along random axes of random layouts") {
  test::dice roll(1);
  for (int number = 0; number < 30; ++number) {
    const auto extents = test::shape_to_reduce<3>(roll);
    const auto axis = test::random_axes<1>(roll, 3);
    const test::random_view<float, 3, Space> a(roll, extents);
    CAPTURE(number, extents, axis, a.layout.strides);
    const std::vector<double> values = a.values();
    std::vector<double> sorted(values.size());
    std::vector<double> places(values.size());
    for (const auto& row : test::rows_of(extents, axis)) {
      std::vector<std::size_t> order(row.size());
      std::iota(order.begin(), order.end(), 0);
      std::stable_sort(order.begin(), order.end(), [&](std::size_t i, std::size_t j) {
        return values[row[i]] < values[row[j]];
      });
      for (std::size_t i = 0; i < row.size(); ++i) {
        sorted[row[i]] = values[row[order[i]]];
        places[row[i]] = static_cast<double>(order[i]);
      }
    }
    REQUIRE(test::worst_error(lz::to_vector(sort(a.view, axis[0])), sorted) == 0);
    REQUIRE(test::worst_error(lz::to_vector(argsort(a.view, axis[0])), places) == 0);
  }
}

LAZULI_TEST("functions that run at once take an array of any order and pitch") {
  const auto check = [](auto... options) {
    lz::array<int, 2, Space> a(lz::shape{2, 3}, options...);
    a = lz::array<int, 2, Space>{{3, 0, 1}, {1, 2, 0}};
    LAZULI_CHECK_VALUES(unique(a), int, 0, 1, 2, 3);
    LAZULI_CHECK_VALUES(sort(a), int, 0, 1, 3, 0, 1, 2);
    LAZULI_CHECK_VALUES(argsort(a), lz::index_t, 1, 2, 0, 2, 0, 1);
    LAZULI_CHECK_VALUES(extract(a, a), int, 3, 1, 1, 2);
    LAZULI_CHECK_VALUES(histogram(a, 2, 0, 4), lz::index_t, 4, 2);
  };
  check(lz::order::f);
  check(lz::pitched);
  check(lz::order::f, lz::pitched);
}
