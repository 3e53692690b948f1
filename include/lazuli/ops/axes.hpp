// More rearrangements that move no element. Of an array or view each gives views, and of an
// expression, expressions.
#pragma once

#include <lazuli/expr/window.hpp>
#include <lazuli/ops/rearrange.hpp>

#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

namespace lazuli {

using detail::broadcast_shapes;

/// These axes at those places, and the others in their order.
template <array_like E, int Count>
[[nodiscard]] array_like auto moveaxis(E&& e, const axes<Count>& source,
                                       const axes<Count>& destination) {
  constexpr int rank = detail::rank_of<E>;
  const unsigned moved = detail::axis_set("moveaxis", source, rank);
  const unsigned taken = detail::axis_set("moveaxis", destination, rank);
  axes<rank> order;
  for (int from = 0, to = 0; to < rank; ++to) {
    while (detail::has_axis(moved, from)) {
      ++from;
    }
    order[to] = detail::has_axis(taken, to) ? 0 : from++;
  }
  for (int i = 0; i < Count; ++i) {
    order[detail::check_axis("moveaxis", destination[i], rank)] = source[i];
  }
  return lazuli::permute_dims(e, order);
}

template <array_like E>
[[nodiscard]] array_like auto moveaxis(E&& e, index_t source, index_t destination) {
  return lazuli::moveaxis(e, axes(source), axes(destination));
}

/// The last two axes swapped.
template <array_like E>
[[nodiscard]] array_like auto matrix_transpose(E&& e) {
  static_assert(detail::rank_of<E> >= 2, "lazuli: matrix_transpose needs at least two axes");
  return lazuli::moveaxis(e, -1, -2);
}

/// With new axes of extent 1, which are these axes of the result.
template <array_like E, int Count>
[[nodiscard]] array_like auto expand_dims(E&& e, const axes<Count>& added) {
  constexpr int rank = detail::rank_of<E> + Count;
  static_assert(rank <= max_rank, "lazuli: the highest rank is 8");
  const unsigned set = detail::axis_set("expand_dims", added, rank);
  return detail::rearranged(e, [&](const auto& of) {
    detail::layout<rank> result{{}, {}, of.offset};
    for (int from = 0, to = 0; to < rank; ++to) {
      result.shape[to] = detail::has_axis(set, to) ? 1 : of.shape[from];
      result.strides[to] = detail::has_axis(set, to) ? 0 : of.strides[from++];
    }
    return result;
  });
}

/// A `std::vector` of the slices along an axis.
template <array_like E>
[[nodiscard]] auto unstack(E&& e, index_t axis = 0) {
  static_assert(detail::rank_of<E> > 0, "lazuli: there is no axis to unstack");
  auto slices = lazuli::moveaxis(e, detail::check_axis("unstack", axis, detail::rank_of<E>), 0);
  std::vector<decltype(slices(0, ellipsis))> parts;
  parts.reserve(static_cast<std::size_t>(slices.shape(0)));
  for (index_t i = 0; i < slices.shape(0); ++i) {
    parts.push_back(slices(i, ellipsis));
  }
  return parts;
}

/// A `std::tuple` of the operands, each broadcast to the shape that they have together.
template <array_like... E>
  requires(sizeof...(E) > 0)
[[nodiscard]] auto broadcast_arrays(const E&... e) {
  const auto extents = detail::broadcast_shapes(e.shape()...);
  return std::make_tuple(lazuli::broadcast_to(e, extents)...);
}

/// The elements `e(..., i, i + offset)`, or those of two other axes, along a new last axis.
template <array_like E>
[[nodiscard]] array_like auto diagonal(E&& e, index_t offset = 0, index_t axis1 = -2,
                                       index_t axis2 = -1) {
  constexpr int rank = detail::rank_of<E>;
  static_assert(rank >= 2, "lazuli: a diagonal needs at least two axes");
  detail::axis_set("diagonal", axes(axis1, axis2), rank);
  auto matrices = lazuli::moveaxis(e, axes(axis1, axis2), axes(-2, -1));
  const index_t rows = matrices.shape(-2);
  const index_t columns = matrices.shape(-1);
  const index_t row = -detail::larger(detail::smaller(offset, 0), -rows);
  const index_t column = detail::smaller(detail::larger(offset, 0), columns);
  const index_t length = detail::smaller(rows - row, columns - column);
  return detail::rearranged(matrices, [&](detail::layout<rank> of) {
    of.offset += length > 0 ? row * of.strides[rank - 2] + column * of.strides[rank - 1] : 0;
    of.strides[rank - 2] += length > 1 ? of.strides[rank - 1] : 0;
    of.shape[rank - 2] = length;
    of.shape[rank - 1] = 1;
    return detail::squeeze_layout(of, axes(-1));
  });
}

/// Every `step`-th run of `width` neighbours along an axis, along a new last axis. The result
/// cannot be written to.
template <array_like E>
[[nodiscard]] array_like auto sliding_window_view(const E& e, index_t width, index_t axis = -1,
                                                  index_t step = 1) {
  constexpr int rank = E::rank;
  static_assert(rank > 0, "lazuli: there is no axis for a window to slide along");
  const int along = detail::check_axis("sliding_window_view", axis, rank);
  const index_t extent = e.shape(along);
  if (width < 0 || width > extent) {
    detail::fail<value_error>({"sliding_window_view: a window of ", width, " does not fit axis ",
                               along, " of shape ", e.shape()});
  }
  if (step < 1) {
    detail::fail<value_error>({"sliding_window_view: the step must be positive, not ", step});
  }
  const auto windows = detail::rearranged(e, [&](const auto& of) {
    auto result = detail::expand_layout(of, -1);
    result.shape[along] = (extent - width) / step + 1;
    result.strides[along] *= result.shape[along] > 1 ? step : 1;
    result.shape[rank] = width;
    result.strides[rank] = of.strides[along];
    return result;
  });
  return lazuli::broadcast_to(windows, windows.shape());
}

} // namespace lazuli
