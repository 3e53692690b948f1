// Operations on the bits of integers and bools.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/arithmetic.hpp>

#include <concepts>

namespace lazuli {
namespace detail::fn {

using takes_bits = takes<kind::boolean, kind::integer>;

struct bitwise_and : takes_bits {
  template <class T>
  LAZULI_INLINE T operator()(T a, T b) const {
    return static_cast<T>(a & b);
  }
};

struct bitwise_or : takes_bits {
  template <class T>
  LAZULI_INLINE T operator()(T a, T b) const {
    return static_cast<T>(a | b);
  }
};

struct bitwise_xor : takes_bits {
  template <class T>
  LAZULI_INLINE T operator()(T a, T b) const {
    return static_cast<T>(a ^ b);
  }
};

struct bitwise_invert : takes_bits {
  template <class T>
  LAZULI_INLINE T operator()(T x) const {
    if constexpr (std::same_as<T, bool>) {
      return !x;
    } else {
      return static_cast<T>(~x);
    }
  }
};

template <class T>
LAZULI_INLINE bool shifts_everything_out(T count) {
  return fn::wrapping(count) >= sizeof(T) * 8;
}

struct left_shift : takes<kind::integer, kind::integer> {
  template <class T>
  LAZULI_INLINE T operator()(T x, T count) const {
    return fn::shifts_everything_out(count) ? T{0} : static_cast<T>(fn::wrapping(x) << count);
  }
};

struct right_shift : takes<kind::integer, kind::integer> {
  template <class T>
  LAZULI_INLINE T operator()(T x, T count) const {
    if (fn::shifts_everything_out(count)) {
      return exactly_less(x, 0) ? static_cast<T>(-1) : T{0};
    }
    return static_cast<T>(x >> count);
  }
};

} // namespace detail::fn

LAZULI_BINARY(operator&, bitwise_and)
LAZULI_BINARY(operator|, bitwise_or)
LAZULI_BINARY(operator^, bitwise_xor)
LAZULI_UNARY(operator~, bitwise_invert)

LAZULI_BINARY(bitwise_and, bitwise_and)
LAZULI_BINARY(bitwise_or, bitwise_or)
LAZULI_BINARY(bitwise_xor, bitwise_xor)
LAZULI_UNARY(bitwise_invert, bitwise_invert)

/// A count that is negative, or the width of the type or more, shifts every bit out.
LAZULI_BINARY(operator<<, left_shift)
LAZULI_BINARY(operator>>, right_shift)
LAZULI_BINARY(bitwise_left_shift, left_shift)
LAZULI_BINARY(bitwise_right_shift, right_shift)

} // namespace lazuli
