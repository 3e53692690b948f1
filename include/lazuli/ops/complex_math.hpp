// Complex functions for which libcu++ is missing, slow, or loses digits near 0 and on the axes.
// The inverse functions use the forms in W. Kahan, "Branch cuts for complex elementary functions".
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/types.hpp>

#include <cuda/std/limits>

#include <cmath>

namespace lazuli::detail::complex_math {

template <class T>
LAZULI_INLINE bool is_finite(complex<T> z) {
  return std::isfinite(z.real()) && std::isfinite(z.imag());
}

// Whether squares and products of the parts stay finite.
template <class T>
LAZULI_INLINE bool is_moderate(complex<T> z) {
  const T limit = sizeof(T) == 4 ? T(1e18) : T(1e150);
  return std::fabs(z.real()) < limit && std::fabs(z.imag()) < limit;
}

// As NumPy does it, without the recovery of infinities that C asks for.
template <class T>
LAZULI_INLINE complex<T> multiply(complex<T> a, complex<T> b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

// Smith's method, which does not overflow before the quotient does.
template <class T>
LAZULI_INLINE complex<T> divide(complex<T> a, complex<T> b) {
  if (b.real() == 0 && b.imag() == 0) {
    return {a.real() / std::fabs(b.real()), a.imag() / std::fabs(b.real())};
  }
  if (std::fabs(b.real()) >= std::fabs(b.imag())) {
    const T ratio = b.imag() / b.real();
    const T scale = b.real() + b.imag() * ratio;
    return {(a.real() + a.imag() * ratio) / scale, (a.imag() - a.real() * ratio) / scale};
  }
  const T ratio = b.real() / b.imag();
  const T scale = b.imag() + b.real() * ratio;
  return {(a.real() * ratio + a.imag()) / scale, (a.imag() * ratio - a.real()) / scale};
}

template <class T>
LAZULI_FN complex<T> sqrt(complex<T> z) {
  if (!is_finite(z) || (z.real() == 0 && z.imag() == 0)) {
    return is_finite(z) ? complex<T>(0, z.imag()) : cuda::std::sqrt(z);
  }
  const T scale = is_moderate(z) ? T(4) : T(0.25);
  const T x = std::fabs(z.real()) * scale;
  const T root = std::sqrt((x + std::hypot(x, z.imag() * scale)) / 2) / std::sqrt(scale);
  const T other = std::fabs(z.imag()) / (2 * root);
  return z.real() >= 0 ? complex<T>(root, std::copysign(other, z.imag()))
                       : complex<T>(other, std::copysign(root, z.imag()));
}

// log |1 + z|, accurate near 0.
template <class T>
LAZULI_INLINE T log_distance_from_minus_one(T x, T y) {
  return std::log1p(std::fma(y, y, x * (2 + x))) / 2;
}

template <class T>
LAZULI_FN complex<T> log(complex<T> z) {
  const T x = std::fabs(z.real());
  const T y = std::fabs(z.imag());
  const T large = x < y ? y : x;
  const T small = x < y ? x : y;
  const T angle = std::atan2(z.imag(), z.real());
  if (large > T(0.5) && large < 2) {
    return {log_distance_from_minus_one(large - 1, small), angle};
  }
  return {is_moderate(z) ? std::log(std::hypot(x, y))
                         : std::log(std::hypot(x / 2, y / 2)) + std::log(T(2)),
          angle};
}

template <class T>
LAZULI_FN complex<T> log1p(complex<T> z) {
  if (std::fabs(z.real()) < T(0.5) && std::fabs(z.imag()) < T(0.5)) {
    return {log_distance_from_minus_one(z.real(), z.imag()), std::atan2(z.imag(), 1 + z.real())};
  }
  return complex_math::log(complex<T>(1 + z.real(), z.imag()));
}

template <class T>
LAZULI_FN complex<T> log2(complex<T> z) {
  return complex_math::log(z) / std::log(T(2));
}

template <class T>
LAZULI_FN complex<T> log10(complex<T> z) {
  return complex_math::log(z) / std::log(T(10));
}

template <class T>
LAZULI_FN complex<T> expm1(complex<T> z) {
  if (!(std::fabs(z.real()) < 1)) {
    return cuda::std::exp(z) - T(1);
  }
  const T half_sine = std::sin(z.imag() / 2);
  return {std::expm1(z.real()) * std::cos(z.imag()) - 2 * half_sine * half_sine,
          std::exp(z.real()) * std::sin(z.imag())};
}

// Small whole exponents multiply, so that they are as exact as the products are.
template <class T>
LAZULI_FN complex<T> pow(complex<T> base, complex<T> exponent) {
  if (exponent == complex<T>()) {
    return T(1);
  }
  if (base == complex<T>()) {
    const T nan = cuda::std::numeric_limits<T>::quiet_NaN();
    return exponent.real() > 0 ? complex<T>() : complex<T>(nan, nan);
  }
  const T count = std::fabs(exponent.real());
  if (exponent.imag() != 0 || !(count < 100) || count != std::floor(count)) {
    return cuda::std::exp(complex_math::multiply(exponent, complex_math::log(base)));
  }
  complex<T> result = base;
  for (int rest = static_cast<int>(count) - 1; rest != 0; rest /= 2) {
    result = rest % 2 == 0 ? result : complex_math::multiply(result, base);
    base = complex_math::multiply(base, base);
  }
  return exponent.real() < 0 ? complex_math::divide(complex<T>(1), result) : result;
}

// Beyond the moderate range, asinh z and acosh z are log 2z to within rounding.
template <class T>
LAZULI_INLINE T log_twice_modulus(complex<T> z) {
  return complex_math::log(z).real() + std::log(T(2));
}

template <class T>
LAZULI_FN complex<T> asinh(complex<T> z) {
  if (!is_finite(z)) {
    return cuda::std::asinh(z);
  }
  if (!is_moderate(z)) {
    return {std::copysign(log_twice_modulus(z), z.real()),
            std::atan2(z.imag(), std::fabs(z.real()))};
  }
  const complex<T> a = complex_math::sqrt(complex<T>(1 + z.imag(), -z.real()));
  const complex<T> b = complex_math::sqrt(complex<T>(1 - z.imag(), z.real()));
  return {std::asinh(a.real() * b.imag() - b.real() * a.imag()),
          std::atan2(z.imag(), a.real() * b.real() - a.imag() * b.imag())};
}

template <class T>
LAZULI_FN complex<T> acosh(complex<T> z) {
  if (!is_finite(z)) {
    return cuda::std::acosh(z);
  }
  if (!is_moderate(z)) {
    return {log_twice_modulus(z), std::atan2(z.imag(), z.real())};
  }
  const complex<T> a = complex_math::sqrt(complex<T>(z.real() - 1, z.imag()));
  const complex<T> b = complex_math::sqrt(complex<T>(z.real() + 1, z.imag()));
  return {std::asinh(a.real() * b.real() + a.imag() * b.imag()),
          2 * std::atan2(a.imag(), b.real())};
}

template <class T>
LAZULI_FN complex<T> atanh(complex<T> z) {
  if (!is_finite(z)) {
    return cuda::std::atanh(z);
  }
  if (!is_moderate(z)) {
    return {complex_math::divide(complex<T>(1), z).real(),
            std::copysign(std::atan2(T(1), T(0)), z.imag())};
  }
  const T x = std::fabs(z.real());
  const T y = z.imag();
  // At the branch point y * y alone would underflow.
  const T real = x == 1 ? (std::log(std::hypot(T(2), y)) - std::log(std::fabs(y))) / 2
                        : std::log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4;
  const T across = x == 1 && y != 0 ? std::atan2(std::copysign(T(2), y), -std::fabs(y))
                                    : std::atan2(2 * y, (1 - x) * (1 + x) - y * y);
  return {std::copysign(real, z.real()), across / 2};
}

// Reflection in the diagonal turns each hyperbolic function into its circular twin.
template <class T>
LAZULI_INLINE complex<T> swapped(complex<T> z) {
  return {z.imag(), z.real()};
}

template <class T>
LAZULI_FN complex<T> asin(complex<T> z) {
  return swapped(complex_math::asinh(swapped(z)));
}

template <class T>
LAZULI_FN complex<T> atan(complex<T> z) {
  return swapped(complex_math::atanh(swapped(z)));
}

template <class T>
LAZULI_FN complex<T> acos(complex<T> z) {
  if (!is_finite(z)) {
    return cuda::std::acos(z);
  }
  const complex<T> w = complex_math::acosh(z);
  return {std::fabs(w.imag()), -std::copysign(w.real(), z.imag())};
}

// Kahan's form, which does not cancel near the poles.
template <class T>
LAZULI_FN complex<T> tanh(complex<T> z) {
  if (!is_finite(z)) {
    return cuda::std::tanh(z);
  }
  if (std::fabs(z.real()) > 20) {
    return {std::copysign(T(1), z.real()),
            4 * std::sin(z.imag()) * std::cos(z.imag()) * std::exp(-2 * std::fabs(z.real()))};
  }
  const T t = std::tan(z.imag());
  const T s = std::sinh(z.real());
  const T scale = 1 / (1 + t * t) + s * s;
  return {std::cosh(z.real()) * s / scale, t / (1 + t * t) / scale};
}

template <class T>
LAZULI_FN complex<T> tan(complex<T> z) {
  return swapped(complex_math::tanh(swapped(z)));
}

using cuda::std::cos;
using cuda::std::cosh;
using cuda::std::exp;
using cuda::std::sin;
using cuda::std::sinh;

} // namespace lazuli::detail::complex_math
