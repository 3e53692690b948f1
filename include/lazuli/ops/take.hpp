// Indexing by arrays. A negative index counts from the end.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/expr/gather.hpp>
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

// The first element stands in for those out of range, so there must be one.
template <class Node>
void check_indexable(const char* operation, const Node& result, index_t source_size) {
  if (source_size == 0 && size_of(result.shape()) > 0) {
    fail<index_error>({operation, ": every index is out of range for an axis with extent 0"});
  }
}

// The same tree with a rank of To, whose axes from `first` on are its own.
template <int To, class Node>
auto placed_at(const Node& tree, int first) {
  return detail::relayout(tree, [&]<int From>(const layout<From>& own) {
    layout<To> result{{}, {}, own.offset};
    for (int axis = 0; axis < To; ++axis) {
      const bool is_own = axis >= first && axis < first + From;
      result.shape[axis] = is_own ? own.shape[axis - first] : 1;
      result.strides[axis] = is_own ? own.strides[axis - first] : 0;
    }
    return result;
  });
}

// The axes of the indices, broadcast together, stand in place of as many neighbouring axes of the
// source as there are trees of indices.
template <class Make, class Source, class... Index>
auto at_indices(const char* operation, const Make& make, Source source, int first,
                const Index&... indices) {
  constexpr int count = sizeof...(Index);
  const auto common = detail::broadcast_shapes(indices.shape()...);
  constexpr int added = decltype(common)::rank;
  constexpr int rank = Source::rank - count + added;
  static_assert(rank <= max_rank, "lazuli: the highest rank is 8");

  const shape<Source::rank> whole = source.shape();
  const auto outer_axis = [&](int axis) { return axis < first ? axis : axis - count + added; };
  shape<rank> extents;
  axes<count> free;
  for (int axis = 0; axis < added; ++axis) {
    extents[first + axis] = common[axis];
  }
  for (int axis = 0; axis < Source::rank; ++axis) {
    if (axis >= first && axis < first + count) {
      free[axis - first] = axis;
    } else {
      extents[outer_axis(axis)] = whole[axis];
    }
  }
  auto window = detail::make_window<false>(std::move(source), free, extents);
  for (int axis = 0; axis < Source::rank; ++axis) {
    if (axis < first || axis >= first + count) {
      window.follow(axis, outer_axis(axis));
    }
  }
  detail::check_indexable(operation, window, size_of(whole));
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return make(
        axis_by_axis{}, std::move(window),
        detail::checked_indices(detail::placed_at<rank>(indices, first + added - Index::rank),
                                whole[first + I])...);
  }(std::make_integer_sequence<int, count>{});
}

// The same for indices into all elements in C order.
template <class Make, class Source, class Index>
auto at_flat_checked(const char* operation, const Make& make, Source source, const Index& indices) {
  const index_t size = size_of(source.shape());
  detail::check_indexable(operation, indices, size);
  return detail::at_flat_indices(std::move(source), detail::checked_indices(indices, size), make);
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
