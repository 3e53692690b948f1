#include "support/spaces.hpp"

#include <cstdint>

using lz::_, lz::slice, lz::pad_mode, lz::index_t;

LAZULI_TEST("a roll of its own destination reads it first") {
  lz::array<int, 1, Space> a{0, 1, 2, 3};
  a = roll(a, 2);
  LAZULI_CHECK_VALUES(a, int, 2, 3, 0, 1);
  LAZULI_CHECK_VALUES(roll(a, INT64_MIN + 1), int, 1, 2, 3, 0);
  CHECK(lz::eval(roll(a(slice(0)), 3)).size() == 0);
  LAZULI_CHECK_THROWS(roll(a, 1, 1), lz::index_error, "roll: axis 1");
}

LAZULI_TEST("shifts nest, fuse, and can be indexed") {
  const lz::array<int, 2, Space> a{{1, 2, 3}, {4, 5, 6}};
  const auto e = roll(roll(a * 2, 1, 0), -1, 1) + a;
  lz::array<int, 2, Space> out;
  CHECK(explain(out, e).kernels == 1);
  CHECK(explain(out, e).temporaries == 0);
  LAZULI_CHECK_VALUES(e, int, 11, 14, 11, 8, 11, 8);
  LAZULI_CHECK_VALUES(transpose(e)(slice(1, _)), int, 14, 11, 11, 8);
  LAZULI_CHECK_VALUES(reshape(roll(a, 1, 1), -1), int, 3, 1, 2, 6, 4, 5);
  LAZULI_CHECK_VALUES(roll(a - min(a, 0), 1, 0), int, 3, 3, 3, 0, 0, 0);
  LAZULI_CHECK_VALUES(cumsum(roll(a(0), 1)), index_t, 3, 4, 6);
}

LAZULI_TEST("neighbours in memory are no hazard to a shift") {
  lz::array<int, 2, Space> a = lz::zeros<int>(2, 8);
  CHECK(explain(a(0), roll(a(1), 3)).temporaries == 0);
  CHECK(explain(a(1), pad(a(0, slice(2)), {{0, 6}})).temporaries == 0);
  CHECK(explain(a(1), roll(a(1), 3)).temporaries == 1);
}

LAZULI_TEST("padding of few elements, or of none") {
  const lz::array<int, 1, Space> a{7};
  LAZULI_CHECK_VALUES(pad(a, {{2, 1}}, pad_mode::reflect), int, 7, 7, 7, 7);
  LAZULI_CHECK_VALUES(pad(a(slice(0)), {{1, 1}}, 4), int, 4, 4);
  LAZULI_CHECK_THROWS(pad(a(slice(0)), {{1, 1}}, pad_mode::edge), lz::value_error, "is empty");
  LAZULI_CHECK_THROWS(pad(a, {{1, -1}}), lz::value_error, "cannot be negative");
  LAZULI_CHECK_THROWS(pad(a, {{INT64_MAX, INT64_MAX}}), lz::shape_error, "too large");
  LAZULI_CHECK_THROWS(pad(a, {{1, 1}}, INT64_MAX), lz::value_error, "does not fit in int32");
}

LAZULI_TEST("joined operands promote, and may be empty") {
  const lz::array<int, 1, Space> a{1, 2};
  const lz::array<float, 1, Space> none;
  LAZULI_CHECK_VALUES(concat(0, none, a, lz::linspace(0.F, 1.F, 3), none), float, 1, 2, 0, 0.5, 1);
  LAZULI_CHECK_VALUES(stack(0, (a + 1)(1), sum(a)), index_t, 3, 3);
  LAZULI_CHECK_THROWS(concat(0, lz::ones(2, 3), lz::ones(2, 4)), lz::shape_error,
                      "cannot join shapes (2, 3) and (2, 4) along axis 0");
  LAZULI_CHECK_THROWS(stack(0, a, none), lz::shape_error, "(2,) and (0,) differ");
  LAZULI_CHECK_THROWS(stack(2, a, a), lz::index_error, "stack: axis 2");
}

LAZULI_TEST("a piece that a tile passes by shares nothing with the rest") {
  const lz::array<float, 1, Space> a = lz::zeros<float>(512);
  const lz::array<float, 1, Space> b = lz::ones<float>(512);
  const auto halves = concat(0, exp2(b(slice(256))), exp2(b(slice(256))) + 1);
  CHECK(array_equal(exp2(a) + halves + exp2(a), where(lz::arange(512) < 256, 4, 5)));
}

LAZULI_TEST("differences") {
  const lz::array<int, 1, Space> a{1, 4, 9, 16};
  LAZULI_CHECK_VALUES(lz::diff<2>(a), int, 2, 2);
  LAZULI_CHECK_VALUES(diff(a > 4), bool, false, true, false);
  CHECK(lz::diff<2>(a(slice(1))).size() == 0);
}
