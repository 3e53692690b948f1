// Division by a number known before the launch, as a multiplication and a shift.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/shape.hpp>

#include <bit>
#include <cstdint>

namespace lazuli::detail {

// The fewest bits that count this many things.
constexpr int bits_for(index_t count) {
  return count <= 1 ? 0 : static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

LAZULI_INLINE std::uint64_t high_product(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return static_cast<std::uint64_t>((__uint128_t{a} * b) >> 64);
#endif
}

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

// The same below 2^63.
class wide_divisor {
public:
  wide_divisor() = default;

  explicit wide_divisor(index_t value) : value_(larger(value, 1)), shift_(bits_for(value_)) {
    const auto d = static_cast<std::uint64_t>(value_);
    magic_ = static_cast<std::uint64_t>((((__uint128_t{1} << shift_) - d) << 64) / d) + 1;
  }

  // Divides n in place and returns the remainder.
  LAZULI_INLINE index_t take_from(index_t& n) const {
    const auto whole = static_cast<std::uint64_t>(n);
    const auto quotient = static_cast<index_t>((high_product(whole, magic_) + whole) >> shift_);
    const index_t remainder = n - quotient * value_;
    n = quotient;
    return remainder;
  }

private:
  index_t value_ = 1;
  int shift_ = 0;
  std::uint64_t magic_ = 1;
};

} // namespace lazuli::detail
