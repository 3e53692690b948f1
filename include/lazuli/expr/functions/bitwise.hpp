// The functors on the bits of integers and bools.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/arithmetic.hpp>

#include <concepts>

LAZULI_PORTABLE(
    bitwise, namespace lazuli::detail::fn {
      using takes_bits = takes<kind::boolean, kind::integer>;

      struct bitwise_and : takes_bits {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          return static_cast<T>(a & b);
        }
      };

      struct bitwise_or : takes_bits {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          return static_cast<T>(a | b);
        }
      };

      struct bitwise_xor : takes_bits {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          return static_cast<T>(a ^ b);
        }
      };

      struct bitwise_invert : takes_bits {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          if constexpr (std::same_as<T, bool>) {
            return !x;
          } else {
            return static_cast<T>(~x);
          }
        }
      };

      template <class T>
      LAZULI_INLINE bool shifts_everything_out(T count) {
        return fn::wrapping(count) >= sizeof(T) * 8;
      }

      struct left_shift : takes<kind::integer, kind::integer> {
        template <class T>
        LAZULI_INLINE T operator()(T x, T count) const {
          return fn::shifts_everything_out(count) ? T{0} : static_cast<T>(fn::wrapping(x) << count);
        }
      };

      struct right_shift : takes<kind::integer, kind::integer> {
        template <class T>
        LAZULI_INLINE T operator()(T x, T count) const {
          if (fn::shifts_everything_out(count)) {
            return exactly_less(x, 0) ? static_cast<T>(-1) : T{0};
          }
          return static_cast<T>(x >> count);
        }
      };
    })
