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
#define LAZULI_MATH(form, name)                                                                    \
  form(struct name : at_high_cost<takes_floating> { \
    template <std::floating_point T> \
    LAZULI_INLINE T operator()(T x) const { \
      return std::name(x);                                                                         \
  }                                                                                                \
  template <class T>                                                                               \
  LAZULI_INLINE complex<T> operator()(complex<T> z) const {                                        \
    return complex_math::name(z);                                                                  \
  }                                                                                                \
  }                                                                                                \
  ;)

#define LAZULI_STANDARD_MATH(form)                                                                 \
  LAZULI_MATH(form, sqrt)                                                                          \
  LAZULI_MATH(form, exp)                                                                           \
  LAZULI_MATH(form, expm1)                                                                         \
  LAZULI_MATH(form, log)                                                                           \
  LAZULI_MATH(form, log1p)                                                                         \
  LAZULI_MATH(form, log2)                                                                          \
  LAZULI_MATH(form, log10)                                                                         \
  LAZULI_MATH(form, sin)                                                                           \
  LAZULI_MATH(form, cos)                                                                           \
  LAZULI_MATH(form, tan)                                                                           \
  LAZULI_MATH(form, asin)                                                                          \
  LAZULI_MATH(form, acos)                                                                          \
  LAZULI_MATH(form, atan)                                                                          \
  LAZULI_MATH(form, sinh)                                                                          \
  LAZULI_MATH(form, cosh)                                                                          \
  LAZULI_MATH(form, tanh)                                                                          \
  LAZULI_MATH(form, asinh)                                                                         \
  LAZULI_MATH(form, acosh)                                                                         \
  LAZULI_MATH(form, atanh)                                                                         \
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
