#include "support/spaces.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

using lz::_, lz::slice, lz::shape;
using std::int64_t;

LAZULI_TEST("constant generators") {
  const auto on = [](const auto& e) { return lz::eval<Space>(e); };
  LAZULI_CHECK_VALUES(on(lz::zeros(2)), double, 0, 0);
  LAZULI_CHECK_VALUES(on(lz::full(shape{1, 2}, 7)), int, 7, 7);
  const auto like = on(lz::ones<float>(2));
  LAZULI_CHECK_VALUES(like + lz::full_like(like, 0.5) + lz::zeros_like(like), float, 1.5, 1.5);
  STATIC_CHECK(std::same_as<decltype(lz::empty_like(like + 1)), lz::array<float, 1, Space>>);
  LAZULI_CHECK_VALUES(on(lz::eye<int>(2)), int, 1, 0, 0, 1);
  LAZULI_CHECK_VALUES(on(lz::eye<int>(2, 3, 1)), int, 0, 1, 0, 0, 0, 1);
  LAZULI_CHECK_VALUES(on(lz::indices(shape{2, 2}, 0)), int64_t, 0, 0, 1, 1);
}

LAZULI_TEST("arange") {
  const auto on = [](const auto& e) { return lz::eval<Space>(e); };
  LAZULI_CHECK_VALUES(on(lz::arange(3)), int64_t, 0, 1, 2);
  LAZULI_CHECK_VALUES(on(lz::arange(5, -2, -3)), int64_t, 5, 2, -1);
  LAZULI_CHECK_VALUES(on(lz::arange(INT64_MIN, INT64_MAX, INT64_MAX)), int64_t, INT64_MIN, -1,
                      INT64_MAX - 1);
  LAZULI_CHECK_VALUES(on(lz::arange(10)(slice(_, 2, -4))), int64_t, 9, 5);
  LAZULI_CHECK_VALUES(on(lz::arange(0.F, 1.F, 0.25F)), float, 0, 0.25, 0.5, 0.75);
  LAZULI_CHECK_VALUES(on(lz::arange<float>(1 << 25)(slice(-2, -1))), float, 33554430);
  CHECK(lz::arange(0.F, 0.3F, 0.1F).size() == 3);
  CHECK(lz::arange(3, 1).size() == 0);
  LAZULI_CHECK_THROWS(lz::arange(0, 1, 0), lz::value_error, "step cannot be 0");
  LAZULI_CHECK_THROWS(lz::arange(0.0, HUGE_VAL), lz::value_error, "no finite length");
  LAZULI_CHECK_THROWS(lz::arange<std::uint8_t>(257), lz::value_error, "256 does not fit in uint8");
}

LAZULI_TEST("linspace") {
  const auto on = [](const auto& e) { return lz::eval<Space>(e); };
  LAZULI_CHECK_VALUES(on(lz::linspace(0.F, 1.F, 5)), float, 0, 0.25, 0.5, 0.75, 1);
  LAZULI_CHECK_VALUES(on(lz::linspace(0, 1, 4, false)), double, 0, 0.25, 0.5, 0.75);
  LAZULI_CHECK_VALUES(on(lz::linspace(2, 3, 1)), double, 2);
  CHECK(on(lz::linspace(0.0, 1.0, 50))(-1, lz::ellipsis).item() == 1.0);
  CHECK(lz::linspace(0, 1, 0).size() == 0);
  LAZULI_CHECK_THROWS(lz::linspace(0, 1, -1), lz::value_error, "cannot be negative");
}

LAZULI_TEST("generators reach the ends of the floating types") {
  const auto values = [](const auto& e) { return lz::to_vector(lz::eval<Space>(e)); };
  using doubles = test::list<double>;
  constexpr double least = std::numeric_limits<double>::denorm_min();
  constexpr double most = std::numeric_limits<double>::max();
  // NumPy's, whose halves round to even.
  CHECK(values(lz::linspace(0., 5 * least, 10, false)) == doubles{0, 0, least, 2 * least, 2 * least,
                                                                  2 * least, 3 * least, 4 * least,
                                                                  4 * least, 4 * least});
  CHECK(values(lz::linspace(-most, most, 3)) == doubles{-most, 0, most});
  CHECK(values(lz::arange(0.1, 2., HUGE_VAL)) == doubles{0.1});
  CHECK(values(lz::arange(0.1, 2., -HUGE_VAL)).empty());
  CHECK(values(lz::arange(0., 1e-300, 1e300)) == doubles{0});
  CHECK(values(lz::arange(-most, most, most)) == doubles{-most, 0});
  CHECK(values(lz::arange(0., 3 * least, least)) == doubles{0, least, 2 * least});
}

LAZULI_TEST("generators reach the ends of the integer types") {
  const auto values = [](const auto& e) { return lz::to_vector(lz::eval<Space>(e)); };
  using unsigneds = test::list<std::uint64_t>;
  constexpr std::uint64_t middle = std::uint64_t{1} << 63;
  CHECK(values(lz::arange<std::uint64_t>(middle, middle + 3)) ==
        unsigneds{middle, middle + 1, middle + 2});
  CHECK(values(lz::arange<std::uint64_t>(UINT64_MAX, UINT64_MAX - 2, -1)) ==
        unsigneds{UINT64_MAX, UINT64_MAX - 1});
  CHECK(values(lz::arange(INT64_MIN, INT64_MAX, INT64_MAX)) ==
        test::list<std::int64_t>{INT64_MIN, -1, INT64_MAX - 1});
  CHECK(values(lz::arange<std::int8_t>(125, 128)) == test::list<std::int8_t>{125, 126, 127});
  LAZULI_CHECK_THROWS(lz::arange<std::int64_t>(middle, middle + 3), lz::value_error,
                      "does not fit in int64");
}
