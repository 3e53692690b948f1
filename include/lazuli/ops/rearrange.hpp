// Rearrangements that move no element. Of an array or view each gives a view, which can be assigned
// to; of an expression, an expression.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/array/view.hpp>
#include <lazuli/base/rearrange.hpp>
#include <lazuli/expr/traverse.hpp>

#include <type_traits>

namespace lazuli {
namespace detail {

template <class E, class Change>
auto rearranged(E& e, const Change& change) {
  return detail::rewrap<E>(detail::relayout(detail::node_of(e), change));
}

} // namespace detail

/// Axis i of the result is axis `permutation[i]` of `e`.
template <array_like E, int Count>
[[nodiscard]] auto permute_dims(E&& e, const axes<Count>& permutation) {
  static_assert(Count == detail::rank_of<E>, "lazuli: permute_dims needs every axis listed once");
  return detail::rearranged(e, [&](const auto& of) { return permute_layout(of, permutation); });
}

template <array_like E, std::size_t Count>
[[nodiscard]] auto permute_dims(E&& e, detail::braced<Count> permutation) {
  return lazuli::permute_dims(e, detail::listed<axes>(permutation));
}

/// The axes in reverse order.
template <array_like E>
[[nodiscard]] auto transpose(E&& e) {
  constexpr int rank = detail::rank_of<E>;
  axes<rank> reversed;
  for (int axis = 0; axis < rank; ++axis) {
    reversed[axis] = rank - 1 - axis;
  }
  return lazuli::permute_dims(e, reversed);
}

/// The elements in reverse order along these axes.
template <array_like E, int Count>
[[nodiscard]] auto flip(E&& e, const axes<Count>& which) {
  const unsigned set = detail::axis_set("flip", which, detail::rank_of<E>);
  return detail::rearranged(e, [&](const auto& of) { return flip_layout(of, set); });
}

template <array_like E, std::size_t Count>
  requires(Count > 1)
[[nodiscard]] auto flip(E&& e, detail::braced<Count> which) {
  return lazuli::flip(e, detail::listed<axes>(which));
}

template <array_like E>
[[nodiscard]] auto flip(E&& e, index_t axis) {
  return lazuli::flip(e, axes(axis));
}

/// Along every axis.
template <array_like E>
[[nodiscard]] auto flip(E&& e) {
  return detail::rearranged(e, [](const auto& of) { return flip_layout(of, ~0U); });
}

/// Without these axes, which must have extent 1.
template <array_like E, int Count>
[[nodiscard]] auto squeeze(E&& e, const axes<Count>& which) {
  static_assert(Count <= detail::rank_of<E>, "lazuli: squeeze names more axes than there are");
  return detail::rearranged(e, [&](const auto& of) { return squeeze_layout(of, which); });
}

template <array_like E, std::size_t Count>
  requires(Count > 1)
[[nodiscard]] auto squeeze(E&& e, detail::braced<Count> which) {
  return lazuli::squeeze(e, detail::listed<axes>(which));
}

template <array_like E>
[[nodiscard]] auto squeeze(E&& e, index_t axis) {
  return lazuli::squeeze(e, axes(axis));
}

/// With a new axis of extent 1, which is axis `axis` of the result.
template <array_like E>
[[nodiscard]] auto expand_dims(E&& e, index_t axis = 0) {
  return detail::rearranged(e, [&](const auto& of) { return expand_layout(of, axis); });
}

/// The same elements, in C order, with another shape; one extent may be -1. It never copies.
template <array_like E, int Rank>
[[nodiscard]] auto reshape(E&& e, const shape<Rank>& extents) {
  const shape<Rank> resolved = detail::resolve_shape(e.shape(), extents);
  return detail::rewrap<E>(detail::reshaped_tree(detail::node_of(e), resolved));
}

template <array_like E, std::size_t Count>
[[nodiscard]] auto reshape(E&& e, detail::braced<Count> extents) {
  return lazuli::reshape(e, detail::listed<shape>(extents));
}

template <array_like E, integer... Extents>
[[nodiscard]] auto reshape(E&& e, Extents... extents) {
  return lazuli::reshape(e, shape<sizeof...(Extents)>(extents...));
}

/// `e` repeated to fill a shape. The result cannot be written to.
template <array_like E, int Rank>
[[nodiscard]] auto broadcast_to(const E& e, const shape<Rank>& extents) {
  static_assert(Rank >= detail::rank_of<E>, "lazuli: broadcast_to cannot lower the rank");
  detail::check_shape(extents, sizeof(detail::value_t<E>));
  detail::check_broadcast(e.shape(), extents);
  auto result =
      detail::rearranged(e, [&](const auto& of) { return broadcast_layout(of, extents); });
  if constexpr (array_or_view<E>) {
    return detail::as_view<const detail::value_t<E>>(detail::node_of(result));
  } else {
    return result;
  }
}

template <array_like E, std::size_t Count>
[[nodiscard]] auto broadcast_to(E&& e, detail::braced<Count> extents) {
  return lazuli::broadcast_to(e, detail::listed<shape>(extents));
}

} // namespace lazuli
