// Division by a number known before the launch, as a multiplication and a shift.
#pragma once

#include <lazuli/base/portable.hpp>
#include <lazuli/base/shape.hpp>

#include <bit>
#include <cstdint>

LAZULI_PORTABLE(
    divisor, namespace lazuli::detail {
      LAZULI_INLINE std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
        LAZULI_IF_DEVICE({ return __umul64hi(a, b); })
        LAZULI_IF_HOST({ return static_cast<std::uint64_t>((__uint128_t{a} * b) >> 64); })
      }

      // Exact for dividends and divisors below 2^31 (Granlund and Montgomery, 1994).
      struct divisor {
        std::uint32_t value = 1;
        std::uint32_t shift = 0;
        std::uint32_t magic = 1;

        // Divides n in place and returns the remainder.
        LAZULI_INLINE std::uint32_t take_from(std::uint32_t& n) const {
          const auto high = static_cast<std::uint32_t>((std::uint64_t{n} * magic) >> 32);
          const std::uint32_t quotient = (high + n) >> shift;
          const std::uint32_t remainder = n - quotient * value;
          n = quotient;
          return remainder;
        }

        [[nodiscard]] LAZULI_INLINE std::uint32_t quotient_of(std::uint32_t n) const {
          take_from(n);
          return n;
        }
      };

      // The same below 2^63.
      struct wide_divisor {
        index_t value = 1;
        index_t shift = 0;
        std::uint64_t magic = 1;

        LAZULI_INLINE index_t take_from(index_t& n) const {
          const auto whole = static_cast<std::uint64_t>(n);
          const auto quotient = static_cast<index_t>((high_product(whole, magic) + whole) >> shift);
          const index_t remainder = n - quotient * value;
          n = quotient;
          return remainder;
        }

        [[nodiscard]] LAZULI_INLINE index_t quotient_of(index_t n) const {
          take_from(n);
          return n;
        }
      };
    })

namespace lazuli::detail {

// The fewest bits that count this many things.
constexpr int bits_for(index_t count) {
  return count <= 1 ? 0 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

inline divisor make_divisor(index_t value) {
  const auto d = static_cast<std::uint32_t>(value);
  const auto shift = static_cast<std::uint32_t>(bits_for(d));
  return {d, shift, static_cast<std::uint32_t>((((std::uint64_t{1} << shift) - d) << 32) / d) + 1};
}

inline wide_divisor make_wide_divisor(index_t value) {
  value = larger(value, 1);
  const int shift = bits_for(value);
  const auto d = static_cast<std::uint64_t>(value);
  return {value, shift,
          static_cast<std::uint64_t>((((__uint128_t{1} << shift) - d) << 64) / d) + 1};
}

} // namespace lazuli::detail
