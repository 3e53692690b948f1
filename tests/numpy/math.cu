#include "support/numpy.hpp"

LAZULI_TEST("float math agrees with NumPy") {
  const test::against_numpy<float, Space> with;
  LAZULI_SAME_1(with, exp, 4);
  LAZULI_SAME_1(with, exp2, 4);
  LAZULI_SAME_1(with, expm1, 4);
  LAZULI_SAME_1(with, log, 4);
  LAZULI_SAME_1(with, log1p, 4);
  LAZULI_SAME_1(with, log2, 4);
  LAZULI_SAME_1(with, log10, 4);
  LAZULI_SAME_1(with, sin, 4);
  LAZULI_SAME_1(with, cos, 4);
  LAZULI_SAME_1(with, tan, 4);
  LAZULI_SAME_1(with, asin, 4);
  LAZULI_SAME_1(with, acos, 4);
  LAZULI_SAME_1(with, atan, 4);
  LAZULI_SAME_1(with, sinh, 4);
  LAZULI_SAME_1(with, cosh, 4);
  LAZULI_SAME_1(with, tanh, 4);
  LAZULI_SAME_1(with, asinh, 4);
  LAZULI_SAME_1(with, acosh, 4);
  LAZULI_SAME_1(with, atanh, 4);
  LAZULI_SAME_1(with, cbrt, 4);
  LAZULI_SAME_1(with, rsqrt, 4);
  LAZULI_SAME_1(with, erf, 4);
  LAZULI_SAME_1(with, erfc, 4);
  LAZULI_SAME_2(with, pow, 4);
  LAZULI_SAME_2(with, atan2, 4);
  LAZULI_SAME_2(with, hypot, 4);
  LAZULI_SAME(with, "fma", fma(with.a, with.b, 3), 1);
}

LAZULI_TEST("double math agrees with NumPy") {
  const test::against_numpy<double, Space> with;
  LAZULI_SAME_1(with, exp, 4);
  LAZULI_SAME_1(with, log, 4);
  LAZULI_SAME_1(with, sin, 4);
  LAZULI_SAME_1(with, rsqrt, 4);
  LAZULI_SAME_2(with, pow, 4);

  // These two pass through zero by cancellation, where the error is small only absolutely.
  LAZULI_SAME_1(with, lgamma, 1024);
  LAZULI_SAME_2(with, logaddexp, 1024);
}
