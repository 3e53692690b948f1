// + - * and their relatives. Integer overflow wraps.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli {

LAZULI_BINARY(operator+, add)
LAZULI_BINARY(operator-, subtract)
LAZULI_BINARY(operator*, multiply)
LAZULI_UNARY(operator+, positive)
LAZULI_UNARY(operator-, negative)

LAZULI_BINARY(add, add)
LAZULI_BINARY(subtract, subtract)
LAZULI_BINARY(multiply, multiply)
LAZULI_UNARY(positive, positive)
LAZULI_UNARY(negative, negative)
LAZULI_UNARY(square, square)
LAZULI_UNARY(abs, abs)
LAZULI_UNARY(sign, sign)

/// Integers give an integer. A negative scalar exponent then throws `value_error`.
template <class A, class B>
  requires operands<A, B>
auto pow(A&& base, B&& exponent) {
  if constexpr (std::signed_integral<std::remove_cvref_t<B>> &&
                std::integral<detail::common_t<A, B>>) {
    if (exponent < 0) {
      detail::fail<value_error>(
          {"pow: integers cannot be raised to the negative power ", exponent});
    }
  }
  return detail::apply<detail::fn::pow>(std::forward<A>(base), std::forward<B>(exponent));
}

/// `a * b + c` with one rounding.
template <class A, class B, class C>
  requires operands<A, B, C>
auto fma(A&& a, B&& b, C&& c) {
  return detail::apply<detail::fn::fma>(std::forward<A>(a), std::forward<B>(b), std::forward<C>(c));
}

} // namespace lazuli
