// Complex functions, with the special values of C's Annex G, as in NumPy. Those of libcu++ are
// missing, slow, overflow early, or lose digits near 0 and on the axes. The inverse functions use
// the forms in W. Kahan, "Branch cuts for complex elementary functions".
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/base/types.hpp>

#include <cuda/std/limits>

#include <cmath>

LAZULI_PORTABLE(
    complex_math, namespace lazuli::detail::complex_math {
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

      template <class T>
      LAZULI_INLINE T not_a_number() {
        return cuda::std::numeric_limits<T>::quiet_NaN();
      }

      template <class T>
      LAZULI_INLINE T infinity() {
        return cuda::std::numeric_limits<T>::infinity();
      }

      template <class T>
      LAZULI_INLINE bool is_infinite(complex<T> z) {
        return std::isinf(z.real()) || std::isinf(z.imag());
      }

      template <class T>
      LAZULI_INLINE T quarter_turn() {
        return static_cast<T>(1.57079632679489661923);
      }

      template <class T>
      LAZULI_INLINE complex<T> scaled(complex<T> z, T by) {
        return {z.real() * by, z.imag() * by};
      }

      // CUDA's hypot may round the largest finite number up to infinity, however small the other
      // side.
      template <class T>
      LAZULI_INLINE T hypot(T x, T y) {
        const T length = std::hypot(x, y);
        LAZULI_IF_DEVICE({
          constexpr T negligible =
              sizeof(T) == 4 ? T(0x1p-13) : T(0x1p-27); // its square is under half an ULP
          const T large = std::fmax(std::fabs(x), std::fabs(y));
          if (std::isinf(length) && std::fmin(std::fabs(x), std::fabs(y)) < negligible * large) {
            return large;
          }
        })
        return length;
      }

      // A power of 4 that takes z away from overflow and from the subnormal numbers, or else 1.
      template <class T>
      LAZULI_INLINE T safe_scale(complex<T> z) {
        using limits = cuda::std::numeric_limits<T>;
        constexpr T lift = sizeof(T) == 4 ? T(0x1p26) : T(0x1p54);
        const T x = std::fabs(z.real());
        const T y = std::fabs(z.imag());
        const T large = x < y ? y : x;
        return large > limits::max() / 4 ? T(0.25) : (large < limits::min() * lift ? lift : T(1));
      }

      // As NumPy does it, without the recovery of infinities that C asks for.
      template <class T>
      LAZULI_INLINE complex<T> multiply(complex<T> a, complex<T> b) {
        return {a.real() * b.real() - a.imag() * b.imag(),
                a.real() * b.imag() + a.imag() * b.real()};
      }

      // What a factor counts as when a product is infinite: its direction if it is infinite too.
      template <class T>
      LAZULI_INLINE complex<T> as_factor_of_infinity(complex<T> z) {
        const auto part = [infinite = is_infinite(z)](T x) {
          return infinite || std::isnan(x) ? std::copysign(T(std::isinf(x) ? 1 : 0), x) : x;
        };
        return {part(z.real()), part(z.imag())};
      }

      // With that recovery: a product that should be infinite does not have two NaNs.
      template <class T>
      LAZULI_FN complex<T> multiply_keeping_infinities(complex<T> a, complex<T> b) {
        const complex<T> product = complex_math::multiply(a, b);
        if (std::isnan(product.real()) && std::isnan(product.imag()) &&
            (is_infinite(a) || is_infinite(b) || is_infinite(scaled(a, b.real())) ||
             is_infinite(scaled(a, b.imag())))) {
          return scaled(complex_math::multiply(as_factor_of_infinity(a), as_factor_of_infinity(b)),
                        infinity<T>());
        }
        return product;
      }

      // Smith's method, on operands that are scaled so that nothing overflows before the quotient
      // does.
      template <class T>
      LAZULI_INLINE complex<T> divide(complex<T> a, complex<T> b) {
        if (b.real() == 0 && b.imag() == 0) {
          return {a.real() / std::fabs(b.real()), a.imag() / std::fabs(b.real())};
        }
        const T scale_a = safe_scale(a);
        const T scale_b = safe_scale(b);
        a = scaled(a, scale_a);
        b = scaled(b, scale_b);
        const bool flat = std::fabs(b.real()) >= std::fabs(b.imag());
        const T large = flat ? b.real() : b.imag();
        const T small = flat ? b.imag() : b.real();
        const T ratio = small / large;
        const T divisor = large + small * ratio;
        const T real = flat ? a.real() + a.imag() * ratio : a.real() * ratio + a.imag();
        const T imag = flat ? a.imag() - a.real() * ratio : a.imag() * ratio - a.real();
        const complex<T> quotient(real / divisor, imag / divisor);
        return scale_a == scale_b ? quotient : scaled(quotient, scale_b / scale_a);
      }

      template <class T>
      LAZULI_INLINE complex<T> sign(complex<T> z) {
        const bool infinite_real = std::isinf(z.real());
        const bool infinite_imag = std::isinf(z.imag());
        if (infinite_real != infinite_imag) {
          return {infinite_real ? std::copysign(T(1), z.real()) : T(0),
                  infinite_imag ? std::copysign(T(1), z.imag()) : T(0)};
        }
        z = scaled(z, safe_scale(z));
        const T size = std::hypot(z.real(), z.imag());
        return size == 0 ? complex<T>() : complex<T>(z.real() / size, z.imag() / size);
      }

      template <class T>
      LAZULI_FN complex<T> sqrt(complex<T> z) {
        if (std::isinf(z.imag())) {
          return {infinity<T>(), z.imag()};
        }
        if (std::isinf(z.real())) {
          const T rest = std::isnan(z.imag()) ? z.imag() : T(0);
          return z.real() > 0 ? complex<T>(z.real(), std::copysign(rest, z.imag()))
                              : complex<T>(rest, std::copysign(z.real(), z.imag()));
        }
        if (!is_finite(z) || (z.real() == 0 && z.imag() == 0)) {
          return is_finite(z) ? complex<T>(0, z.imag())
                              : complex<T>(not_a_number<T>(), not_a_number<T>());
        }
        const T scale = safe_scale(z);
        const T x = std::fabs(z.real()) * scale;
        const T root = std::sqrt((x + std::hypot(x, z.imag() * scale)) / 2) / std::sqrt(scale);
        const T other = std::fabs(z.imag()) / (2 * root);
        return z.real() >= 0 ? complex<T>(root, std::copysign(other, z.imag()))
                             : complex<T>(other, std::copysign(root, z.imag()));
      }

      // Beyond this, e^x and cosh x may overflow although their products with a sine do not.
      template <class T>
      inline constexpr T largest_power = sizeof(T) == 4 ? 88 : 709;

      // z e^x / divisor, for an x above that. A part that is 0 stays so.
      template <class T>
      LAZULI_FN complex<T> times_huge_power(complex<T> z, T x, T divisor) {
        const T step = std::exp(largest_power<T>);
        z = scaled(z, step / divisor);
        x -= largest_power<T>;
        if (x > largest_power<T>) {
          z = scaled(z, step);
          x -= largest_power<T>;
        }
        const T rest = std::exp(x);
        return {z.real() == 0 ? z.real() : z.real() * rest,
                z.imag() == 0 ? z.imag() : z.imag() * rest};
      }

      template <class T>
      LAZULI_FN complex<T> exp(complex<T> z) {
        const T x = z.real();
        const T y = z.imag();
        if (std::isinf(x) && !std::isfinite(y)) {
          return x > 0 ? complex<T>(x, not_a_number<T>()) : complex<T>(0, std::copysign(T(0), y));
        }
        const complex<T> direction(std::cos(y), std::sin(y));
        if (x > largest_power<T>) {
          return times_huge_power(direction, x, T(1));
        }
        const T size = std::exp(x);
        return {size * direction.real(), y == 0 ? y : size * direction.imag()};
      }

      // cosh x cos y + i sinh x sin y, or with `Odd` sinh x cos y + i cosh x sin y.
      template <bool Odd, class T>
      LAZULI_FN complex<T> hyperbolic(complex<T> z) {
        const T x = z.real();
        const T y = z.imag();
        if (!std::isfinite(y) && x == 0) {
          return Odd ? complex<T>(x, not_a_number<T>()) : complex<T>(not_a_number<T>(), 0);
        }
        if (!std::isfinite(y)) {
          return {std::isinf(x) ? std::fabs(x) : not_a_number<T>(), not_a_number<T>()};
        }
        const T cosine = std::cos(y);
        const T sine = std::sin(y);
        if (std::fabs(x) > largest_power<T>) {
          const T side = std::copysign(T(1), x);
          return times_huge_power(Odd ? complex<T>(side * cosine, sine)
                                      : complex<T>(cosine, side * sine),
                                  std::fabs(x), T(2));
        }
        const T even = std::cosh(x);
        const T odd = std::sinh(x);
        return {(Odd ? odd : even) * cosine,
                y == 0 && std::isnan(x) ? y : (Odd ? even : odd) * sine};
      }

      template <class T>
      LAZULI_FN complex<T> sinh(complex<T> z) {
        return hyperbolic<true>(z);
      }

      template <class T>
      LAZULI_FN complex<T> cosh(complex<T> z) {
        return hyperbolic<false>(z);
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
        const T scale = safe_scale(z);
        const T size = std::log(std::hypot(x * scale, y * scale));
        return {scale == 1 ? size : size - std::log(scale), angle};
      }

      template <class T>
      LAZULI_FN complex<T> log1p(complex<T> z) {
        if (std::fabs(z.real()) < T(0.5) && std::fabs(z.imag()) < T(0.5)) {
          return {log_distance_from_minus_one(z.real(), z.imag()),
                  std::atan2(z.imag(), 1 + z.real())};
        }
        return complex_math::log(complex<T>(1 + z.real(), z.imag()));
      }

      template <class T>
      LAZULI_FN complex<T> log2(complex<T> z) {
        const complex<T> w = complex_math::log(z);
        return {w.real() / std::log(T(2)), w.imag() / std::log(T(2))};
      }

      template <class T>
      LAZULI_FN complex<T> log10(complex<T> z) {
        const complex<T> w = complex_math::log(z);
        return {w.real() / std::log(T(10)), w.imag() / std::log(T(10))};
      }

      template <class T>
      LAZULI_FN complex<T> expm1(complex<T> z) {
        if (!(std::fabs(z.real()) < 1)) {
          return complex_math::exp(z) - T(1);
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
          return exponent.real() > 0 ? complex<T>()
                                     : complex<T>(not_a_number<T>(), not_a_number<T>());
        }
        const T count = std::fabs(exponent.real());
        if (exponent.imag() != 0 || !(count < 100) || count != std::floor(count)) {
          const complex<T> power = multiply_keeping_infinities(exponent, complex_math::log(base));
          // The sign of a NaN angle depends on the processor, and must not reach a result of 0.
          const bool vanishes =
              std::isinf(power.real()) && power.real() < 0 && std::isnan(power.imag());
          return vanishes ? complex<T>(0, -T(0)) : complex_math::exp(power);
        }
        // NumPy's order of products, which decides the parts that an infinity turns into NaN.
        const bool from_base = exponent.real() > 0 && count < 4;
        complex<T> result = from_base ? base : complex<T>(1);
        for (int rest = static_cast<int>(count) - (from_base ? 1 : 0); rest != 0; rest /= 2) {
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
        if (is_infinite(z)) {
          return {std::copysign(infinity<T>(), z.real()),
                  std::atan2(z.imag(), std::fabs(z.real()))};
        }
        if (!is_finite(z)) {
          return {not_a_number<T>(), z.imag() == 0 ? z.imag() : not_a_number<T>()};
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
        if (is_infinite(z)) {
          return {infinity<T>(), std::atan2(z.imag(), z.real())};
        }
        if (!is_finite(z)) {
          return {not_a_number<T>(), z.real() == 0 ? quarter_turn<T>() : not_a_number<T>()};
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
          return {
              is_infinite(z) || z.real() == 0 ? std::copysign(T(0), z.real()) : not_a_number<T>(),
              is_infinite(z) && !std::isnan(z.imag()) ? std::copysign(quarter_turn<T>(), z.imag())
                                                      : not_a_number<T>()};
        }
        if (!is_moderate(z)) {
          return {std::copysign(complex_math::divide(complex<T>(1), z).real(), z.real()),
                  std::copysign(quarter_turn<T>(), z.imag())};
        }
        const T x = std::fabs(z.real());
        const T y = z.imag();
        // At the branch point y * y alone would underflow.
        const T real = x == 1 && std::fabs(y) < 1
                           ? (std::log(std::hypot(T(2), y)) - std::log(std::fabs(y))) / 2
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
        const complex<T> w = complex_math::acosh(z);
        return {std::fabs(w.imag()), -std::copysign(w.real(), z.imag())};
      }

      // Kahan's form, which does not cancel near the poles.
      template <class T>
      LAZULI_FN complex<T> tanh(complex<T> z) {
        if (!std::isfinite(z.imag())) {
          if (std::isinf(z.real())) {
            return {std::copysign(T(1), z.real()), std::copysign(T(0), z.imag())};
          }
          return {z.real() == 0 ? z.real() : not_a_number<T>(), not_a_number<T>()};
        }
        if (std::isnan(z.real())) {
          return {z.real(), z.imag() == 0 ? z.imag() : z.real()};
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

      template <class T>
      LAZULI_FN complex<T> sin(complex<T> z) {
        return swapped(complex_math::sinh(swapped(z)));
      }

      template <class T>
      LAZULI_FN complex<T> cos(complex<T> z) {
        return complex_math::cosh(complex<T>(-z.imag(), z.real()));
      }
    })
