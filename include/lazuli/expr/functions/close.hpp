// The functor for whether two numbers agree.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/arithmetic.hpp>

LAZULI_PORTABLE(
    close, namespace lazuli::detail::fn {
      template <class T>
      struct isclose {
        static constexpr bool portable = true;

        real_t<T> relative;
        real_t<T> absolute;
        real_t<T>
            equal_nan; // 0 or 1; a bool would leave padding, and functors are compared as bytes

        template <class A, class B>
        LAZULI_INLINE bool operator()(const A& first, const B& second) const {
          const T a = convert<T>(first);
          const T b = convert<T>(second);
          const bool finite = b * real_t<T>{0} == T{};
          // NOLINTNEXTLINE(misc-redundant-expression): only a NaN differs from itself
          const bool nans = a != a && b != b;
          return (finite && abs{}(a - b) <= absolute + relative * abs{}(b)) || a == b ||
                 (equal_nan != 0 && nans);
        }
      };
    })
