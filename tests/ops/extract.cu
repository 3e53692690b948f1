#include "support/spaces.hpp"

#include <cmath>
#include <cstdint>

using lz::_, lz::slice, lz::index_t;

LAZULI_TEST("extract and nonzero go in C order") {
  const lz::array<int, 2, Space> a{{0, 5, 0}, {7, 0, 9}};
  LAZULI_CHECK_VALUES(extract(transpose(a), transpose(a)), int, 7, 5, 9);
  LAZULI_CHECK_VALUES(extract(a(slice(1, _)), a), int, 0, 0, 7, 9);
  CHECK(extract(a(slice(1), slice(1)), a).size() == 0);
  CHECK(extract(a(slice(0)), a(slice(0))).size() == 0);
  LAZULI_CHECK_THROWS(extract(transpose(a), a), lz::shape_error, "(3, 2) and (2, 3)");
  const auto [rows, columns] = nonzero(a);
  LAZULI_CHECK_VALUES(rows, index_t, 0, 1, 1);
  LAZULI_CHECK_VALUES(columns, index_t, 1, 0, 2);

  const lz::array<index_t, 1, Space> many = lz::arange(100001);
  CHECK(lz::to_vector(extract(many > mean(many), many)) ==
        lz::to_vector(lz::arange(50001, 100001)));
}

LAZULI_TEST("checked_astype refuses to change a value") {
  lz::array<double, 2, Space> a{{1, -2}, {0x1p62, 0}};
  LAZULI_CHECK_VALUES(lz::checked_astype<index_t>(a), index_t, 1, -2, index_t{1} << 62, 0);
  CHECK(lz::checked_astype<index_t>(a(slice(0))).size() == 0);
  for (const double bad : {0.5, 0x1p63, -0x1p64, double{NAN}}) {
    a(1, slice(1)) = bad;
    LAZULI_CHECK_THROWS(lz::checked_astype<index_t>(a), lz::value_error,
                        "the float64 at index (1, 0) has no equal in int64");
  }
}

TEST_CASE("checked_astype compares by value between all kinds") {
  const auto fits = []<class To, class From>(To /*type*/, From x) {
    try {
      return lz::checked_astype<To>(lz::host_array<From>{x}).size() == 1;
    } catch (const lz::value_error&) {
      return false;
    }
  };
  CHECK((fits(std::uint8_t{}, 255) && !fits(std::uint8_t{}, 256) && !fits(std::uint8_t{}, -1)));
  CHECK((fits(float{}, index_t{1} << 24) && !fits(float{}, (index_t{1} << 24) + 1)));
  CHECK((fits(float{}, INT64_MIN) && !fits(float{}, INT64_MAX)));
  CHECK((fits(lz::half{}, double{NAN}) && !fits(lz::half{}, 0.1) && !fits(lz::half{}, 1e6)));
  CHECK((fits(bool{}, 1.0) && !fits(bool{}, 2.0)));
  CHECK((fits(int{}, lz::complex<float>(3, 0)) && !fits(int{}, lz::complex<float>(3, 1))));
}

LAZULI_TEST("extract, nonzero and histogram agree with a loop over many blocks") {
  constexpr int rows = 37;
  constexpr int columns = 20011;
  const lz::array<int, 2, Space> stored = reshape(lz::arange<int>(rows * columns), columns, rows);
  const auto a = transpose(stored);
  for (const int every : {1, 3, 100003}) {
    test::list<int> values;
    test::list<lz::index_t> found_columns;
    test::list<lz::index_t> counts(2);
    for (int i = 0; i < rows * columns; ++i) {
      const int x = i % columns * rows + i / columns;
      ++counts[x % every == 0 ? 0 : 1];
      if (x % every == 0) {
        values.push_back(x);
        found_columns.push_back(i % columns);
      }
    }
    CHECK((lz::to_vector(extract(a % every == 0, a)) == values));
    CHECK((lz::to_vector(nonzero(a % every == 0)[1]) == found_columns));
    CHECK(lz::to_vector(histogram(a % every != 0, 2, 0, 1)) == counts);
  }
}
