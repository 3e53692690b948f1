// The functors for the parts of complex numbers.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/expr/functions/takes.hpp>

#include <cmath>

LAZULI_PORTABLE(
    complex, namespace lazuli::detail::fn {
      struct conj : takes_any {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          if constexpr (complex_number<T>) {
            return {x.real(), -x.imag()};
          } else {
            return x;
          }
        }
      };

      struct angle : at_high_cost<takes_floating> {
        template <class T>
        LAZULI_INLINE real_t<T> operator()(T x) const {
          if constexpr (complex_number<T>) {
            return std::atan2(x.imag(), x.real());
          } else {
            return std::atan2(T{}, x);
          }
        }
      };

      struct abs2 : takes_any {
        template <class T>
        LAZULI_INLINE real_t<T> operator()(T x) const {
          if constexpr (complex_number<T>) {
            return x.real() * x.real() + x.imag() * x.imag();
          } else {
            return multiply{}(x, x);
          }
        }
      };

      template <int Part>
      struct part : takes_any {
        template <class T>
        LAZULI_INLINE real_t<T> operator()(T x) const {
          if constexpr (complex_number<T>) {
            return Part == 0 ? x.real() : x.imag();
          } else {
            return Part == 0 ? x : T{};
          }
        }
      };
    })
