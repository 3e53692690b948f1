// Operators, element-wise functions and generators, on the host. core.hpp has them all.
#include "check.hpp"

#include <lazuli/core.hpp>

#include <numbers>
#include <tuple>

namespace {

using reals = lz::host_array<double>;
using integers = lz::host_array<int>;

LAZULI_FN double halved(double x) { return x / 2; }

void operators() {
  const integers i{-7};
  const integers j{2};
  check(has(i + j, {-5}) && has(i - j, {-9}) && has(i * j, {-14}) && has(i / j, {-3}) &&
        has(i % j, {-1}));
  check(has(+i, {-7}) && has(-i, {7}) && has(~i, {6}) && has(i << j, {-28}) && has(i >> j, {-2}));
  check(has(i & j, {0}) && has(i | j, {-5}) && has(i ^ 3, {-6}));
  check(has(i == j, {0}) && has(i != j, {1}) && has(i < j, {1}) && has(i <= j, {1}));
  check(has(i > j, {0}) && has(i >= j, {0}) && has(!(i < j), {0}));
  check(has(i < 0 && j < 0, {0}) && has(i < 0 || j < 0, {1}));

  integers k{5};
  k += j;
  k *= 6;
  k -= 1;
  k /= j;
  k %= 13;
  k <<= 3;
  k |= 3;
  k &= 62;
  k ^= 16;
  k >>= 1;
  check(has(k, {21}));
}

void arithmetic() {
  const integers i{-7};
  const integers j{2};
  check(has(lz::add(i, j), {-5}) && has(lz::subtract(i, j), {-9}) &&
        has(lz::multiply(i, j), {-14}));
  check(has(lz::divide(i, j), {-3.5}) && has(lz::floor_divide(i, j), {-4}));
  check(has(lz::remainder(i, j), {1}) && has(lz::fmod(i, j), {-1}) && has(lz::pow(i, j), {49}));
  check(has(lz::positive(i), {-7}) && has(lz::negative(i), {7}) && has(lz::abs(i), {7}));
  check(has(lz::sign(i), {-1}) && has(lz::square(i), {49}));
  check(has(lz::bitwise_and(i, j), {0}) && has(lz::bitwise_or(i, j), {-5}) &&
        has(lz::bitwise_xor(i, 3), {-6}));
  check(has(lz::bitwise_invert(i), {6}) && has(lz::bitwise_left_shift(i, j), {-28}) &&
        has(lz::bitwise_right_shift(i, j), {-2}));
  check(has(lz::equal(i, j), {0}) && has(lz::not_equal(i, j), {1}) && has(lz::less(i, j), {1}));
  check(has(lz::less_equal(i, j), {1}) && has(lz::greater(i, j), {0}) &&
        has(lz::greater_equal(i, j), {0}));
  check(has(lz::logical_and(i < 0, j < 0), {0}) && has(lz::logical_or(i < 0, j < 0), {1}));
  check(has(lz::logical_xor(i < 0, j > 0), {0}) && has(lz::logical_not(i < 0), {0}));
  check(has(lz::where(i < 0, j, 1), {2}) && has(lz::clip(i, -3, 3), {-3}));
  check(has(lz::maximum(i, j), {2}) && has(lz::minimum(i, j), {-7}));
}

void math() {
  constexpr double at = 0.3;
  const reals x{at};
  check(has(lz::sqrt(x), {std::sqrt(at)}));
  check(has(lz::cbrt(x), {std::cbrt(at)}));
  check(has(lz::exp(x), {std::exp(at)}));
  check(has(lz::exp2(x), {std::exp2(at)}));
  check(has(lz::expm1(x), {std::expm1(at)}));
  check(has(lz::log(x), {std::log(at)}));
  check(has(lz::log1p(x), {std::log1p(at)}));
  check(has(lz::log2(x), {std::log2(at)}));
  check(has(lz::log10(x), {std::log10(at)}));
  check(has(lz::sin(x), {std::sin(at)}));
  check(has(lz::cos(x), {std::cos(at)}));
  check(has(lz::tan(x), {std::tan(at)}));
  check(has(lz::asin(x), {std::asin(at)}));
  check(has(lz::acos(x), {std::acos(at)}));
  check(has(lz::atan(x), {std::atan(at)}));
  check(has(lz::sinh(x), {std::sinh(at)}));
  check(has(lz::cosh(x), {std::cosh(at)}));
  check(has(lz::tanh(x), {std::tanh(at)}));
  check(has(lz::asinh(x), {std::asinh(at)}));
  check(has(lz::atanh(x), {std::atanh(at)}));
  check(has(lz::erf(x), {std::erf(at)}));
  check(has(lz::erfc(x), {std::erfc(at)}));
  check(has(lz::lgamma(x), {std::log(std::tgamma(at))}));
  check(has(lz::acosh(x + 1), {std::acosh(at + 1)}) && has(lz::rsqrt(x), {1 / std::sqrt(at)}));
  check(has(lz::atan2(x, 2), {std::atan2(at, 2)}) && has(lz::hypot(x, 0.4), {0.5}));
  check(has(lz::logaddexp(x, x), {at + std::numbers::ln2}) && has(lz::reciprocal(x), {1 / at}));
  check(has(lz::fma(x, x, 1), {1.09}) && has(lz::ldexp(x, 2), {1.2}));

  const reals y{-2.5};
  check(has(lz::floor(y), {-3}) && has(lz::ceil(y), {-2}) && has(lz::trunc(y), {-2}) &&
        has(lz::round(y), {-2}));
  check(has(lz::fabs(y), {2.5}) && has(lz::signbit(y), {1}) && has(lz::copysign(x, y), {-at}));
  check(has(lz::nextafter(x, 1) > x, {1}) && has(lz::astype<int>(y), {-2}));
  check(has(lz::isnan(sqrt(y)), {1}) && has(lz::isinf(y / 0), {1}) && has(lz::isfinite(y), {1}));

  reals first;
  reals second;
  integers exponent;
  lz::tie(first, exponent) = lz::frexp(y);
  check(has(first, {-0.625}) && has(exponent, {2}));
  lz::tie(first, second) = lz::modf(y);
  check(has(first, {-0.5}) && has(second, {-2}));
  lz::tie(first, second) = lz::sincos(x);
  check(has(first, {std::sin(at)}) && has(second, {std::cos(at)}));

  check(has(lz::map<halved>(y), {-1.25}));
  lz::tie(first, second) =
      lz::map([](double a, double b) { return std::tuple(a + b, a * b); }, y, 2.0);
  check(has(first, {-0.5}) && has(second, {-5}));
}

void promotion() {
  const lz::host_array<float> f;
  const lz::host_array<lz::half> h;
  const lz::host_array<std::int64_t> wide;
  static_assert(std::is_same_v<decltype(f * 2.0)::value_type, float>);
  static_assert(std::is_same_v<decltype(f + wide)::value_type, float>);
  static_assert(std::is_same_v<decltype(sin(wide))::value_type, double>);
  static_assert(std::is_same_v<decltype(h + lz::astype<lz::bfloat16>(h))::value_type, float>);
}

void generators() {
  const integers i{4, 5};
  check(has(lz::zeros(2), {0, 0}) && has(lz::zeros<int>(lz::shape{1, 1}), {0}));
  check(has(lz::ones<float>(1, 2), {1, 1}) && has(lz::ones(lz::shape{1}), {1}));
  check(has(lz::full(lz::shape{2}, 7), {7, 7}) && has(lz::full_like(i, 3), {3, 3}));
  check(has(lz::zeros_like(i), {0, 0}) && has(lz::ones_like(i), {1, 1}));
  check(has(lz::eye(2), {1, 0, 0, 1}) && has(lz::eye<int>(1, 3, 1), {0, 1, 0}));
  check(has(lz::arange<float>(2), {0, 1}) && has(lz::arange(1, 3), {1, 2}) &&
        has(lz::arange(5, 0, -3), {5, 2}));
  check(has(lz::linspace(0, 1, 3), {0, 0.5, 1}) &&
        has(lz::linspace<float>(0, 1, 2, false), {0, 0.5}));
  check(has(lz::indices(lz::shape{2, 2}, 1), {0, 1, 0, 1}));
}

} // namespace

int main() {
  operators();
  arithmetic();
  math();
  promotion();
  generators();
}
