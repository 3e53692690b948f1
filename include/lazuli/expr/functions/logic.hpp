// The functors for comparisons and truth values.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <concepts>

LAZULI_PORTABLE(
    logic, namespace lazuli::detail::fn {
      // A comparison is true for some of the outcomes; with a NaN, only `Unordered` can make it so.
      template <bool Less, bool Equal, bool Greater, bool Unordered = false>
      struct compare : takes<kind::boolean, Less == Greater ? kind::complex : kind::floating> {
        template <class A, class B>
        LAZULI_INLINE bool operator()(A a, B b) const {
          if constexpr (std::integral<A>) {
            return exactly_less(a, b) ? Less : (exactly_less(b, a) ? Greater : Equal);
          } else if constexpr (Less == Greater) {
            return a == b ? Equal : Unordered;
          } else if constexpr (Less) {
            return Equal ? a <= b : a < b;
          } else {
            return Equal ? a >= b : a > b;
          }
        }
      };

      using equal = compare<false, true, false>;
      using not_equal = compare<true, false, true, true>;
      using less = compare<true, false, false>;
      using less_equal = compare<true, true, false>;
      using greater = compare<false, false, true>;
      using greater_equal = compare<false, true, true>;

      struct logical_and {
        static constexpr bool portable = true;

        LAZULI_INLINE bool operator()(bool a, bool b) const { return a && b; }
      };

      struct logical_or {
        static constexpr bool portable = true;

        LAZULI_INLINE bool operator()(bool a, bool b) const { return a || b; }
      };

      struct logical_xor {
        static constexpr bool portable = true;

        LAZULI_INLINE bool operator()(bool a, bool b) const { return a != b; }
      };

      struct logical_not {
        static constexpr bool portable = true;

        LAZULI_INLINE bool operator()(bool x) const { return !x; }
      };
    })
