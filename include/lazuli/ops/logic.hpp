// Comparisons, and the logical operations on their results.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/expr/functions/logic.hpp>
#include <lazuli/ops/apply.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli {
namespace detail {

// An integer scalar keeps its own type, so that it compares correctly even if it does not fit.
// A floating scalar is rounded to the array's type, so that `array_of_tenths == 0.1` holds.
template <class F, class... E>
auto apply_comparison(E&&... e) {
  using T = common_t<E...>;
  if constexpr (!check_operands<F, T>()) {
  } else if constexpr (std::integral<T>) {
    return detail::map_expression<bool>(
        F{}, detail::operand_node<std::remove_cvref_t<E>>(std::forward<E>(e))...);
  } else {
    return detail::apply_to_nodes<F, T>(detail::operand_node<T>(std::forward<E>(e))...);
  }
}

// Whatever is not zero is true.
template <class F, class... E>
auto apply_logic(E&&... e) {
  if constexpr ((check_operands<takes_any, common_t<E>>() && ...)) {
    return detail::apply_to_nodes<F, bool>(detail::operand_node<bool>(std::forward<E>(e))...);
  }
}

} // namespace detail

LAZULI_BINARY_BY(apply_comparison, operator==, equal)
LAZULI_BINARY_BY(apply_comparison, operator!=, not_equal)
LAZULI_BINARY_BY(apply_comparison, operator<, less)
LAZULI_BINARY_BY(apply_comparison, operator<=, less_equal)
LAZULI_BINARY_BY(apply_comparison, operator>, greater)
LAZULI_BINARY_BY(apply_comparison, operator>=, greater_equal)

LAZULI_BINARY_BY(apply_comparison, equal, equal)
LAZULI_BINARY_BY(apply_comparison, not_equal, not_equal)
LAZULI_BINARY_BY(apply_comparison, less, less)
LAZULI_BINARY_BY(apply_comparison, less_equal, less_equal)
LAZULI_BINARY_BY(apply_comparison, greater, greater)
LAZULI_BINARY_BY(apply_comparison, greater_equal, greater_equal)

/// Both sides are always evaluated.
LAZULI_BINARY_BY(apply_logic, operator&&, logical_and)
LAZULI_BINARY_BY(apply_logic, operator||, logical_or)
LAZULI_BINARY_BY(apply_logic, logical_and, logical_and)
LAZULI_BINARY_BY(apply_logic, logical_or, logical_or)
LAZULI_BINARY_BY(apply_logic, logical_xor, logical_xor)

template <array_like E>
auto logical_not(E&& x) {
  return detail::apply_logic<detail::fn::logical_not>(std::forward<E>(x));
}

template <array_like E>
auto operator!(E&& x) {
  return lazuli::logical_not(std::forward<E>(x));
}

} // namespace lazuli
