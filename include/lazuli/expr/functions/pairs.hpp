// The functors with two results.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <cmath>
#include <cstdint>

LAZULI_PORTABLE(
    pairs, namespace lazuli::detail::fn {
      template <class A, class B>
      struct two {
        A first;
        B second;
      };

      template <bool Second>
      struct one_of_two {
        static constexpr bool portable = true;

        template <class A, class B>
        LAZULI_INLINE auto operator()(const two<A, B>& both) const {
          if constexpr (Second) {
            return both.second;
          } else {
            return both.first;
          }
        }
      };

      struct frexp : at_high_cost<takes_real_floating> {
        template <class T>
        LAZULI_INLINE two<T, std::int32_t> operator()(T x) const {
          int exponent = 0;
          const T mantissa = std::frexp(x, &exponent);
          return {mantissa, std::isfinite(x) ? exponent : 0};
        }
      };

      struct modf : at_high_cost<takes_real_floating> {
        template <class T>
        LAZULI_INLINE two<T, T> operator()(T x) const {
          T whole = 0;
          const T fraction = std::modf(x, &whole);
          return {fraction, whole};
        }
      };

      struct sincos : at_high_cost<takes_real_floating> {
        static constexpr int instructions = with_range_reduction;

        template <class T>
        LAZULI_INLINE two<T, T> operator()(T x) const {
          LAZULI_IF_DEVICE({
            two<T, T> both;
            ::sincos(x, &both.first, &both.second);
            return both;
          })
          LAZULI_IF_HOST({ return {std::sin(x), std::cos(x)}; })
        }
      };
    })
