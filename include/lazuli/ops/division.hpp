// Quotients and remainders. Nothing traps: an integer divided by zero gives 0.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/expr/functions/division.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/arithmetic.hpp>

#include <cmath>
#include <concepts>
#include <type_traits>

namespace lazuli {

/// Integers truncate, as in C++.
LAZULI_BINARY(operator/, quotient)
LAZULI_BINARY(operator%, modulo)

/// Integers give `double`.
LAZULI_BINARY(divide, divide)
LAZULI_UNARY(reciprocal, reciprocal)

/// Python's `//` and `%`: the remainder has the sign of the divisor.
LAZULI_BINARY(floor_divide, floor_divide)
LAZULI_BINARY(remainder, remainder)

/// The remainder with the sign of the dividend.
LAZULI_BINARY(fmod, fmod)

} // namespace lazuli
