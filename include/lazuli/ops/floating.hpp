// Functions of how a floating-point number is represented: rounding, class, sign and exponent.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/expr/functions/floating.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <utility>

namespace lazuli {

/// Integers stay as they are. `round` takes halves to the even neighbour.
LAZULI_UNARY(round, rounding<detail::fn::toward::nearest>)
LAZULI_UNARY(floor, rounding<detail::fn::toward::below>)
LAZULI_UNARY(ceil, rounding<detail::fn::toward::above>)
LAZULI_UNARY(trunc, rounding<detail::fn::toward::zero>)

LAZULI_UNARY(isnan, isnan)
LAZULI_UNARY(isinf, isinf)
LAZULI_UNARY(isfinite, isfinite)
LAZULI_UNARY(signbit, signbit)
LAZULI_UNARY(fabs, fabs)
LAZULI_BINARY(copysign, copysign)

/// The next value of the result's type after `from`, in the direction of `to`.
template <class A, class B>
  requires operands<A, B>
auto nextafter(A&& from, B&& to) {
  if constexpr (detail::check_operands<detail::takes_real, detail::common_t<A, B>>()) {
    using T = detail::at_least_t<detail::common_t<A, B>, detail::kind::floating>;
    return detail::apply_to_nodes<detail::fn::nextafter<T>, T>(
        detail::operand_node<T>(std::forward<A>(from)),
        detail::operand_node<T>(std::forward<B>(to)));
  }
}

/// `x` times 2 to the power of an integer. The exponent has no say in the result's type.
template <class X, class N>
  requires operands<X, N>
auto ldexp(X&& x, N&& exponent) {
  using integers = detail::takes<detail::kind::boolean, detail::kind::integer>;
  if constexpr (detail::check_operands<detail::takes_real, detail::common_t<X>>() &&
                detail::check_operands<integers, detail::common_t<N>>()) {
    using T = detail::at_least_t<detail::common_t<X>, detail::kind::floating>;
    return detail::map_expression<T>(
        detail::fn::ldexp<detail::compute_t<T>>{}, detail::operand_node<T>(std::forward<X>(x)),
        detail::operand_node<detail::common_t<N>>(std::forward<N>(exponent)));
  }
}

} // namespace lazuli
