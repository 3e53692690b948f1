// The functors that choose between their arguments, or convert one.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <cuda/std/limits>

#include <cmath>
#include <concepts>
#include <type_traits>

LAZULI_PORTABLE(
    select, namespace lazuli::detail::fn {
      template <class T>
      LAZULI_INLINE bool is_nan(T x) {
        if constexpr (std::floating_point<T>) {
          return std::isnan(x);
        } else {
          return false;
        }
      }

      struct maximum : takes_real {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          LAZULI_IF_SM_80({
            if constexpr (std::same_as<T, float>) { // one instruction in place of three
              asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
              return a;
            }
          })
          return a > b || fn::is_nan(a) ? a : b;
        }
      };

      struct minimum : takes_real {
        template <class T>
        LAZULI_INLINE T operator()(T a, T b) const {
          LAZULI_IF_SM_80({
            if constexpr (std::same_as<T, float>) { // one instruction in place of three
              asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
              return a;
            }
          })
          return a < b || fn::is_nan(a) ? a : b;
        }
      };

      // A radix sort would put a NaN with its sign bit set first, and order the rest by their
      // payloads.
      struct with_one_nan : takes_real {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          return fn::is_nan(x) ? cuda::std::numeric_limits<T>::quiet_NaN() : x;
        }
      };

      struct clip : takes_real {
        template <class T>
        LAZULI_INLINE T operator()(T x, T low, T high) const {
          return minimum{}(maximum{}(x, low), high);
        }
      };

      // T is void for structs, which a generated kernel knows only by their size.
      template <class T>
      struct where {
        static constexpr bool portable = true;

        template <class Condition, class A, class B>
        LAZULI_INLINE auto operator()(const Condition& condition, const A& a, const B& b) const {
          using result = std::conditional_t<std::same_as<T, void>, A, T>;
          return detail::convert<bool>(condition) ? detail::convert<result>(a)
                                                  : detail::convert<result>(b);
        }
      };

      template <class T>
      struct astype {
        static constexpr bool portable = true;

        template <class From>
        LAZULI_INLINE T operator()(const From& x) const {
          return detail::convert<T>(x);
        }
      };
    })
