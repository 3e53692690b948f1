// Division by a number known before the launch, as a multiplication and a shift.
#pragma once

#include <lazuli/base/config.hpp>

#include <bit>
#include <cstdint>

namespace lazuli::detail {

// Exact for dividends and divisors below 2^31 (Granlund and Montgomery, 1994).
class divisor {
public:
  divisor() = default;

  explicit divisor(std::uint32_t value)
      : value_(value), shift_(static_cast<std::uint32_t>(std::bit_width(value - 1))),
        magic_(static_cast<std::uint32_t>((((std::uint64_t{1} << shift_) - value) << 32) / value) +
               1) {}

  // Divides n in place and returns the remainder.
  LAZULI_INLINE std::uint32_t take_from(std::uint32_t& n) const {
    const auto high = static_cast<std::uint32_t>((std::uint64_t{n} * magic_) >> 32);
    const std::uint32_t quotient = (high + n) >> shift_;
    const std::uint32_t remainder = n - quotient * value_;
    n = quotient;
    return remainder;
  }

private:
  std::uint32_t value_ = 1;
  std::uint32_t shift_ = 0;
  std::uint32_t magic_ = 1;
};

} // namespace lazuli::detail
