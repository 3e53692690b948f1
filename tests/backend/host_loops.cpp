// The host's loops: vector math, chunks, strips and interiors.
#include "support/spaces.hpp"

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace {

// Every size and sign, much of the range in which functions are used, and the special values.
template <class T>
lz::host_array<T> arguments(int seed) {
  using limits = std::numeric_limits<T>;
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  const lz::random::key key{seed};
  constexpr int count = 20000;
  const lz::host_array<bits> patterns = lz::random::integers<bits>(key, 0, ~bits{0}, count);
  const auto wave = lz::random::normal<T>(key, count);
  const lz::host_array<T> special{0,
                                  1,
                                  2,
                                  T(0.5),
                                  limits::infinity(),
                                  limits::quiet_NaN(),
                                  limits::min(),
                                  limits::denorm_min(),
                                  limits::max()};
  const lz::host_array<T> both = concat(0, special, -special);
  const auto pairs = broadcast_to(both, lz::shape{both.size(), both.size()});
  const auto crossed = lz::eval(reshape(permute_dims(pairs, lz::axes(seed % 2, 1 - seed % 2)), -1));
  return concat(0, crossed, lz::view_as<T>(patterns), wave, 30 * wave);
}

// In units of the last place. Zeros, infinities and NaNs must be the very ones.
template <class T>
double error_of(T got, long double exact) {
  const auto rounded = static_cast<T>(exact);
  if (exact == 0 || !std::isfinite(rounded)) {
    const bool same = std::isnan(rounded)
                          ? std::isnan(got)
                          : got == rounded && std::signbit(got) == std::signbit(rounded);
    return same ? 0 : HUGE_VAL;
  }
  const T unit = std::abs(rounded) - std::nextafter(std::abs(rounded), T{-1});
  const T larger_unit =
      std::abs(rounded) == std::numeric_limits<T>::max()
          ? unit
          : std::nextafter(std::abs(rounded), std::numeric_limits<T>::infinity()) -
                std::abs(rounded);
  return std::isnan(got) ? HUGE_VAL : static_cast<double>(std::abs(got - exact) / larger_unit);
}

template <class T>
void check_function(const char* name, const lz::host_array<T>& got, const lz::host_array<T>& a,
                    const lz::host_array<T>& b, long double (*exact)(long double, long double)) {
  double worst = 0;
  lz::index_t at = 0;
  for (lz::index_t i = 0; i < got.size(); ++i) {
    if (const double error = error_of(got.data()[i], exact(a.data()[i], b.data()[i]));
        error > worst) {
      worst = error;
      at = i;
    }
  }
  CAPTURE(name, a(at), b(at), got(at));
  CHECK(worst <= 4);
}

} // namespace

#define LAZULI_CHECK_1(f)                                                                          \
  check_function<TestType>(#f, f(a), a, b, [](long double x, long double) { return std::f(x); })
#define LAZULI_CHECK_2(f)                                                                          \
  check_function<TestType>(#f, f(a, b), a, b,                                                      \
                           [](long double x, long double y) { return std::f(x, y); })

TEMPLATE_TEST_CASE("vector math is within 4 ULP, and right at special values", "[host]", float,
                   double) {
  const auto a = arguments<TestType>(1);
  const auto b = arguments<TestType>(2);
  LAZULI_CHECK_1(sqrt);
  LAZULI_CHECK_1(cbrt);
  LAZULI_CHECK_1(exp);
  LAZULI_CHECK_1(exp2);
  LAZULI_CHECK_1(expm1);
  LAZULI_CHECK_1(log);
  LAZULI_CHECK_1(log2);
  LAZULI_CHECK_1(log10);
  LAZULI_CHECK_1(log1p);
  LAZULI_CHECK_1(sin);
  LAZULI_CHECK_1(cos);
  LAZULI_CHECK_1(tan);
  LAZULI_CHECK_1(asin);
  LAZULI_CHECK_1(acos);
  LAZULI_CHECK_1(atan);
  LAZULI_CHECK_1(sinh);
  LAZULI_CHECK_1(cosh);
  LAZULI_CHECK_1(tanh);
  LAZULI_CHECK_1(asinh);
  LAZULI_CHECK_1(acosh);
  LAZULI_CHECK_1(atanh);
  LAZULI_CHECK_1(erf);
  LAZULI_CHECK_1(erfc);
  LAZULI_CHECK_2(atan2);
  LAZULI_CHECK_2(hypot);
}

TEMPLATE_TEST_CASE("whole powers and their logarithms are exact", "[host]", float, double) {
  const auto n = lz::eval<lz::host>(lz::arange<TestType>(11));
  const lz::host_array<TestType> twos{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024};
  const lz::host_array<TestType> tens{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10};
  CHECK(lz::to_vector(exp2(n)) == lz::to_vector(twos));
  CHECK(lz::to_vector(log2(twos)) == lz::to_vector(n));
  CHECK(lz::to_vector(log10(tens)) == lz::to_vector(n));
  CHECK(lz::to_vector(cbrt(twos * twos * twos)) == lz::to_vector(twos));
  CHECK(lz::to_vector(hypot(3 * n, 4 * n)) == lz::to_vector(5 * n));
}

TEST_CASE("a function's value does not depend on the element's place", "[host]") {
  const lz::host_array<float> x = lz::linspace(-9.F, 9.F, 1000);
  const lz::host_array<float> whole = sin(x);
  for (int first = 1; first < 40; ++first) {
    REQUIRE(array_equal(sin(x(lz::slice(first, -first, first))),
                        whole(lz::slice(first, -first, first))));
  }
}

TEST_CASE("values that a tile keeps reach the rest of the statement", "[host]") {
  const lz::host_array<double> x = lz::linspace(1.0, 2.0, 100);
  const auto shared = x / (x + 1);
  lz::host_array<double> y;
  lz::host_array<double, 0> total;
  lz::tie(y, total) = lz::fuse(x * x + sin(shared), sum(x * shared));
  double expected = 0;
  for (int i = 0; i < 100; ++i) {
    REQUIRE(std::abs(y(i) - x(i) * x(i) - std::sin(x(i) / (x(i) + 1))) < 1e-14);
    expected += x(i) * x(i) / (x(i) + 1);
  }
  CHECK(std::abs(total.item() - expected) < 1e-12);
}

TEST_CASE("an update in place reads each element before it writes it", "[host]") {
  lz::host_array<int> a = lz::arange<int>(1000);
  a = a * a + a;
  for (int i = 0; i < 1000; ++i) {
    REQUIRE(a(i) == i * i + i);
  }
}

TEMPLATE_TEST_CASE("long rows with steps are right in every strip", "[host]", std::int8_t,
                   std::int16_t, int, double) {
  for (const int width : {16, 127, 128, 129, 4097, 9000}) {
    const lz::host_array<TestType, 2> a =
        lz::random::integers<int>(lz::random::key{width}, 0, 30, 3, 3 * width);
    const auto stepped = [&](int first, int step) {
      return a(lz::_, lz::slice(first, lz::_, step))(lz::_, lz::slice(width));
    };
    lz::host_array<TestType, 2> c = stepped(0, 1);
    c += stepped(1, 2) + stepped(-1, -1) + stepped(2, 3) - a(lz::_, lz::slice(1));
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < width; ++j) {
        REQUIRE(c(i, j) == a(i, j) + a(i, 1 + 2 * j) + a(i, -1 - j) + a(i, 2 + 3 * j) - a(i, 0));
      }
    }
  }
}

TEST_CASE("shifts and padding are right inside and around the interior", "[host]") {
  constexpr int rows = 37;
  constexpr int columns = 50;
  const lz::host_array<int, 2> a =
      lz::random::integers<int>(lz::random::key{1}, 1, 1000, rows, columns);
  const auto or_zero = [&](int i, int j) {
    return i < 0 || i >= rows || j < 0 || j >= columns ? 0 : a(i, j);
  };
  lz::host_array<int, 2> c(rows, columns);
  for (const int by : {1, 3, 20, 36}) {
    const auto padded = pad(a, by);
    const auto sum = roll(a, by, 0) + 2 * flip(roll(a, -by, 1), 1) +
                     3 * padded(lz::slice(rows), lz::slice(2 * by, lz::_));
    CHECK((by > 3 || lz::explain(c, sum).steps.at(0).reason.find("interior") != std::string::npos));
    c = sum;
    for (int i = 0; i < rows; ++i) {
      for (int j = 0; j < columns; ++j) {
        REQUIRE(c(i, j) == a((i + rows - by) % rows, j) +
                               2 * a(i, (columns - 1 - j + by) % columns) +
                               3 * or_zero(i - by, j + by));
      }
    }
  }
}
