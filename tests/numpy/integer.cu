#include "support/numpy.hpp"

#include <cstdint>

namespace {

// Where C++ would overflow, trap or promote.
template <class T, class Space>
void check_edges(const test::against_numpy<T, Space>& with) {
  LAZULI_SAME_1(with, negative, 0);
  LAZULI_SAME_1(with, abs, 0);
  LAZULI_SAME_2(with, multiply, 0);
  LAZULI_SAME_2(with, floor_divide, 0);
  LAZULI_SAME_2(with, remainder, 0);
  LAZULI_SAME_2(with, bitwise_left_shift, 0);
  LAZULI_SAME_2(with, bitwise_right_shift, 0);
  LAZULI_SAME(with, "pow", pow(with.a, with.b & 7), 0);
}

} // namespace

LAZULI_TEST("int8 functions agree with NumPy") {
  const test::against_numpy<std::int8_t, Space> with;
  check_edges(with);
  LAZULI_SAME_1(with, positive, 0);
  LAZULI_SAME_1(with, square, 0);
  LAZULI_SAME_1(with, sign, 0);
  LAZULI_SAME_1(with, round, 0);
  LAZULI_SAME_1(with, bitwise_invert, 0);
  LAZULI_SAME_2(with, add, 0);
  LAZULI_SAME_2(with, subtract, 0);
  LAZULI_SAME_2(with, divide, 0);
  LAZULI_SAME_2(with, fmod, 0);
  LAZULI_SAME_2(with, maximum, 0);
  LAZULI_SAME_2(with, less, 0);
  LAZULI_SAME_2(with, equal, 0);
  LAZULI_SAME_2(with, bitwise_and, 0);
  LAZULI_SAME_2(with, bitwise_or, 0);
  LAZULI_SAME_2(with, bitwise_xor, 0);
}

LAZULI_TEST("uint16 functions agree with NumPy") {
  check_edges(test::against_numpy<std::uint16_t, Space>{});
}

LAZULI_TEST("int64 functions agree with NumPy") {
  check_edges(test::against_numpy<std::int64_t, Space>{});
}
