// The functors for quotients and remainders.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/arithmetic.hpp>

#include <cmath>
#include <concepts>
#include <type_traits>

LAZULI_PORTABLE(
    division, namespace lazuli::detail::fn {
      // The divisor with which the lowest value overflows.
      template <std::integral T>
      LAZULI_INLINE bool is_minus_one(T x) {
        return std::is_signed_v<T> && x == static_cast<T>(-1);
      }

      // Whether truncation and flooring part ways, given the truncated remainder.
      template <class T>
      LAZULI_INLINE bool overshoots(T rest, T divisor) {
        if constexpr (std::is_unsigned_v<T>) {
          return false;
        } else {
          return rest != 0 && (rest < 0) != (divisor < 0);
        }
      }

      struct quotient : takes<kind::integer, kind::complex, costly> {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          if constexpr (complex_number<T>) {
            return complex_math::divide(a, b);
          } else if constexpr (std::floating_point<T>) {
            return a / b;
          } else if (fn::is_minus_one(b)) {
            return negative{}(a);
          } else {
            return b == 0 ? T{0} : static_cast<T>(a / b);
          }
        }

        // Markstein's correction of the hardware's estimate rounds correctly unless the remainder
        // or the quotient underflows. Any other trouble leaves a zero or a NaN.
        LAZULI_INLINE static float fast_path(bool& holds, float a, float b) {
          float inverse = b;
          LAZULI_IF_DEVICE(asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(inverse));)
          LAZULI_IF_HOST(inverse = 1 / b;)
          inverse = std::fma(inverse, std::fma(-b, inverse, 1.0F), inverse);
          const float estimate = a * inverse;
          const float result = std::fma(inverse, std::fma(-b, estimate, a), estimate);
          holds &= std::fabs(a) >= 0x1p-100F;
          holds &= std::fabs(result) >= 0x1p-100F;
          return result;
        }
      };

      struct divide : quotient {
        static constexpr kind lowest = kind::floating;
      };

      struct reciprocal : at_high_cost<takes_floating> {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          return quotient{}(T(1), x);
        }
      };

      struct fmod : takes<kind::integer, kind::floating, costly> {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          if constexpr (std::floating_point<T>) {
            return std::fmod(a, b);
          } else {
            return b == 0 || fn::is_minus_one(b) ? T{0} : static_cast<T>(a % b);
          }
        }
      };

      struct remainder : takes<kind::integer, kind::floating, costly> {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          const T rest = fmod{}(a, b);
          if constexpr (std::floating_point<T>) {
            if (rest == 0) {
              return std::copysign(T{0}, b);
            }
          }
          return fn::overshoots(rest, b) ? static_cast<T>(rest + b) : rest;
        }
      };

      // Integers as in C++. It has no % for floats, so they follow NumPy.
      struct modulo : takes<kind::integer, kind::floating, costly> {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          return std::conditional_t<std::integral<T>, fmod, remainder>{}(a, b);
        }
      };

      struct floor_divide : takes<kind::integer, kind::floating, costly> {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          const T rest = fmod{}(a, b);
          const T borrow = fn::overshoots(rest, b) ? T{1} : T{0};
          if constexpr (std::integral<T>) {
            return static_cast<T>(quotient{}(a, b) - borrow);
          } else {
            // floor(a / b) is wrong where the quotient rounds up to a whole number. This one is
            // whole but for rounding.
            const T near = (a - rest) / b - borrow;
            if (b == 0 || near == 0) {
              return b == 0 ? a / b : std::copysign(T{0}, a / b);
            }
            const T below = std::floor(near);
            return near - below > T(0.5) ? below + 1 : below;
          }
        }
      };
    })
