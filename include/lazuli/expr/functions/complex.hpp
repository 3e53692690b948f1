// The functors for the parts of complex numbers, and for scaling them around a transform.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/base/shape.hpp>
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

      template <class T>
      struct scaled_as {
        static constexpr bool portable = true;

        real_t<T> factor;

        template <class From>
        LAZULI_INLINE T operator()(const From& x) const {
          return convert<T>(x) * factor;
        }
      };

      // NumPy ignores the imaginary parts that a real signal cannot have, and cuFFT does not.
      template <class T>
      struct scaled_spectrum {
        static constexpr bool portable = true;

        real_t<T> factor;
        index_t length;

        template <class From>
        LAZULI_INLINE T operator()(const From& x, index_t frequency) const {
          const T z = convert<T>(x) * factor;
          return frequency == 0 || 2 * frequency == length ? T(z.real()) : z;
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
