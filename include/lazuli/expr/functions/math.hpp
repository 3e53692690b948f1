// The functors for exponentials, logarithms, trigonometry and special functions.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/complex_math.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <cmath>
#include <concepts>

// The functor for `std::name`.
#define LAZULI_REAL_MATH(form, name)                                                               \
  form(struct name : at_high_cost<takes_real_floating> { \
    template <class... T> \
    LAZULI_INLINE auto operator()(T... x) const { \
      return std::name(x...);                                                                      \
  }                                                                                                \
  }                                                                                                \
  ;)

// The same where `complex_math` extends it to complex numbers.
#define LAZULI_MATH(form, name, size)                                                              \
  form(struct name : at_high_cost<takes_floating> {                                                \
    static constexpr int instructions = size;                                                      \
    template <std::floating_point T>                                                               \
    LAZULI_INLINE T operator()(T x) const {                                                        \
      return std::name(x);                                                                         \
    }                                                                                              \
    template <class T>                                                                             \
    LAZULI_INLINE complex<T> operator()(complex<T> z) const {                                      \
      return complex_math::name(z);                                                                \
    }                                                                                              \
  };)

#define LAZULI_STANDARD_MATH(form)                                                                 \
  LAZULI_MATH(form, exp, costly)                                                                   \
  LAZULI_MATH(form, expm1, costly)                                                                 \
  LAZULI_MATH(form, log, costly)                                                                   \
  LAZULI_MATH(form, log1p, costly)                                                                 \
  LAZULI_MATH(form, log2, costly)                                                                  \
  LAZULI_MATH(form, log10, costly)                                                                 \
  LAZULI_MATH(form, sin, with_range_reduction)                                                     \
  LAZULI_MATH(form, cos, with_range_reduction)                                                     \
  LAZULI_MATH(form, tan, with_range_reduction)                                                     \
  LAZULI_MATH(form, asin, costly)                                                                  \
  LAZULI_MATH(form, acos, costly)                                                                  \
  LAZULI_MATH(form, atan, costly)                                                                  \
  LAZULI_MATH(form, sinh, costly)                                                                  \
  LAZULI_MATH(form, cosh, costly)                                                                  \
  LAZULI_MATH(form, tanh, costly)                                                                  \
  LAZULI_MATH(form, asinh, costly)                                                                 \
  LAZULI_MATH(form, acosh, costly)                                                                 \
  LAZULI_MATH(form, atanh, costly)                                                                 \
  LAZULI_REAL_MATH(form, cbrt)                                                                     \
  LAZULI_REAL_MATH(form, exp2)                                                                     \
  LAZULI_REAL_MATH(form, erf)                                                                      \
  LAZULI_REAL_MATH(form, erfc)                                                                     \
  LAZULI_REAL_MATH(form, atan2)

// LAZULI_PORTABLE would keep the names of these macros in its text, and not what they stand for.
#define LAZULI_AS_CODE(...) __VA_ARGS__
#define LAZULI_AS_TEXT(...) #__VA_ARGS__

namespace lazuli::detail::fn {
LAZULI_STANDARD_MATH(LAZULI_AS_CODE)
}

namespace lazuli::detail::portable_source {
inline constexpr const char* standard_math =
    "namespace lazuli::detail::fn {" LAZULI_STANDARD_MATH(LAZULI_AS_TEXT) "}";
}

#undef LAZULI_AS_TEXT
#undef LAZULI_AS_CODE
#undef LAZULI_STANDARD_MATH
#undef LAZULI_MATH
#undef LAZULI_REAL_MATH

LAZULI_PORTABLE(
    math, namespace lazuli::detail::fn {
      struct sqrt : at_high_cost<takes_floating> {
        template <std::floating_point T>
        LAZULI_INLINE T operator()(T x) const {
          return std::sqrt(x);
        }

        template <class T>
        LAZULI_INLINE complex<T> operator()(complex<T> z) const {
          return complex_math::sqrt(z);
        }

        // As for a quotient, a correction of the hardware's estimate.
        LAZULI_INLINE static float fast_path(bool& holds, float x) {
          float inverse = x;
          LAZULI_IF_DEVICE(asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(inverse));)
          LAZULI_IF_HOST(inverse = 1 / std::sqrt(x);)
          const float estimate = x * inverse;
          const float result = std::fma(std::fma(-estimate, estimate, x), inverse / 2, estimate);
          holds &= x >= 0x1p-100F;
          holds &= x <= 0x1p127F;
          return result;
        }
      };

      struct hypot : at_high_cost<takes_real_floating> {
        template <class T>
        LAZULI_INLINE T operator()(T x, T y) const {
          return complex_math::hypot(x, y);
        }
      };

      struct rsqrt : at_high_cost<takes_real_floating> {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          LAZULI_IF_DEVICE({ return ::rsqrt(x); })
          LAZULI_IF_HOST({ return 1 / std::sqrt(x); })
        }
      };

      struct lgamma : at_high_cost<takes_real_floating> {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          LAZULI_IF_DEVICE({ return std::lgamma(x); })
          LAZULI_IF_HOST({
            int sign = 0; // std::lgamma writes it to a global variable, on which threads would race
            return static_cast<T>(::lgamma_r(x, &sign));
          })
        }
      };

      struct logaddexp : at_high_cost<takes_real_floating> {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          const T gap = a == b ? T{0} : std::fabs(a - b); // equal infinities have no difference
          return (a < b ? b : a) + std::log1p(std::exp(-gap));
        }
      };
    })
