#include "support/spaces.hpp"

#include <cstdint>
#include <vector>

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
  const lz::view<int, 2, Space> same = reshape(a, 6, 2);
  CHECK(same.strides() == lz::strides{2, 1});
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

LAZULI_TEST("a reshape that strides cannot express is still lazy") {
  lz::array<int, 2, Space> a{{0, 1, 2}, {3, 4, 5}};
  const auto flat = reshape(transpose(a), -1);
  LAZULI_CHECK_THROWS((lz::view<int, 1, Space>(flat)), lz::value_error, "without a copy");
  LAZULI_CHECK_THROWS(flat.data(), lz::value_error, "without a copy");
  CHECK(!flat.is_contiguous());
  a += 1;
  LAZULI_CHECK_VALUES(flat, int, 1, 4, 2, 5, 3, 6);
  CHECK(lz::item(flat(-3)) == 5);
  LAZULI_CHECK_VALUES(reshape(transpose(reshape(flat, 2, 3)), 6)(slice(1, _)), int, 5, 4, 3, 2, 6);

  lz::array<int, 1, Space> out;
  const auto e = reshape(a + a(0), -1) * flat;
  CHECK(explain(out, e).kernels == 1);
  CHECK(explain(out, e).temporaries == 0);
  LAZULI_CHECK_VALUES(e, int, 2, 16, 12, 25, 21, 54);
  out = flat;
  LAZULI_CHECK_VALUES(out, int, 1, 4, 2, 5, 3, 6);
  CHECK(argmax(flat(slice(4))).item() == 3);
  LAZULI_CHECK_VALUES(extract(flat > 3, flat), int, 4, 5, 6);
  reshape(a, -1) = flat;
  LAZULI_CHECK_VALUES(a, int, 1, 4, 2, 5, 3, 6);
}

LAZULI_TEST("and can be assigned to") {
  lz::array<int, 2, Space> a(2, 3);
  const auto flat = reshape(transpose(a), -1);
  flat = lz::copy(std::vector{0, 1, 2, 3, 4, 5});
  flat(slice(1, 4)) += flat(slice(3));
  flat(5) = 9;
  LAZULI_CHECK_VALUES(a, int, 0, 3, 4, 1, 5, 9);

  using c64 = lz::complex<float>;
  lz::array<c64, 2, Space> z = lz::zeros<c64>(2, 2);
  imag(reshape(transpose(z), 4)) = lz::arange(4);
  LAZULI_CHECK_VALUES(z, c64, {0, 0}, {0, 2}, {0, 1}, {0, 3});
}

LAZULI_TEST("a reshape that strides can express keeps a statement to one kernel") {
  const lz::array<float, 3, Space> a = lz::ones<float>(4, 6, 8);
  lz::array<float, 3, Space> out;
  const auto groups = reshape(a, 4, 2, 24);
  CHECK(explain(out, reshape(groups / sum(groups, -1, lz::keepdims), 4, 2, 24)).kernels ==
        (test::fuses_rows<Space>() ? 1 : 2));
}

LAZULI_TEST("view_as reinterprets bytes in place") {
  lz::array<std::uint16_t, 2, Space> a{{1, 2, 3, 4}, {5, 6, 7, 8}};
  LAZULI_CHECK_VALUES(lz::view_as<int>(flip(a, 0)(_, slice(2, _))), int, 0x80007, 0x40003);
  lz::view_as<std::uint8_t>(a(1))(1) = 1;
  lz::view_as<std::int16_t>(transpose(a))(0, 0) = -1;
  LAZULI_CHECK_VALUES(a(_, 0), std::uint16_t, 65535, 261);
  CHECK(lz::view_as<double>(a(slice(0))).shape() == shape{0, 1});
  LAZULI_CHECK_THROWS(lz::view_as<int>(transpose(a)), lz::value_error, "rows must be contiguous");
  LAZULI_CHECK_THROWS(lz::view_as<int>(a(_, slice(3))), lz::value_error, "does not divide");
  LAZULI_CHECK_THROWS(lz::view_as<int>(a(_, slice(1, 3))), lz::value_error, "not aligned to 4");
}
