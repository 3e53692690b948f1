// Several operands side by side, in their common type.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/expr/select.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/rearrange.hpp>

#include <cstdint>
#include <utility>

namespace lazuli {
namespace detail {

template <class First, class... Rest>
constexpr bool check_same_rank() {
  constexpr bool same = ((rank_of<First> == rank_of<Rest>) && ...);
  static_assert(same, "lazuli: operands that are joined must have the same rank");
  return same;
}

// Makes room for one more operand.
template <int Rank>
void lengthen(shape<Rank>& whole, int axis, const shape<Rank>& first, const shape<Rank>& added) {
  shape<Rank> others = added;
  others[axis] = first[axis];
  if (others != first) {
    fail<shape_error>({"concat: cannot join shapes ", first, " and ", added, " along axis ", axis});
  }
  if (added[axis] > INT64_MAX - whole[axis]) {
    fail<shape_error>({"concat: the joined extent of axis ", axis, " does not fit in 64 bits"});
  }
  whole[axis] += added[axis];
}

} // namespace detail

/// One after another along an axis. On every other axis their extents must be equal.
template <array_like First, array_like... Rest>
array_like auto concat(index_t axis, const First& first, const Rest&... rest) {
  static_assert(First::rank > 0, "lazuli: concat needs an axis; use lz::stack for rank 0");
  if constexpr (First::rank > 0 && detail::check_same_rank<First, Rest...>()) {
    const int along = detail::check_axis("concat", axis, First::rank);
    shape<First::rank> whole = first.shape();
    (detail::lengthen(whole, along, first.shape(), rest.shape()), ...);

    shape<First::rank> corner;
    const auto next_piece = [&](const auto& e) {
      auto piece = detail::make_piece(detail::node_of(e), axes(along), whole, corner);
      corner[along] += e.shape(along);
      return piece;
    };
    const detail::pack<decltype(next_piece(first)), decltype(next_piece(rest))...> pieces{
        {next_piece(first)}, {next_piece(rest)}...};
    return detail::unpack(pieces, [](const auto&... each) {
      return detail::as_expression(
          detail::make_select<detail::common_t<First, Rest...>>(detail::nothing_beyond{}, each...));
    });
  }
}

/// Along a new axis, which is axis `axis` of the result. Their shapes must be equal.
template <array_like First, array_like... Rest>
array_like auto stack(index_t axis, const First& first, const Rest&... rest) {
  if constexpr (detail::check_same_rank<First, Rest...>()) {
    detail::check_axis("stack", axis, First::rank + 1);
    for (const shape<First::rank>& other : {first.shape(), rest.shape()...}) {
      if (other != first.shape()) {
        detail::fail<shape_error>({"stack: shapes ", first.shape(), " and ", other, " differ"});
      }
    }
    return lazuli::concat(axis, lazuli::expand_dims(first, axis),
                          lazuli::expand_dims(rest, axis)...);
  }
}

} // namespace lazuli
