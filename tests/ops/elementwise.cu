// The rules that are Lazuli's own. What follows NumPy is checked against it, in tests/numpy.
#include "support/spaces.hpp"

#include <climits>
#include <cmath>
#include <cstdint>
#include <limits>

using std::int8_t, std::uint8_t, std::int64_t, std::uint64_t;

LAZULI_TEST("integer division truncates, and nothing traps") {
  const lz::array<int, 1, Space> a{7, -7, 7, INT_MIN};
  const lz::array<int, 1, Space> b{-2, 2, 0, -1};
  LAZULI_CHECK_VALUES(a / b, int, -3, -3, 0, INT_MIN);
  LAZULI_CHECK_VALUES(a % b, int, 1, -1, 0, 0);
  LAZULI_CHECK_VALUES(pow(b, -1 + 0 * a), int, 0, 0, 0, -1);
  LAZULI_CHECK_THROWS(pow(a, -1), lz::value_error, "negative power -1");
}

LAZULI_TEST("compound assignments") {
  lz::array<int, 1, Space> a{5, 12};
  (((a += 3) -= 1) *= 6) /= 4;
  LAZULI_CHECK_VALUES(a, int, 10, 21);
  (((((a %= 8) <<= 3) >>= 1) |= 3) &= 29) ^= 1;
  LAZULI_CHECK_VALUES(a, int, 8, 20);
}

LAZULI_TEST("comparisons with scalars are exact for integers and rounded for floats") {
  const lz::array<uint8_t, 1, Space> bytes{0, 44, 255};
  LAZULI_CHECK_VALUES(bytes < 300 && bytes > -1 && bytes != 300, bool, true, true, true);
  const lz::array<int64_t, 1, Space> wide{-1, INT64_MAX};
  LAZULI_CHECK_VALUES(wide < UINT64_MAX, bool, true, true);
  LAZULI_CHECK_VALUES((lz::array<float, 1, Space>{0.1F, 0.2F} == 0.1), bool, true, false);
  LAZULI_CHECK_VALUES((lz::array<lz::half, 1, Space>{0.1F, 0.2F} == 0.1), bool, true, false);
}

LAZULI_TEST("16-bit floats compute in float and round once") {
  const lz::array<lz::half, 1, Space> h{40000.F, 2048.F};
  const auto floats = [](const auto& e) { return lz::astype<float>(eval(e)); };
  LAZULI_CHECK_VALUES(floats((h + h + h) / 3), float, 40000, 2048);
  LAZULI_CHECK_VALUES(floats(h + 1 - h), float, 1, 1);
  LAZULI_CHECK_VALUES(floats(lz::astype<lz::half>(h + 1) - h), float, 0, 0);

  const lz::array<lz::bfloat16, 1, Space> b{256.F};
  LAZULI_CHECK_VALUES(floats(b + 1 + 1), float, 258);
  LAZULI_CHECK_VALUES(floats(nextafter(b, 0)), float, 255);

  // Just above a tie, by less than a float can hold.
  const lz::array<double, 1, Space> close{2049 + 1e-9};
  LAZULI_CHECK_VALUES(floats(lz::astype<lz::half>(close)), float, 2050);
}

LAZULI_TEST("astype saturates and maps NaN to 0") {
  const lz::array<float, 1, Space> x{NAN, -INFINITY, -1.9F, 127.9F, 3e9F, 1e30F};
  LAZULI_CHECK_VALUES(lz::astype<int8_t>(x), int8_t, 0, -128, -1, 127, 127, 127);
  LAZULI_CHECK_VALUES(lz::astype<int>(x), int, 0, INT_MIN, -1, 127, INT_MAX, INT_MAX);
  LAZULI_CHECK_VALUES(lz::astype<uint64_t>(x), uint64_t, 0, 0, 0, 127, 3000000000, UINT64_MAX);
  const lz::array<lz::complex<float>, 1, Space> z{{2.5F, 1}, {0, 1}, {0, 0}};
  LAZULI_CHECK_VALUES(lz::astype<int>(z), int, 2, 0, 0);
  LAZULI_CHECK_VALUES(lz::astype<bool>(z), bool, true, true, false);
}

LAZULI_TEST("floating floor division and % follow NumPy") {
  const lz::array<float, 1, Space> x{-4.4F};
  LAZULI_CHECK_VALUES(floor_divide(x, 0.1), float, -45);
  LAZULI_CHECK_VALUES(trunc(x) % 3, float, 2);
}

LAZULI_TEST("functions work unqualified beside the standard library's") {
  using namespace std;
  const lz::array<double, 1, Space> x{-4};
  LAZULI_CHECK_VALUES(sqrt(abs(x)) + pow(x, 2) + real(conj(x)) + fma(x, x, 1), double, 31);
  CHECK(sqrt(4.0) == 2);
}
