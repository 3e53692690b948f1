// Arguments that NumPy takes, and unsigned ones that C++ lets wrap around.
#include "support/spaces.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

using lz::_;
using lz::slice;

LAZULI_TEST("roll adds the shifts of a repeated axis, and takes one shift for several") {
  const lz::array<int, 1, Space> a{0, 1, 2, 3, 4};
  LAZULI_CHECK_VALUES(roll(a, {1, 1}, lz::axes(0, 0)), int, 3, 4, 0, 1, 2);
  LAZULI_CHECK_VALUES(roll(a, {INT64_MAX, -4}, {0, -1}), int, 2, 3, 4, 0, 1);
  const lz::array<int, 2, Space> m{{1, 2, 3}, {4, 5, 6}};
  LAZULI_CHECK_VALUES(roll(m, {1, 1}, lz::axes(1, 1)), int, 2, 3, 1, 5, 6, 4);
  LAZULI_CHECK_VALUES(roll(m, 1, {0, 1}), int, 6, 4, 5, 3, 1, 2);
}

LAZULI_TEST("clip takes limits beyond its type, or none") {
  const lz::array<std::uint8_t, 1, Space> a{3, 200};
  LAZULI_CHECK_VALUES(clip(a, 0, 4550), std::uint8_t, 3, 200);
  LAZULI_CHECK_VALUES(clip(a, -7, 100), std::uint8_t, 3, 100);
  LAZULI_CHECK_VALUES(clip(a, _, 100), std::uint8_t, 3, 100);
  LAZULI_CHECK_VALUES(clip(a, 5, _), std::uint8_t, 5, 200);
  LAZULI_CHECK_THROWS(clip(a, 300, 400), lz::value_error, "300 does not fit");
}

LAZULI_TEST("pad takes one width for every axis, and integers an empty range for no numbers") {
  const lz::array<int, 2, Space> a{{7}};
  LAZULI_CHECK_VALUES(pad(a, 1), int, 0, 0, 0, 0, 7, 0, 0, 0, 0);
  LAZULI_CHECK_VALUES(pad(a, lz::pad_width(1, 0), 5), int, 5, 5, 5, 7);
  CHECK(lz::eval<Space>(lz::random::integers(lz::random::key{1}, 0, 0, 0)).size() == 0);
}

LAZULI_TEST("an unsigned number that has wrapped is refused by name") {
  const lz::array<int, 1, Space> a{0, 1, 2};
  const std::size_t k = 1;
  const unsigned j = 1;
  LAZULI_CHECK_THROWS(a(slice(_, -k)), lz::index_error,
                      "unsigned type uint64 (size_t), in which -1");
  LAZULI_CHECK_THROWS(a(slice(k - 2, _)), lz::index_error, "unsigned type");
  LAZULI_CHECK_THROWS(a(slice(_, _, -k)), lz::index_error, "unsigned type");
  LAZULI_CHECK_THROWS(a(slice(_, -j)), lz::index_error, "unsigned type uint32, in which -1");
  LAZULI_CHECK_THROWS(a(-k), lz::index_error, "unsigned type");
  LAZULI_CHECK_THROWS(a(-j, lz::ellipsis), lz::index_error, "unsigned type");
  LAZULI_CHECK_THROWS(roll(a, -j), lz::index_error, "unsigned type");
  LAZULI_CHECK_THROWS(lz::zeros(k - 2), lz::shape_error, "unsigned");
  LAZULI_CHECK_THROWS(lz::to_vector(take(a, -k)), lz::index_error, "unsigned type");
  LAZULI_CHECK_VALUES(a(slice(k, 1000 * k)), int, 1, 2);
}

LAZULI_TEST("braces stand for a shape or for axes") {
  const lz::array<float, 2, Space> a = lz::ones<float>({3, 4}) + lz::zeros<float>({3, 4});
  CHECK(sum(a, {0, 1}).item() == 12);
  CHECK(max(a, {0, 1}, lz::keepdims).shape() == lz::shape{1, 1});
  CHECK(mean(a, {1}).shape() == lz::shape{3});
  CHECK(lz::full({a.shape(0), std::size_t{2}}, 1).shape() == lz::shape{3, 2});
  CHECK(reshape(a, {2, -1}).shape() == lz::shape{2, 6});
  CHECK(broadcast_to(a, {2, 3, 4}).shape() == lz::shape{2, 3, 4});
  CHECK(permute_dims(a, {1, 0}).shape() == lz::shape{4, 3});
  CHECK(flip(a, {0, 1}).strides() == lz::strides{-4, -1});
  CHECK(lz::random::normal(lz::random::key{1}, {2, 5}).shape() == lz::shape{2, 5});
}

LAZULI_TEST("concat and stack take a sequence of any length") {
  using row = lz::array<int, 1, Space>;
  std::vector<row> rows{row{1, 2}, row{3, 4}, row{5, 6}};
  LAZULI_CHECK_VALUES(lz::concat(0, rows), int, 1, 2, 3, 4, 5, 6);
  LAZULI_CHECK_VALUES(lz::stack(rows, 1), int, 1, 3, 5, 2, 4, 6);
  CHECK(lz::stack(rows).shape() == lz::shape{3, 2});
  LAZULI_CHECK_VALUES(lz::concat(std::array{rows[0] * 2, rows[1] * 3}), int, 2, 4, 9, 12);
  rows.emplace_back(row{7});
  CHECK(lz::concat(rows).size() == 7);
  LAZULI_CHECK_THROWS(lz::stack(0, rows), lz::shape_error, "(2,) and (1,) differ");
  LAZULI_CHECK_THROWS(lz::concat(std::vector<row>{}), lz::value_error, "at least one array");
}

LAZULI_TEST("an expression is evaluated for a parameter that is a view of const") {
  const auto last = [](const lz::view<const int, 1, Space>& v) { return lz::item(v(-1)); };
  lz::array<int, 1, Space> a{1, 2};
  CHECK(last(a * 10) == 20);
  const lz::view<const int, 1, Space> kept = a + 1;
  a = 0;
  LAZULI_CHECK_VALUES(kept, int, 2, 3);
}

LAZULI_TEST("an ellipsis makes one element a destination") {
  lz::array<double, 2, Space> a{{1, 2}, {3, 4}};
  a(1, 1, lz::ellipsis) -= dot(a(0), a(_, 0));
  LAZULI_CHECK_VALUES(a, double, 1, 2, 3, -3);
}

TEST_CASE("messages give floating numbers in full", "[host]") {
  const lz::host_array<float> x{1};
  LAZULI_CHECK_THROWS(histogram(x, 3, 2e-9, 1e-9), lz::value_error, "from 2e-09 to 1e-09");
  LAZULI_CHECK_THROWS(lz::arange(1e-9, HUGE_VAL, 0.25), lz::value_error,
                      "from 1e-09 to inf in steps of 0.25");
}

LAZULI_TEST("hypot overflows only where its result does") {
  const auto check = []<class T>(T most) {
    const lz::array<T, 1, Space> small{0, 1, most};
    const std::vector<T> lengths = lz::to_vector(hypot(small, -most));
    CHECK(lengths == std::vector<T>{most, most, std::numeric_limits<T>::infinity()});
  };
  check(std::numeric_limits<float>::max());
  check(std::numeric_limits<double>::max());
}
