// What the functions that are composed from others refuse, and which of them write or fuse.
#include "support/spaces.hpp"

#include <cmath>

using lz::_, lz::index_t, lz::shape, lz::slice;

namespace {

// A program of the first release may have functions of these names.
int softmax(const auto& /*x*/, int axis) { return axis; }
int cross(const auto& /*a*/, const auto& /*b*/) { return 7; }
int trace(const auto& /*a*/) { return 8; }

} // namespace

LAZULI_TEST("composed functions name what is wrong with their arguments") {
  const lz::array<int, 2, Space> a{{1, 2, 3}, {4, 5, -6}};
  const auto row = a(0);
  LAZULI_CHECK_THROWS(sliding_window_view(a, 3, 0), lz::value_error,
                      "window of 3 does not fit axis 0");
  LAZULI_CHECK_THROWS(sliding_window_view(a, 1, 0, 0), lz::value_error, "step must be positive");
  LAZULI_CHECK_THROWS(diagonal(a, 0, 1, -1), lz::value_error, "diagonal: axis -1 is repeated");
  LAZULI_CHECK_THROWS(moveaxis(a, 0, 2), lz::index_error, "moveaxis");
  LAZULI_CHECK_THROWS(tile(a, -1), lz::value_error, "count -1 cannot be negative");
  LAZULI_CHECK_THROWS(repeat(a, INT64_MAX, 0), lz::shape_error, "");
  LAZULI_CHECK_THROWS(repeat(a, a(1), 1), lz::value_error, "a count is negative");
  LAZULI_CHECK_THROWS(repeat(a, row, 0), lz::shape_error, "(3,) to (2,)");
  LAZULI_CHECK_THROWS(interp(a, row, row(slice(2))), lz::shape_error, "(3,) and (2,)");
  LAZULI_CHECK_THROWS(interp(a, row(slice(0)), row(slice(0))), lz::shape_error, "no points");
  LAZULI_CHECK_THROWS(quantile(a, 1.5), lz::value_error, "from 0 to 1");
  LAZULI_CHECK_THROWS(quantile(a, NAN), lz::value_error, "from 0 to 1");
  LAZULI_CHECK_THROWS(bincount(a(1)), lz::value_error, "element -6 is negative");
  LAZULI_CHECK_THROWS(bincount(row, row(slice(2))), lz::shape_error, "weights have shape (2,)");
  LAZULI_CHECK_THROWS(histogram(log(a), 4), lz::value_error, "not finite");
  LAZULI_CHECK_THROWS(vecdot(a, row(slice(1))), lz::shape_error, "differ along axis -1");
  LAZULI_CHECK_THROWS(vecdot(a, row, 0), lz::value_error, "count the axis from the end");
  LAZULI_CHECK_THROWS(lz::cross(a, a, 0), lz::shape_error, "must have 3 elements");
  LAZULI_CHECK_THROWS(gradient(a(slice(1)), 1, 0), lz::value_error, "needs two elements");
  LAZULI_CHECK_THROWS(trapezoid(a, row, 0), lz::shape_error, "do not fit axis 0");
  LAZULI_CHECK_THROWS(convolve(row, row(slice(0))), lz::value_error, "is empty");
  LAZULI_CHECK_THROWS(correlate(a, transpose(a), lz::convolve_mode::valid), lz::shape_error,
                      "lies within");
  LAZULI_CHECK_THROWS(lz::to_vector(a(max(a))), lz::index_error, "index 5");
  auto b = a;
  LAZULI_CHECK_THROWS((scatter(b, 0, row(slice(1)), row(slice(2, _))), lz::to_vector(b)),
                      lz::index_error, "index 3");
  LAZULI_CHECK_THROWS(copyto(b, 0, transpose(a) > 0), lz::shape_error, "(3, 2)");
}

LAZULI_TEST("diagonals, moved axes and unstacked slices are views") {
  lz::array<int, 2, Space> a = lz::zeros<int>(2, 3);
  diagonal(a, 1) = 1;
  moveaxis(a, 0, 1)(0) += 2;
  unstack(a)[1] += 10;
  matrix_transpose(a)(2, slice(1)) = 7;
  LAZULI_CHECK_VALUES(a, int, 2, 1, 7, 12, 10, 11);
  CHECK(sliding_window_view(a, 2).data() == a.data());
  CHECK(broadcast_shapes(shape{2, 1}, shape{3}) == shape{2, 3});
  static_assert(std::same_as<lz::result_type<std::uint8_t, std::int8_t>, std::int16_t>);
}

LAZULI_TEST("a function of the user's is chosen over a newer one of its name") {
  lz::array<float, 2, Space> a = lz::ones<float>(3, 3);
  CHECK((softmax(a, 1) == 1 && cross(a, a) == 7 && trace(a) == 8));
}
