#include "support/numpy.hpp"

LAZULI_TEST("exact float functions agree with NumPy to the bit") {
  const test::against_numpy<float, Space> with;
  LAZULI_SAME_1(with, negative, 0);
  LAZULI_SAME_1(with, square, 0);
  LAZULI_SAME_1(with, abs, 0);
  LAZULI_SAME_1(with, fabs, 0);
  LAZULI_SAME_1(with, sign, 0);
  LAZULI_SAME_1(with, round, 0);
  LAZULI_SAME_1(with, floor, 0);
  LAZULI_SAME_1(with, ceil, 0);
  LAZULI_SAME_1(with, trunc, 0);
  LAZULI_SAME_1(with, sqrt, 0);
  LAZULI_SAME_1(with, reciprocal, 0);
  LAZULI_SAME_1(with, signbit, 0);
  LAZULI_SAME_1(with, isnan, 0);
  LAZULI_SAME_1(with, isinf, 0);
  LAZULI_SAME_1(with, isfinite, 0);
  LAZULI_SAME_1(with, logical_not, 0);
  LAZULI_SAME_2(with, add, 0);
  LAZULI_SAME_2(with, subtract, 0);
  LAZULI_SAME_2(with, multiply, 0);
  LAZULI_SAME_2(with, divide, 0);
  LAZULI_SAME_2(with, floor_divide, 0);
  LAZULI_SAME_2(with, remainder, 0);
  LAZULI_SAME_2(with, fmod, 0);
  LAZULI_SAME_2(with, copysign, 0);
  LAZULI_SAME_2(with, nextafter, 0);
  LAZULI_SAME_2(with, equal, 0);
  LAZULI_SAME_2(with, not_equal, 0);
  LAZULI_SAME_2(with, less, 0);
  LAZULI_SAME_2(with, less_equal, 0);
  LAZULI_SAME_2(with, greater, 0);
  LAZULI_SAME_2(with, greater_equal, 0);
  LAZULI_SAME_2(with, logical_and, 0);
  LAZULI_SAME_2(with, logical_or, 0);
  LAZULI_SAME_2(with, logical_xor, 0);
  LAZULI_SAME(with, "where", where(with.a, with.b, 2), 0);
  LAZULI_SAME(with, "ldexp", ldexp(with.a, lz::arange(with.a.size()) - 200), 0);
}

// NumPy leaves open which of two zeros is the greater.
LAZULI_TEST("float extrema agree with NumPy") {
  const test::against_numpy<float, Space> with;
  LAZULI_SAME_2(with, maximum, 1);
  LAZULI_SAME_2(with, minimum, 1);
  LAZULI_SAME(with, "clip", clip(with.a, with.b, 2), 1);
}

LAZULI_TEST("half functions agree with NumPy") {
  const test::against_numpy<lz::half, Space> with;
  LAZULI_SAME_2(with, multiply, 0);
  LAZULI_SAME_2(with, nextafter, 0);
  LAZULI_SAME_2(with, less, 0);
  LAZULI_SAME_1(with, exp, 1);
}
