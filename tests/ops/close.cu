#include "support/spaces.hpp"

#include <cmath>
#include <cstdint>

LAZULI_TEST("allclose and array_equal give one answer") {
  const lz::array<double, 1, Space> a{1, INFINITY, NAN};
  const auto numbers = a(lz::slice(2));
  CHECK(allclose(numbers, numbers * (1 + 1e-6)));
  CHECK(!allclose(numbers, numbers * (1 + 1e-6), 1e-7));
  CHECK(!allclose(numbers, -numbers, 10));
  CHECK(!array_equal(a, a));
  CHECK(array_equal(a, a, true));
  CHECK(!array_equal(numbers, a));
  CHECK(!array_equal(lz::ones(), lz::ones(1)));
  CHECK(allclose(a(lz::slice(0)), 5));
  CHECK(!array_equal(lz::full(lz::shape{1}, INT64_MAX), lz::full(lz::shape{1}, INT64_MAX - 1)));
  LAZULI_CHECK_THROWS(allclose(a, numbers), lz::shape_error, "(3,) and (2,)");
  LAZULI_CHECK_THROWS(allclose(a, a, -1), lz::value_error, "at least 0");
}
