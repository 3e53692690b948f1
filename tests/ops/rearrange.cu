#include "support/spaces.hpp"

using lz::_, lz::slice, lz::shape, lz::axes;

LAZULI_TEST("permutations and flips") {
  const lz::array<int, 3, Space> a = reshape(lz::arange<int>(12), 2, 3, 2);
  CHECK(transpose(a).strides() == lz::strides{1, 2, 6});
  LAZULI_CHECK_VALUES(permute_dims(a, axes(-1, 0, 1))(1), int, 1, 3, 5, 7, 9, 11);
  LAZULI_CHECK_VALUES(flip(a, 1)(0), int, 4, 5, 2, 3, 0, 1);
  LAZULI_CHECK_VALUES(flip(a, axes(0, -1))(0), int, 7, 6, 9, 8, 11, 10);
  LAZULI_CHECK_VALUES(transpose(a(0) + a(1, 0)), int, 6, 8, 10, 8, 10, 12);
  LAZULI_CHECK_THROWS(permute_dims(a, axes(0, 1, -2)), lz::value_error, "axis -2 is repeated");
  LAZULI_CHECK_THROWS(flip(a, 3), lz::index_error, "flip: axis 3 is out of range for rank 3");
}

LAZULI_TEST("axes of extent 1 come and go") {
  const lz::array<int, 2, Space> a(2, 3);
  CHECK(expand_dims(a, -1).shape() == shape{2, 3, 1});
  CHECK(squeeze(expand_dims(a + 1, 1), 1).shape() == shape{2, 3});
  CHECK(squeeze(a(slice(1), slice(1)), axes(0, 1)).shape() == shape<0>{});
  LAZULI_CHECK_THROWS(squeeze(a, 1), lz::shape_error, "axis 1 of shape (2, 3)");
}

LAZULI_TEST("reshape never copies") {
  lz::array<int, 2, Space> a = reshape(lz::arange<int>(12), 3, -1);
  CHECK(a.shape() == shape{3, 4});
  CHECK(reshape(a, -1).data() == a.data());
  LAZULI_CHECK_VALUES(reshape(a(_, slice(_, _, 2)), 2, 3)(1), int, 6, 8, 10);
  CHECK(reshape(a(slice(0, 0)), -1, 2).shape() == shape{0, 2});
  LAZULI_CHECK_THROWS(reshape(a, 5, -1), lz::shape_error, "cannot reshape (3, 4) to (5, -1)");
  LAZULI_CHECK_THROWS(reshape(a, -1, -1), lz::shape_error, "only one extent");
  LAZULI_CHECK_THROWS(reshape(transpose(a), 12), lz::value_error, "without a copy");
}

LAZULI_TEST("rearranged views can be assigned to") {
  lz::array<int, 2, Space> a(2, 3);
  transpose(a) = reshape(lz::arange<int>(6), 3, 2);
  LAZULI_CHECK_VALUES(a, int, 0, 2, 4, 1, 3, 5);
  flip(reshape(a, 6)) = lz::arange<int>(6);
  LAZULI_CHECK_VALUES(a, int, 5, 4, 3, 2, 1, 0);
  LAZULI_CHECK_VALUES(broadcast_to(a(_, slice(1)), shape{2, 2}), int, 5, 5, 2, 2);
  LAZULI_CHECK_THROWS(broadcast_to(a, shape{2, 4}), lz::shape_error, "(2, 3) to (2, 4)");

  using c128 = lz::complex<double>;
  lz::array<c128, 1, Space> z{{1, 2}, {3, 4}};
  imag(flip(z)) = real(z);
  LAZULI_CHECK_VALUES(z, c128, {1, 3}, {3, 1});
}
