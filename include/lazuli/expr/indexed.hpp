// Builds the trees that read or locate the elements of another at computed indices.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/expr/gather.hpp>
#include <lazuli/expr/traverse.hpp>

#include <utility>

namespace lazuli::detail {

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
    } else if constexpr (count < Source::rank) {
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

} // namespace lazuli::detail
