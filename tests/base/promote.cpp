#include "support/spaces.hpp"

#include <complex>
#include <cstdint>
#include <utility>

namespace {

using std::int16_t, std::int32_t, std::int64_t, std::int8_t, std::uint32_t, std::uint64_t,
    std::uint8_t;
using c64 = lz::complex<float>;
using c128 = lz::complex<double>;

template <class T>
lz::host_array<T> of() {
  return lz::ones<T>(1);
}

template <class A, class B, class Result>
constexpr bool arrays_give = test::holds<decltype(of<A>() + of<B>()), Result> &&
                             test::holds<decltype(of<B>() + of<A>()), Result>;

template <class A, class Scalar, class Result>
constexpr bool scalar_gives = test::holds<decltype(of<A>() * Scalar{}), Result> &&
                              test::holds<decltype(Scalar{} * of<A>()), Result>;

} // namespace

TEST_CASE("arrays promote as in the Array API standard") {
  STATIC_CHECK(arrays_give<bool, bool, bool>);
  STATIC_CHECK(arrays_give<bool, uint8_t, uint8_t>);
  STATIC_CHECK(arrays_give<int8_t, int8_t, int8_t>);
  STATIC_CHECK(arrays_give<int8_t, int64_t, int64_t>);
  STATIC_CHECK(arrays_give<int8_t, uint8_t, int16_t>);
  STATIC_CHECK(arrays_give<int32_t, uint8_t, int32_t>);
  STATIC_CHECK(arrays_give<int16_t, uint32_t, int64_t>);
  STATIC_CHECK(arrays_give<uint8_t, uint64_t, uint64_t>);
  STATIC_CHECK(arrays_give<int64_t, float, float>);
  STATIC_CHECK(arrays_give<int32_t, lz::half, lz::half>);
  STATIC_CHECK(arrays_give<lz::half, lz::bfloat16, float>);
  STATIC_CHECK(arrays_give<lz::bfloat16, double, double>);
  STATIC_CHECK(arrays_give<lz::half, c64, c64>);
  STATIC_CHECK(arrays_give<double, c64, c128>);
  STATIC_CHECK(arrays_give<int64_t, c64, c64>);
}

TEST_CASE("scalars are weak") {
  STATIC_CHECK(scalar_gives<float, double, float>);
  STATIC_CHECK(scalar_gives<lz::half, double, lz::half>);
  STATIC_CHECK(scalar_gives<uint8_t, int64_t, uint8_t>);
  STATIC_CHECK(scalar_gives<uint64_t, int, uint64_t>);
  STATIC_CHECK(scalar_gives<bool, int, int>);
  STATIC_CHECK(scalar_gives<int64_t, float, float>);
  STATIC_CHECK(scalar_gives<int8_t, double, double>);
  STATIC_CHECK(scalar_gives<int8_t, long double, double>);
  STATIC_CHECK(scalar_gives<float, c128, c64>);
  STATIC_CHECK(scalar_gives<double, std::complex<float>, c128>);
  STATIC_CHECK(scalar_gives<c64, double, c64>);
  STATIC_CHECK(test::holds<decltype(where(of<bool>(), 1, 2.5F)), float>);
}

TEST_CASE("a function's result has the type that NumPy users expect") {
  STATIC_CHECK(test::holds<decltype(sin(of<int8_t>())), double>);
  STATIC_CHECK(test::holds<decltype(sin(of<lz::half>())), lz::half>);
  STATIC_CHECK(test::holds<decltype(of<int>() / of<int>()), int>);
  STATIC_CHECK(test::holds<decltype(divide(of<int>(), 2)), double>);
  STATIC_CHECK(test::holds<decltype(floor(of<int16_t>())), int16_t>);
  STATIC_CHECK(test::holds<decltype(abs(of<c64>())), float>);
  STATIC_CHECK(test::holds<decltype(of<lz::half>() < 1), bool>);
  STATIC_CHECK(test::holds<decltype(ldexp(of<float>(), of<int64_t>())), float>);
}

TEST_CASE("an integer scalar that does not fit is refused") {
  LAZULI_CHECK_THROWS(of<int8_t>() + 300, lz::value_error, "the scalar 300 does not fit in int8");
  LAZULI_CHECK_THROWS(of<uint32_t>() * -1, lz::value_error, "-1 does not fit in uint32");
  LAZULI_CHECK_THROWS(of<int64_t>() + UINT64_MAX, lz::value_error, "18446744073709551615");
  LAZULI_CHECK_THROWS(of<uint8_t>() = 256, lz::value_error, "256 does not fit in uint8");
  LAZULI_CHECK_VALUES(of<int8_t>() + -128, int8_t, -127);
}
