// The functors for rounding, and for the class, sign and exponent of a number.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/expr/functions/complex.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>

LAZULI_PORTABLE(
    floating, namespace lazuli::detail::fn {
      enum class toward : std::uint8_t { nearest, below, above, zero };

      template <toward Direction>
      struct rounding
          : takes<kind::boolean, Direction == toward::nearest ? kind::complex : kind::floating> {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          if constexpr (std::integral<T>) {
            return x;
          } else if constexpr (complex_number<T>) {
            return {std::rint(x.real()), std::rint(x.imag())};
          } else if constexpr (Direction == toward::nearest) {
            return std::rint(x);
          } else if constexpr (Direction == toward::below) {
            return std::floor(x);
          } else if constexpr (Direction == toward::above) {
            return std::ceil(x);
          } else {
            return std::trunc(x);
          }
        }
      };

      struct isnan : takes_floating {
        template <class T>
        LAZULI_INLINE bool operator()(T x) const {
          return std::isnan(part<0>{}(x)) || std::isnan(part<1>{}(x));
        }
      };

      struct isinf : takes_floating {
        template <class T>
        LAZULI_INLINE bool operator()(T x) const {
          return std::isinf(part<0>{}(x)) || std::isinf(part<1>{}(x));
        }
      };

      struct isfinite : takes_floating {
        template <class T>
        LAZULI_INLINE bool operator()(T x) const {
          return std::isfinite(part<0>{}(x)) && std::isfinite(part<1>{}(x));
        }
      };

      struct signbit : takes_real_floating {
        template <class T>
        LAZULI_INLINE bool operator()(T x) const {
          return std::signbit(x);
        }
      };

      struct fabs : takes_real_floating {
        template <class T>
        LAZULI_INLINE T operator()(T x) const {
          return std::fabs(x);
        }
      };

      struct copysign : takes_real_floating {
        template <class T>
        LAZULI_INLINE T operator()(T x, T sign) const {
          return std::copysign(x, sign);
        }
      };

      // Steps among the values of Stored, which may be fewer than those of the type it is computed
      // in.
      template <class Stored>
      struct nextafter {
        static constexpr bool portable = true;

        template <class T>
        LAZULI_INLINE T operator()(T from, T to) const {
          if constexpr (narrow_float<Stored>) {
            const auto start = convert<Stored>(from);
            from = convert<float>(start);
            if (!(from < to || from > to)) {
              return from == to ? to : from + to;
            }
            const int bits = from == 0 ? (to < 0 ? 0x8000 : 0) : same_bits<std::uint16_t>(start);
            const bool outward = from == 0 || (from < to) == (from > 0);
            return convert<float>(
                same_bits<Stored>(static_cast<std::uint16_t>(bits + (outward ? 1 : -1))));
          } else {
            return std::nextafter(from, to);
          }
        }
      };

      template <class T>
      struct ldexp {
        static constexpr bool portable = true;

        template <class X, class N>
        LAZULI_INLINE T operator()(X x, N exponent) const {
          constexpr int limit = 1 << 16; // already takes any number to 0 or infinity
          const int clamped = exactly_less(limit, exponent)    ? limit
                              : exactly_less(exponent, -limit) ? -limit
                                                               : static_cast<int>(exponent);
          return std::ldexp(convert<T>(x), clamped);
        }
      };
    })
