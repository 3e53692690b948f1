// Several operands side by side, in their common type.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/expr/piecewise.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/rearrange.hpp>

#include <cstdint>
#include <iterator>
#include <utility>

namespace lazuli {

/// Any number of arrays, views or expressions of one type, such as a `std::vector` of them.
template <class Parts>
concept array_sequence = !array_like<Parts> && requires(const Parts& parts) {
  { *std::begin(parts) } -> array_like;
  std::end(parts);
};

namespace detail {

template <class First, class... Rest>
constexpr bool check_same_rank() {
  constexpr bool same = ((rank_of<First> == rank_of<Rest>) && ...);
  static_assert(same, "lazuli: operands that are joined must have the same rank");
  return same;
}

template <int Rank>
void check_stackable(const shape<Rank>& first, const shape<Rank>& other) {
  if (other != first) {
    fail<shape_error>({"stack: shapes ", first, " and ", other, " differ"});
  }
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

// `as_part` gives each of them the rank of the result.
template <class Parts, class AsPart>
LAZULI_PER_COMPILER auto join_now(const char* operation, index_t axis, const Parts& parts,
                                  const AsPart& as_part) {
  using part = decltype(as_part(*std::begin(parts)));
  using space = typename node_t<part>::space;
  constexpr int rank = rank_of<part>;
  static_assert(rank > 0, "lazuli: concat needs an axis; use lz::stack for rank 0");
  if constexpr (rank > 0 && check_has_space<node_t<part>>()) {
    if (std::begin(parts) == std::end(parts)) {
      fail<value_error>({operation, ": there must be at least one array"});
    }
    const int along = check_axis(operation, axis, rank);
    const shape<rank> first = as_part(*std::begin(parts)).shape();
    shape<rank> whole = first;
    whole[along] = 0;
    int device_id = no_device;
    for (const auto& each : parts) {
      detail::lengthen(whole, along, first, as_part(each).shape());
      device_id = common_device(device_id, detail::device_of(detail::node_of(each)));
    }
    const auto result = allocate_leaf<value_t<part>, space>(dense_layout(whole), device_id);
    layout<rank> place = result.layout;
    for (const auto& each : parts) {
      place.shape = as_part(each).shape();
      detail::write(result.with_layout(place), as_part(each));
      place.offset += place.shape[along] * place.strides[along];
    }
    return internals::make<array<value_t<part>, rank, space>>(result);
  }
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
      auto piece = detail::make_piece(detail::own_node(e), axes(along), whole, corner);
      corner[along] += e.shape(along);
      return piece;
    };
    const detail::pack<decltype(next_piece(first)), decltype(next_piece(rest))...> pieces{
        {next_piece(first)}, {next_piece(rest)}...};
    return detail::unpack(pieces, [](const auto&... each) {
      return detail::as_expression(detail::make_piecewise<detail::common_t<First, Rest...>>(
          detail::nothing_beyond{}, each...));
    });
  }
}

/// Along a new axis, which is axis `axis` of the result. Their shapes must be equal.
template <array_like First, array_like... Rest>
array_like auto stack(index_t axis, const First& first, const Rest&... rest) {
  if constexpr (detail::check_same_rank<First, Rest...>()) {
    detail::check_axis("stack", axis, First::rank + 1);
    (detail::check_stackable(first.shape(), rest.shape()), ...);
    return lazuli::concat(axis, lazuli::expand_dims(first, axis),
                          lazuli::expand_dims(rest, axis)...);
  }
}

/// For a number of operands that is known only at run time, these run at once and give a new array.
template <array_sequence Parts>
[[nodiscard]] LAZULI_PER_COMPILER array_or_view auto concat(index_t axis, const Parts& parts) {
  return detail::join_now("concat", axis, parts,
                          [](const auto& each) -> const auto& { return each; });
}

template <array_sequence Parts>
[[nodiscard]] LAZULI_PER_COMPILER array_or_view auto stack(index_t axis, const Parts& parts) {
  for (const auto& each : parts) {
    detail::check_axis("stack", axis, each.rank + 1);
    detail::check_stackable((*std::begin(parts)).shape(), each.shape());
  }
  return detail::join_now("stack", axis, parts,
                          [&](const auto& each) { return lazuli::expand_dims(each, axis); });
}

/// The same in NumPy's order.
template <array_sequence Parts>
[[nodiscard]] LAZULI_PER_COMPILER array_or_view auto concat(const Parts& parts, index_t axis = 0) {
  return lazuli::concat(axis, parts);
}

template <array_sequence Parts>
[[nodiscard]] LAZULI_PER_COMPILER array_or_view auto stack(const Parts& parts, index_t axis = 0) {
  return lazuli::stack(axis, parts);
}

} // namespace lazuli
