// Conversion of one value, defined for every input and the same in both spaces.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/base/types.hpp>

#include <cuda/std/limits>

#include <concepts>
#include <cstdint>
#include <type_traits>

LAZULI_PORTABLE(
    convert, namespace lazuli::detail {
      // Room for a T that need not have a default constructor.
      template <class T>
      union uninitialized {
        T value;
        LAZULI_INLINE uninitialized() {
        } // NOLINT(modernize-use-equals-default): that would be deleted
      };

      // std::bit_cast for both spaces. By value, or nvcc reads memory a byte at a time.
      template <class To, class From>
      LAZULI_INLINE To same_bits(From from) {
        return __builtin_bit_cast(To, from);
      }

      template <std::integral To, std::floating_point From>
      LAZULI_INLINE To saturate(From x) {
        constexpr To lowest = cuda::std::numeric_limits<To>::min();
        constexpr To highest = cuda::std::numeric_limits<To>::max();
        if (x >= static_cast<From>(highest)) {
          return highest;
        }
        if (x > static_cast<From>(lowest)) {
          return static_cast<To>(x);
        }
        return x < 0 ? lowest : To{0}; // NaN has failed every comparison
      }

      // Wider types go through double, because going through float would round twice.
      template <narrow_float To, class From>
      LAZULI_INLINE To round_to_narrow(From x) {
        constexpr bool exact_as_float = std::same_as<From, float> || sizeof(From) <= 2;
        if constexpr (std::same_as<To, half>) {
          return exact_as_float ? __float2half(static_cast<float>(x))
                                : __double2half(static_cast<double>(x));
        } else {
          return exact_as_float ? __float2bfloat16(static_cast<float>(x))
                                : __double2bfloat16(static_cast<double>(x));
        }
      }

      // Floating to integer saturates and maps NaN to 0; complex to real takes the real part.
      template <class To, class From>
      LAZULI_INLINE To convert(const From& x) {
        if constexpr (std::same_as<To, From>) {
          return x;
        } else if constexpr (std::same_as<From, half>) {
          return detail::convert<To>(__half2float(x));
        } else if constexpr (std::same_as<From, bfloat16>) {
          return detail::convert<To>(__bfloat162float(x));
        } else if constexpr (standard_complex<From>) {
          return detail::convert<To>(detail::same_bits<compute_t<From>>(x));
        } else if constexpr (standard_complex<To>) {
          return detail::same_bits<To>(detail::convert<compute_t<To>>(x));
        } else if constexpr (std::same_as<To, bool>) {
          return x != From{};
        } else if constexpr (complex_number<To> && complex_number<From>) {
          return To(static_cast<real_t<To>>(x.real()), static_cast<real_t<To>>(x.imag()));
        } else if constexpr (complex_number<To>) {
          return To(static_cast<real_t<To>>(x));
        } else if constexpr (complex_number<From>) {
          return detail::convert<To>(x.real());
        } else if constexpr (narrow_float<To>) {
          return detail::round_to_narrow<To>(x);
        } else if constexpr (std::integral<To> && std::floating_point<From>) {
          return detail::saturate<To>(x);
        } else {
          return static_cast<To>(x);
        }
      }

      template <class T>
      LAZULI_INLINE compute_t<T> computed(const T& value) {
        return detail::convert<compute_t<T>>(value);
      }

      // a < b by value, whatever the sizes and signs of the two types.
      template <std::integral A, std::integral B>
      LAZULI_INLINE constexpr bool exactly_less(A a, B b) {
        using wide =
            std::conditional_t<(sizeof(A) > 4 || sizeof(B) > 4), std::uint64_t, std::uint32_t>;
        if constexpr (std::is_signed_v<decltype(+a)> == std::is_signed_v<decltype(+b)>) {
          return +a < +b;
        } else if constexpr (std::is_signed_v<A>) {
          return a < 0 || static_cast<wide>(a) < static_cast<wide>(b);
        } else {
          return b > 0 && static_cast<wide>(a) < static_cast<wide>(b);
        }
      }
    })
