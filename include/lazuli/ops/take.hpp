// Indexing by arrays. A negative index counts from the end.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/expr/indexed.hpp>
#include <lazuli/ops/apply.hpp>

#include <type_traits>
#include <utility>

namespace lazuli {
namespace detail {

template <class... Index>
constexpr bool check_index_types() {
  constexpr bool integers = (integer<common_t<Index>> && ...);
  static_assert(integers, "lazuli: indices must be integers; use lz::astype, or lz::extract to "
                          "select with a mask");
  return integers;
}

template <class E>
auto index_node(E&& e) {
  return detail::operand_node<std::remove_cvref_t<E>>(std::forward<E>(e));
}

} // namespace detail

/// An array-like of indices, or a single one.
template <class E>
concept index_operand = array_like<E> || number<E>;

/// The elements at these positions in C order. The result has the shape of `indices`.
template <array_like E, index_operand Index>
array_like auto take(E&& e, Index&& indices) {
  if constexpr (detail::check_index_types<Index>()) {
    return detail::as_expression(
        detail::at_flat_checked("take", detail::fetching{}, detail::own_node(std::forward<E>(e)),
                                detail::index_node(std::forward<Index>(indices))));
  }
}

/// The same along one axis, whose place the axes of `indices` take.
template <array_like E, index_operand Index>
array_like auto take(E&& e, Index&& indices, index_t axis) {
  static_assert(detail::rank_of<E> > 0, "lazuli: there is no axis to take along");
  if constexpr (detail::rank_of<E> > 0 && detail::check_index_types<Index>()) {
    return detail::as_expression(
        detail::at_indices("take", detail::fetching{}, detail::own_node(std::forward<E>(e)),
                           detail::check_axis("take", axis, detail::rank_of<E>),
                           detail::index_node(std::forward<Index>(indices))));
  }
}

/// NumPy's `e[i, j, ...]`: the indices, broadcast together, select along the leading axes.
template <array_like E, index_operand... Index>
array_like auto gather(E&& e, Index&&... indices) {
  constexpr bool fits = sizeof...(Index) > 0 && int{sizeof...(Index)} <= detail::rank_of<E>;
  static_assert(fits, "lazuli: gather needs indices for at least one axis, and at most for all");
  if constexpr (fits && detail::check_index_types<Index...>()) {
    return detail::as_expression(
        detail::at_indices("gather", detail::fetching{}, detail::own_node(std::forward<E>(e)), 0,
                           detail::index_node(std::forward<Index>(indices))...));
  }
}

/// At each position, the element that `indices` names along `axis`. Other axes broadcast.
template <array_like E, array_like Index>
array_like auto take_along_axis(E&& e, Index&& indices, index_t axis = -1) {
  constexpr int rank = detail::rank_of<E>;
  constexpr bool fits = rank > 0 && rank == detail::rank_of<Index>;
  static_assert(fits, "lazuli: take_along_axis needs indices of the operand's own rank");
  if constexpr (fits && detail::check_index_types<Index>()) {
    const int along = detail::check_axis("take_along_axis", axis, rank);
    const shape<rank> whole = e.shape();
    shape<rank> others = whole;
    others[along] = indices.shape(along);
    auto window =
        detail::make_window<false>(detail::own_node(std::forward<E>(e)), axes(along), others);
    for (int each = 0; each < rank; ++each) {
      if (each != along) {
        window.follow(each, each);
      }
    }
    auto node = detail::fetching{}(
        detail::axis_by_axis{}, std::move(window),
        detail::checked_indices(detail::own_node(std::forward<Index>(indices)), whole[along]));
    detail::check_indexable("take_along_axis", node, whole[along]);
    return detail::as_expression(std::move(node));
  }
}

} // namespace lazuli
