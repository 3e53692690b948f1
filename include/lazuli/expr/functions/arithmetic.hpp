// The functors of + - * and their relatives.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/complex_math.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <cmath>
#include <concepts>
#include <type_traits>

LAZULI_PORTABLE(
    arithmetic, namespace lazuli::detail::fn {
      // An integer as an unsigned one that C++ will not promote back to int; anything else as it
      // is.
      template <class T>
      LAZULI_INLINE auto wrapping(T x) {
        if constexpr (std::integral<T>) {
          return static_cast<std::make_unsigned_t<decltype(+x)>>(x);
        } else {
          return x;
        }
      }

      struct add : takes_any {
        static constexpr bool is_addition = true;

        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          return static_cast<T>(fn::wrapping(a) + fn::wrapping(b));
        }
      };

      // For a scan of elements that are 0 or 1, which a warp can count by a vote.
      struct add_flags : add {
        static constexpr bool takes_flags = true;
      };

      struct subtract : takes_any {
        template <class T>
        LAZULI_INLINE auto operator()(T a, T b) const {
          static_assert(!std::same_as<T, bool>,
                        "lazuli: bools cannot be subtracted; use ^ or lz::astype");
          return static_cast<T>(fn::wrapping(a) - fn::wrapping(b));
        }
      };

      struct multiply : takes_any {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          if constexpr (complex_number<T>) {
            return complex_math::multiply(a, b);
          } else if constexpr (std::same_as<T, bool>) {
            return a && b;
          } else {
            return static_cast<T>(fn::wrapping(a) * fn::wrapping(b));
          }
        }
      };

      struct negative : takes_any {
        template <class T>
        LAZULI_INLINE auto operator()(T x) const {
          static_assert(!std::same_as<T, bool>,
                        "lazuli: a bool cannot be negated; use ! or lz::astype");
          return static_cast<T>(-fn::wrapping(x));
        }
      };

      struct positive : takes_any {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          return x;
        }
      };

      struct square : takes<kind::integer, kind::complex> {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          return multiply{}(x, x);
        }
      };

      struct abs : takes_any {
        template <class T>
        LAZULI_INLINE real_t<T> operator()(T x) const {
          if constexpr (complex_number<T>) {
            return complex_math::hypot(x.real(), x.imag());
          } else if constexpr (std::floating_point<T>) {
            return std::fabs(x);
          } else if constexpr (std::is_signed_v<T>) {
            return x < 0 ? negative{}(x) : x;
          } else {
            return x;
          }
        }
      };

      struct sign : takes<kind::integer, kind::complex> {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          if constexpr (complex_number<T>) {
            return complex_math::sign(x);
          } else if constexpr (std::is_unsigned_v<T>) {
            return x == 0 ? T{0} : T{1};
          } else {
            return x > 0 ? T{1} : (x < 0 ? T{-1} : (x == 0 ? T{0} : x));
          }
        }
      };

      struct pow : takes<kind::integer, kind::complex, costly> {
        static constexpr int instructions = 64;

        template <class T>
        LAZULI_INLINE T operator()(T base, T exponent) const {
          if constexpr (complex_number<T>) {
            return complex_math::pow(base, exponent);
          } else if constexpr (std::floating_point<T>) {
            return exponent == 2 ? base * base : std::pow(base, exponent);
          } else {
            // A negative exponent gives the true power, truncated.
            if (exactly_less(exponent, 0) && abs{}(base) != 1) {
              return 0;
            }
            T result = 1;
            for (auto rest = fn::wrapping(exponent); rest != 0; rest /= 2) {
              result = rest % 2 == 0 ? result : multiply{}(result, base);
              base = multiply{}(base, base);
            }
            return result;
          }
        }
      };

      struct fma : takes_real_floating {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b, T c) const {
          return std::fma(a, b, c);
        }
      };
    })
