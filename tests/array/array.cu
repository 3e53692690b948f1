#include "support/spaces.hpp"

#include <type_traits>
#include <utility>
#include <vector>

using lz::_, lz::slice, lz::shape;

LAZULI_TEST("parentheses give extents and braces give values") {
  const lz::array<int, 2, Space> blank(3, 4);
  CHECK(blank.shape() == shape{3, 4});
  CHECK(blank.shape(-1) == 4);
  CHECK(blank.size() == 12);
  CHECK(blank.nbytes() == 48);
  CHECK(blank.strides() == lz::strides{4, 1});
  CHECK(blank.device() == (std::same_as<Space, lz::host> ? -1 : 0));
  LAZULI_CHECK_THROWS(blank.shape(2), lz::index_error, "axis 2 is out of range for rank 2");

  using matrix = lz::array<int, 2, Space>;
  using vector = lz::array<int, 1, Space>;
  CHECK(vector(3).size() == 3);
  LAZULI_CHECK_VALUES(vector{3}, int, 3);
  CHECK(matrix{{1}, {2}}.shape() == shape{2, 1});
  CHECK(lz::array<int, 0, Space>{7}.item() == 7);
  LAZULI_CHECK_THROWS((matrix{{1, 2}, {3}}), lz::shape_error, "length 1 does not fit axis 1");
}

LAZULI_TEST("an array is a value") {
  lz::array<int, 1, Space> a{1, 2, 3};
  const lz::array<int, 1, Space> constructed = a;
  lz::array<int, 1, Space> assigned;
  assigned = a;
  a = 0;
  LAZULI_CHECK_VALUES(constructed, int, 1, 2, 3);
  LAZULI_CHECK_VALUES(assigned, int, 1, 2, 3);
  assigned = std::as_const(assigned);
  LAZULI_CHECK_VALUES(assigned, int, 1, 2, 3);
  STATIC_CHECK(std::is_nothrow_move_constructible_v<lz::array<int, 1, Space>>);
}

LAZULI_TEST("views follow storage through moves and swaps") {
  lz::array<int, 1, Space> a{1, 2};
  const lz::view<int, 1, Space> window = a;
  lz::array<int, 1, Space> moved = std::move(a);
  CHECK(moved.data() == window.data());
  CHECK(a.size() == 0); // NOLINT(*-use-after-move, *.Move): the state it is left in is promised

  lz::array<int, 1, Space> other{3, 4};
  const int* others = other.data();
  swap(moved, other);
  CHECK(other.data() == window.data());
  std::swap(moved, other);
  CHECK(moved.data() == window.data());
  CHECK(other.data() == others);
}

LAZULI_TEST("assigning an equal shape keeps views attached, and another shape detaches them") {
  using vector = lz::array<int, 1, Space>;
  vector a{1, 2};
  {
    const auto window = a(_);
    a = vector{3, 4};
    LAZULI_CHECK_VALUES(window, int, 3, 4);
    a = a * 2;
    LAZULI_CHECK_VALUES(window, int, 6, 8);
    a = lz::arange<int>(3);
    LAZULI_CHECK_VALUES(window, int, 6, 8);
    LAZULI_CHECK_VALUES(a, int, 0, 1, 2);
  }
  vector unwatched{7, 8, 9};
  const int* stolen = unwatched.data();
  a = std::move(unwatched);
  CHECK(a.data() == stolen);
}

LAZULI_TEST("an array keeps its order") {
  using matrix = lz::array<int, 2, Space>;
  matrix a(shape{2, 2}, lz::order::f);
  a = matrix{{1, 2, 3}, {4, 5, 6}};
  CHECK(a.strides() == lz::strides{1, 2});
  CHECK(a.is_contiguous(lz::order::f));
  CHECK_FALSE(a.is_contiguous());
  CHECK(matrix(a).strides() == lz::strides{1, 2});
  LAZULI_CHECK_VALUES(a, int, 1, 2, 3, 4, 5, 6);
}

LAZULI_TEST("a lower rank broadcasts, and a refused statement changes nothing") {
  lz::array<int, 2, Space> a(2, 3);
  a = lz::arange<int>(3);
  LAZULI_CHECK_VALUES(a, int, 0, 1, 2, 0, 1, 2);
  LAZULI_CHECK_THROWS(a = lz::arange<int>(4), lz::shape_error,
                      "cannot broadcast shape (4,) to (2, 3)");
  LAZULI_CHECK_THROWS(a(lz::ellipsis) = lz::zeros<int>(3, 3), lz::shape_error, "(3, 3) to (2, 3)");
  LAZULI_CHECK_THROWS(a(slice(0, 1)) += a, lz::shape_error, "(2, 3) to (1, 3)");
  LAZULI_CHECK_THROWS(a = lz::zeros<int>(1 << 25, 1 << 25), lz::out_of_memory,
                      "4503599627370496 bytes");
  LAZULI_CHECK_VALUES(a, int, 0, 1, 2, 0, 1, 2);

  lz::array<int, 2, Space> unset;
  LAZULI_CHECK_THROWS(unset = 1, lz::shape_error, "default-constructed");
  LAZULI_CHECK_THROWS(unset += 1, lz::shape_error, "default-constructed");
}

LAZULI_TEST("rank 0 and empty arrays") {
  lz::array<int, 0, Space> one;
  LAZULI_CHECK_THROWS(one.item(), lz::value_error, "has no element");
  one = 5;
  one += one;
  CHECK(one.item() == 10);
  CHECK((one + one).item() == 20);

  lz::array<int, 2, Space> none(0, 3);
  none = none * 2;
  CHECK(none.shape() == shape{0, 3});
  CHECK(lz::array<int, 2, Space>(none).shape() == shape{0, 3});
  CHECK(lz::to_vector(none(_, 2)).empty());
}

LAZULI_TEST("expressions own their operands, fix scalars, and read elements late") {
  const auto make = [] {
    const lz::array<int, 1, Space> local{1, 2, 3};
    return local(slice(1, _)) * 2;
  };
  const auto escaped = make();
  const auto of_temporary = lz::array<int, 1, Space>{4, 5, 6}(slice(1, _))(slice(1, _));
  const lz::array<int, 1, Space> reuses_memory{9, 9, 9};
  LAZULI_CHECK_VALUES(escaped, int, 4, 6);
  LAZULI_CHECK_VALUES(of_temporary, int, 6);

  lz::array<int, 1, Space> a{1, 2};
  int factor = 10;
  auto scaled = a * factor;
  factor = 0;
  a = 3;
  LAZULI_CHECK_VALUES(scaled + factor, int, 30, 30);
  LAZULI_CHECK_VALUES(scaled, int, 30, 30);
}

LAZULI_TEST("refusing likely mistakes leaves the traits and braces as they should be") {
  using scalar = lz::array<float, 0, Space>;
  using vector = lz::array<float, 1, Space>;
  STATIC_CHECK(!std::is_convertible_v<scalar, float> && !std::is_constructible_v<bool, vector>);
  STATIC_CHECK(!std::is_assignable_v<vector&, std::vector<float>>);
  const vector v{1, 2};
  CHECK(scalar{v(lz::slice(1, 2))(0) * 2}.item() == 4);
  CHECK(scalar{3}.item() == 3);
}
