// Operations on the bits of integers and bools.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/expr/functions/bitwise.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/arithmetic.hpp>

#include <concepts>

namespace lazuli {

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
