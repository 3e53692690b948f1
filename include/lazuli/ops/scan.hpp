// Running totals. Without an axis a scan takes all elements in C order, and gives a vector.
#pragma once

#include <lazuli/expr/scan.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/reducing.hpp>

#include <type_traits>
#include <utility>

namespace lazuli {

namespace detail {

// The initial value of an inclusive scan is `nullptr`.
template <class T, class Op, class Initial, class E, class... Axis>
auto scan_of([[maybe_unused]] const char* operation, Op op, const Initial& initial, E&& e,
             Axis... axis) {
  constexpr bool exclusive = !std::is_null_pointer_v<Initial>;
  constexpr bool flat = sizeof...(Axis) == 0 || rank_of<E> <= 1;
  const int along = (0 + ... + check_axis(operation, to_index(axis), rank_of<E>));
  check_shape(e.shape(), sizeof(T));
  scan_node<scanner<T, Op, exclusive>, node_t<E>, flat, flat ? 1 : rank_of<E>> node{
      {std::move(op), initial}, detail::own_node(std::forward<E>(e)), along, next_origin(), {}};
  node.layout = node.results();
  return detail::as_expression(std::move(node));
}

} // namespace detail

/// Integers add up in 64 bits, and 16-bit floats in `float`.
template <array_like E, class... Axis>
  requires scan_axis<Axis...>
auto cumsum(E&& e, Axis... axis) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>()) {
    return detail::scan_of<detail::total_t<detail::value_t<E>>>(
        "cumsum", detail::fn::add{}, nullptr, std::forward<E>(e), axis...);
  }
}

template <array_like E, class... Axis>
  requires scan_axis<Axis...>
auto cumprod(E&& e, Axis... axis) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>()) {
    return detail::scan_of<detail::total_t<detail::value_t<E>>>(
        "cumprod", detail::fn::multiply{}, nullptr, std::forward<E>(e), axis...);
  }
}

/// Element i is `op` over the elements up to and including i. It need only be associative.
template <array_like E, class Op, class... Axis>
  requires scan_axis<Axis...>
auto inclusive_scan(E&& e, Op op, Axis... axis) {
  using T = detail::compute_t<detail::value_t<E>>;
  return detail::scan_of<T>("inclusive_scan", detail::user_operator<T>(std::move(op)), nullptr,
                            std::forward<E>(e), axis...);
}

/// Element i is `op` over `initial` and the elements before i.
template <array_like E, element Initial, class Op, class... Axis>
  requires(scan_axis<Axis...> && !integer<Op>)
auto exclusive_scan(E&& e, const Initial& initial, Op op, Axis... axis) {
  using T = detail::accumulated_t<E, Initial>;
  const T first = detail::scalar_as<T>(initial);
  return detail::scan_of<T>("exclusive_scan", detail::user_operator<T>(std::move(op)), first,
                            std::forward<E>(e), axis...);
}

/// The same with addition, in the type of `cumsum`.
template <array_like E, number Initial, class... Axis>
  requires scan_axis<Axis...>
auto exclusive_scan(E&& e, const Initial& initial, Axis... axis) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>()) {
    using T = detail::total_t<detail::accumulated_t<E, Initial>>;
    const T first = detail::scalar_as<T>(initial);
    return detail::scan_of<T>("exclusive_scan", detail::fn::add{}, first, std::forward<E>(e),
                              axis...);
  }
}

} // namespace lazuli
