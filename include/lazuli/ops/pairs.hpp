// Functions with two results, to assign to `tie`. Integers give `double`.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/expr/functions/pairs.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/fuse.hpp>

#include <cmath>
#include <cstdint>
#include <utility>

namespace lazuli {
namespace detail {

template <class F, class E>
auto apply_for_two(E&& x) {
  if constexpr (check_operands<F, common_t<E>>()) {
    using T = at_least_t<common_t<E>, kind::floating>;
    using returned = decltype(F{}(compute_t<T>{}).second);
    using second = std::conditional_t<std::same_as<returned, compute_t<T>>, T, returned>;
    const auto both = detail::node_of(detail::apply<F>(std::forward<E>(x)));
    return lazuli::fuse(detail::map_expression<T>(fn::one_of_two<false>{}, both),
                        detail::map_expression<second>(fn::one_of_two<true>{}, both));
  }
}

} // namespace detail

/// A mantissa whose size is in [0.5, 1), and an `int32_t` exponent of 2.
template <array_like E>
auto frexp(E&& x) {
  return detail::apply_for_two<detail::fn::frexp>(std::forward<E>(x));
}

/// The fractional and the whole part, both with the sign of `x`.
template <array_like E>
auto modf(E&& x) {
  return detail::apply_for_two<detail::fn::modf>(std::forward<E>(x));
}

/// The sine and the cosine.
template <array_like E>
auto sincos(E&& x) {
  return detail::apply_for_two<detail::fn::sincos>(std::forward<E>(x));
}

} // namespace lazuli
