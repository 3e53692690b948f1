// Two normal numbers from two words of random bits. The math libraries of host and device differ in
// their last bits, so this uses only operations that IEEE 754 rounds in one way, and adds to a
// product only by `fma`, which leaves a compiler nothing to contract.
#pragma once

#include <lazuli/base/convert.hpp>
#include <lazuli/base/portable.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <type_traits>

LAZULI_PORTABLE(
    box_muller, namespace lazuli::detail {
      template <std::floating_point T>
      class box_muller {
        static constexpr bool single = std::same_as<T, float>;

      public:
        using word = std::conditional_t<single, std::uint32_t, std::uint64_t>;

        LAZULI_INLINE static void fill(T* two, word for_radius, word for_angle) {
          // The two highest bits choose a quarter turn, and the rest an angle within an eighth of
          // it.
          constexpr auto per_unit =
              static_cast<T>(0.78539816339744830962) / (word{1} << (bits - 1));
          const T angle = static_cast<T>(static_cast<signed_word>(for_angle << 2)) * per_unit;
          const T radius = root(minus_twice_log(for_radius));
          const T square = angle * angle;
          const T cosine = taylor<0, single ? 10 : 18>(square);
          const T sine = taylor<1, single ? 9 : 17>(square) * angle;
          const auto quarter = static_cast<int>(for_angle >> (bits - 2));
          const T signed_radius = quarter >= 2 ? -radius : radius;
          two[0] = signed_radius * (quarter % 2 == 0 ? cosine : -sine);
          two[1] = signed_radius * (quarter % 2 == 0 ? sine : cosine);
        }

      private:
        using signed_word = std::make_signed_t<word>;
        static constexpr int bits = 8 * sizeof(word);
        static constexpr int fraction_bits = single ? 23 : 52;

        // The terms of the cosine or the sine from x^Power to x^Last, divided by x^Power.
        template <int Power, int Last>
        LAZULI_INLINE static T taylor(T square) {
          constexpr auto coefficient = static_cast<T>(signed_inverse_factorial(Power));
          if constexpr (Power == Last) {
            return coefficient;
          } else {
            return std::fma(taylor<Power + 2, Last>(square), square, coefficient);
          }
        }

        LAZULI_INLINE static constexpr double signed_inverse_factorial(int n) {
          double factorial = n / 2 % 2 == 0 ? 1 : -1;
          for (int i = 2; i <= n; ++i) {
            factorial *= i;
          }
          return 1 / factorial;
        }

        // The same for atanh.
        template <int Power, int Last>
        LAZULI_INLINE static T odd_reciprocals(T square) {
          constexpr auto coefficient = static_cast<T>(1.0 / Power);
          if constexpr (Power == Last) {
            return coefficient;
          } else {
            return std::fma(odd_reciprocals<Power + 2, Last>(square), square, coefficient);
          }
        }

        // Of (given | 1) / 2^bits, taken apart as m * 2^e with m within a factor of sqrt(2) of 1.
        LAZULI_INLINE static T minus_twice_log(word given) {
          const auto pattern = same_bits<word>(static_cast<T>(given | 1U));
          const word e =
              (pattern - same_bits<word>(static_cast<T>(0.70710678118654752440))) >> fraction_bits;
          const auto m = same_bits<T>(pattern - (e << fraction_bits));
          const T s = quotient(1 - m, 1 + m);
          const T minus_half_log = odd_reciprocals<1, single ? 9 : 21>(s * s) * s;
          return 4 * std::fma(static_cast<T>(bits - static_cast<int>(e)),
                              static_cast<T>(0.34657359027997265471), minus_half_log);
        }

        // A program's flags may have made the device's plain float operations approximate.
        LAZULI_INLINE static T quotient(T a, T b) {
          LAZULI_IF_DEVICE({
            if constexpr (single) {
              return __fdiv_rn(a, b);
            }
          })
          return a / b;
        }

        LAZULI_INLINE static T root(T x) {
          LAZULI_IF_DEVICE({
            if constexpr (single) {
              return __fsqrt_rn(x);
            }
          })
          return std::sqrt(x);
        }
      };
    })
