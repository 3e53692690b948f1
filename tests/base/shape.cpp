#include "support/layouts.hpp"
#include "support/spaces.hpp"

#include <cstdint>
#include <sstream>

using lz::shape;

TEST_CASE("shapes compare, unpack and print as tuples") {
  const auto [rows, columns] = shape{3, 4};
  CHECK(rows == 3);
  CHECK(columns == 4);
  CHECK(shape{3, 4} != shape{4, 3});
  std::ostringstream text;
  text << shape<0>{} << shape{5} << lz::strides{-1, 4};
  CHECK(text.str() == "()(5,)(-1, 4)");
}

TEST_CASE("a shape that cannot exist is refused") {
  using bytes = lz::host_array<std::uint8_t, 7>;
  LAZULI_CHECK_THROWS(bytes(2, 2, 5, 5581, 8681, 49477, 384773), lz::shape_error, "too large");
  LAZULI_CHECK_THROWS(lz::host_array<float>(-3), lz::shape_error, "(-3,) has a negative extent");
  LAZULI_CHECK_THROWS(lz::host_array<float>(SIZE_MAX), lz::shape_error, "too large");
  LAZULI_CHECK_THROWS(lz::zeros(1LL << 40, 1) + lz::zeros(1LL << 40), lz::shape_error, "too large");
}

TEST_CASE("shapes broadcast as in NumPy") {
  CHECK((lz::zeros(8, 1, 6, 1) + lz::zeros(7, 1, 5)).shape() == shape{8, 7, 6, 5});
  CHECK((lz::zeros(0, 1) + lz::zeros(3)).shape() == shape{0, 3});
  LAZULI_CHECK_THROWS(lz::zeros(3, 4) + lz::zeros(5), lz::shape_error,
                      "cannot broadcast shapes (3, 4) and (5,)");
}

TEST_CASE("reshape keeps the C order of any layout, and refuses only what strides cannot express") {
  test::dice roll(1);
  int kept = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const auto extents = test::random_shape<3>(roll, 200);
    const auto source = test::random_layout(roll, extents, 4000, true);
    const auto wanted = test::offsets(source);
    const lz::index_t size = std::ssize(wanted);
    lz::index_t rows = roll.between(1, size);
    while (size % rows != 0) {
      --rows;
    }
    const lz::index_t columns = size / rows;
    const auto step_to = [&](lz::index_t i) {
      return i < size ? static_cast<lz::index_t>(wanted.at(static_cast<std::size_t>(i)) - wanted[0])
                      : 0;
    };
    const lz::detail::layout<2> only{
        {rows, columns}, {step_to(columns), step_to(1)}, source.offset};
    bool possible = true;
    const auto reshaped = lz::detail::reshape_layout(source, only.shape, possible);
    REQUIRE(possible == (test::offsets(only) == wanted));
    if (possible) {
      ++kept;
      REQUIRE(test::offsets(reshaped) == wanted);
    }
  }
  CHECK(kept > 200);
  CHECK(kept < 1800);
}
