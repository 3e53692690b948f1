#include "support/numpy.hpp"

LAZULI_TEST("complex arithmetic agrees with NumPy") {
  const test::against_numpy<lz::complex<float>, Space> with;
  LAZULI_SAME_1(with, conj, 0);
  LAZULI_SAME_1(with, round, 0);
  LAZULI_SAME_1(with, isfinite, 0);
  LAZULI_SAME_2(with, subtract, 0);
  LAZULI_SAME_2(with, equal, 0);
  LAZULI_SAME_2(with, not_equal, 0);
  LAZULI_SAME_1(with, abs, 4);
  LAZULI_SAME_1(with, sign, 4);
  LAZULI_SAME_1(with, reciprocal, 4);
  LAZULI_SAME_2(with, multiply, 4);
  LAZULI_SAME_2(with, divide, 4);
  // The error of the logarithm is multiplied by the exponent.
  LAZULI_SAME_2(with, pow, 128);
}

LAZULI_TEST("complex math agrees with NumPy") {
  const test::against_numpy<lz::complex<float>, Space> with;
  LAZULI_SAME_1(with, sqrt, 8);
  LAZULI_SAME_1(with, exp, 8);
  LAZULI_SAME_1(with, expm1, 8);
  LAZULI_SAME_1(with, log, 8);
  LAZULI_SAME_1(with, log1p, 8);
  LAZULI_SAME_1(with, log2, 8);
  LAZULI_SAME_1(with, log10, 8);
  LAZULI_SAME_1(with, sin, 8);
  LAZULI_SAME_1(with, cos, 8);
  LAZULI_SAME_1(with, tan, 8);
  LAZULI_SAME_1(with, asin, 8);
  LAZULI_SAME_1(with, acos, 8);
  LAZULI_SAME_1(with, atan, 8);
  LAZULI_SAME_1(with, sinh, 8);
  LAZULI_SAME_1(with, cosh, 8);
  LAZULI_SAME_1(with, tanh, 8);
  LAZULI_SAME_1(with, asinh, 8);
  LAZULI_SAME_1(with, acosh, 8);
  LAZULI_SAME_1(with, atanh, 8);
}

LAZULI_TEST("double complex math agrees with NumPy") {
  const test::against_numpy<lz::complex<double>, Space> with;
  LAZULI_SAME_1(with, sqrt, 8);
  LAZULI_SAME_1(with, log, 8);
  LAZULI_SAME_1(with, asin, 8);
}
