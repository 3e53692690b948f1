// Coordinates on a grid, and the triangles of matrices.
#pragma once

#include <lazuli/expr/indexed.hpp>
#include <lazuli/ops/fill.hpp>
#include <lazuli/ops/rearrange.hpp>
#include <lazuli/ops/select.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

namespace lazuli {

/// Whether the first vector of a `meshgrid` runs along the second axis, or along the first.
enum class mesh_indexing : std::uint8_t { xy, ij };

namespace detail {

template <std::size_t... I, class Arguments>
auto mesh_of(std::index_sequence<I...> /*each*/, const Arguments& vectors, mesh_indexing order) {
  constexpr int rank = sizeof...(I);
  static_assert(((rank_of<std::tuple_element_t<I, Arguments>> == 1) && ...),
                "lazuli: meshgrid needs vectors");
  const auto axis_for = [&](int i) {
    return order == mesh_indexing::xy && rank > 1 && i < 2 ? 1 - i : i;
  };
  shape<rank> extents;
  ((extents[axis_for(I)] = std::get<I>(vectors).size()), ...);
  const auto spread = [&](const auto& vector, int axis) {
    return lazuli::broadcast_to(
        detail::rewrap<decltype(vector)>(detail::placed_at<rank>(detail::node_of(vector), axis)),
        extents);
  };
  return std::make_tuple(spread(std::get<I>(vectors), axis_for(I))...);
}

// How many places each element lies above the main diagonal of its matrix.
template <class E>
auto above_diagonal(const E& e) {
  static_assert(E::rank >= 2, "lazuli: a triangle needs at least two axes");
  return detail::as_expression(position<2>{{shape{e.shape(-2), e.shape(-1)}, strides{-1, 1}, 0}});
}

} // namespace detail

/// A `std::tuple` with each vector spread over the grid of all of them. A `mesh_indexing` may come
/// last.
template <array_like First, class... Rest>
  requires((array_like<Rest> || std::same_as<Rest, mesh_indexing>) && ...)
[[nodiscard]] auto meshgrid(const First& first, const Rest&... rest) {
  constexpr std::size_t count = (1 + ... + std::size_t{array_like<Rest>});
  static_assert(count >= sizeof...(Rest),
                "lazuli: meshgrid takes one mesh_indexing, as its last argument");
  const auto arguments = std::tie(first, rest...);
  if constexpr (count > sizeof...(Rest)) {
    return detail::mesh_of(std::make_index_sequence<count>{}, arguments, mesh_indexing::xy);
  } else {
    return detail::mesh_of(std::make_index_sequence<count>{}, arguments,
                           std::get<count>(arguments));
  }
}

/// Each matrix with zeros above a diagonal, the main one or that many above it.
template <array_like E>
[[nodiscard]] array_like auto tril(const E& e, index_t diagonal = 0) {
  return lazuli::where(detail::above_diagonal(e) <= diagonal, e, false);
}

/// Each matrix with zeros below that diagonal.
template <array_like E>
[[nodiscard]] array_like auto triu(const E& e, index_t diagonal = 0) {
  return lazuli::where(detail::above_diagonal(e) >= diagonal, e, false);
}

} // namespace lazuli
