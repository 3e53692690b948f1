// Functions that choose between their operands.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/indexing.hpp>
#include <lazuli/expr/functions/select.hpp>
#include <lazuli/ops/apply.hpp>

#include <cmath>
#include <concepts>
#include <limits>
#include <type_traits>
#include <utility>

namespace lazuli {

/// A NaN on either side gives NaN.
LAZULI_BINARY(maximum, maximum)
LAZULI_BINARY(minimum, minimum)

namespace detail {

// An integer scalar beyond the far end of T limits nothing, and is as good as that end.
template <class T, bool Upper, class Limit>
decltype(auto) limit_within(Limit&& limit) {
  if constexpr (integer<T> && integer<std::remove_cvref_t<Limit>>) {
    constexpr T end = Upper ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    const bool beyond = Upper ? exactly_less(end, limit) : exactly_less(limit, end);
    return beyond ? T{end} : detail::scalar_as<T>(limit);
  } else {
    return std::forward<Limit>(limit);
  }
}

} // namespace detail

/// `minimum(maximum(x, low), high)`. An integer limit need not fit the type if it limits nothing.
template <class X, class Low, class High>
  requires operands<X, Low, High>
auto clip(X&& x, Low&& low, High&& high) {
  using T = detail::common_t<X, Low, High>;
  return detail::apply<detail::fn::clip>(std::forward<X>(x),
                                         detail::limit_within<T, false>(std::forward<Low>(low)),
                                         detail::limit_within<T, true>(std::forward<High>(high)));
}

/// `_` leaves out a limit.
template <class X, class High>
  requires operands<X, High>
auto clip(X&& x, all_t /*low*/, High&& high) {
  return lazuli::minimum(std::forward<X>(x), detail::limit_within<detail::common_t<X, High>, true>(
                                                 std::forward<High>(high)));
}

template <class X, class Low>
  requires operands<X, Low>
auto clip(X&& x, Low&& low, all_t /*high*/) {
  return lazuli::maximum(std::forward<X>(x), detail::limit_within<detail::common_t<X, Low>, false>(
                                                 std::forward<Low>(low)));
}

/// `a` where the condition is not zero, and `b` elsewhere. Both may be evaluated everywhere.
template <class Condition, class A, class B>
  requires operands<Condition, A, B>
auto where(Condition&& condition, A&& a, B&& b) {
  using T = detail::common_t<A, B>;
  using computed = detail::compute_t<T>;
  return detail::map_expression<T>(
      detail::fn::where<std::conditional_t<number<T>, computed, void>>{},
      detail::operand_node<bool>(std::forward<Condition>(condition)),
      detail::operand_node<computed>(std::forward<A>(a)),
      detail::operand_node<computed>(std::forward<B>(b)));
}

} // namespace lazuli
