// The functors for the parts of complex numbers.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/takes.hpp>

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
