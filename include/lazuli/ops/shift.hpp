// Elements moved along their axes, and what then fills the edges.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/expr/functions/indices.hpp>
#include <lazuli/expr/piecewise.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/logic.hpp>
#include <lazuli/ops/rearrange.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli {

/// How many elements to add at each end of an axis.
struct pad_width {
  template <integer Before, integer After>
  constexpr pad_width(Before at_start, After at_end)
      : before(detail::to_index(at_start)), after(detail::to_index(at_end)) {}

  index_t before;
  index_t after;
};

namespace detail {

// The axes of a set, and as many others as it takes to make up the count.
template <int Count>
axes<Count> distinct_axes(unsigned set) {
  while (__builtin_popcount(set) < Count) {
    set |= set + 1;
  }
  axes<Count> list;
  for (int axis = 0, found = 0; found < Count; ++axis) {
    if (has_axis(set, axis)) {
      list[found++] = axis;
    }
  }
  return list;
}

// The operand as a piece of the padded whole.
template <class E, std::size_t Count>
auto padded_piece(E&& e, const pad_width (&widths)[Count]) {
  constexpr int rank = rank_of<E>;
  static_assert(int{Count} == rank, "lazuli: pad needs a {before, after} for each axis");
  shape<rank> extents = e.shape();
  shape<rank> corner;
  for (int axis = 0; axis < smaller(rank, Count); ++axis) {
    const auto [before, after] = widths[axis];
    if (before < 0 || after < 0) {
      fail<value_error>(
          {"pad: the widths ", before, " and ", after, " of axis ", axis, " cannot be negative"});
    }
    if (after > INT64_MAX / 2 - extents[axis] - smaller(before, INT64_MAX / 2)) {
      fail<shape_error>({"pad: the widths ", before, " and ", after, " are too large",
                         hint_if_wrapped(larger(before, after))});
    }
    corner[axis] = before;
    extents[axis] += before + after;
  }
  return detail::make_piece(detail::own_node(std::forward<E>(e)), leading_axes<rank>(), extents,
                            corner);
}

} // namespace detail

/// The elements moved forward along each of these axes; those that leave at one end come back at
/// the other: `roll(e, {1, -1}, axes(0, 1))`. The shifts of a repeated axis add up.
template <array_like E, int Count>
array_like auto roll(E&& e, const std::array<index_t, std::size_t{Count}>& shifts,
                     axes<Count> which) {
  constexpr int rank = detail::rank_of<E>;
  const shape<rank> extents = e.shape();
  shape<rank> corner;
  unsigned rolled = 0;
  for (int i = 0; i < Count; ++i) {
    const int axis = detail::check_axis("roll", which[i], rank);
    const index_t extent = detail::larger(extents[axis], 1);
    const index_t forward =
        detail::wrap_once{}(shifts[static_cast<std::size_t>(i)] % extent, extent);
    corner[axis] = detail::wrap_once{}(corner[axis] - extent + forward, extent);
    rolled |= 1U << axis;
  }
  // The shorter way round leaves the fewest elements to wrap.
  for (int axis = 0; axis < rank; ++axis) {
    corner[axis] -= corner[axis] > extents[axis] / 2 ? extents[axis] : 0;
  }
  return detail::as_expression(detail::make_piecewise<detail::value_t<E>>(
      detail::wrap_once{},
      detail::make_piece(detail::own_node(std::forward<E>(e)),
                         detail::distinct_axes<(Count < rank ? Count : rank)>(rolled), extents,
                         corner)));
}

template <array_like E, std::size_t Count>
array_like auto roll(E&& e,
                     const std::array<index_t, std::type_identity_t<std::size_t>{Count}>& shifts,
                     detail::braced<Count> which) {
  return lazuli::roll(std::forward<E>(e), shifts, detail::listed<axes>(which));
}

/// The same shift along each.
template <array_like E, integer Shift, int Count>
array_like auto roll(E&& e, Shift shift, axes<Count> which) {
  std::array<index_t, std::size_t{Count}> shifts{};
  shifts.fill(detail::signed_distance(shift).checked("roll: the shift", e.size()));
  return lazuli::roll(std::forward<E>(e), shifts, which);
}

template <array_like E, integer Shift, std::size_t Count>
  requires(Count > 1)
array_like auto roll(E&& e, Shift shift, detail::braced<Count> which) {
  return lazuli::roll(std::forward<E>(e), shift, detail::listed<axes>(which));
}

template <array_like E>
array_like auto roll(E&& e, detail::signed_distance shift, index_t axis) {
  return lazuli::roll(std::forward<E>(e), shift.checked("roll: the shift", e.size()), axes(axis));
}

/// Through all elements in C order.
template <array_like E>
array_like auto roll(E&& e, detail::signed_distance shift) {
  if constexpr (detail::rank_of<E> == 1) {
    return lazuli::roll(std::forward<E>(e), shift, 0);
  } else {
    return lazuli::reshape(lazuli::roll(lazuli::reshape(e, e.size()), shift, 0), e.shape());
  }
}

/// With more elements at the ends of each axis: `pad(e, {{0, 0}, {1, 2}}, pad_mode::wrap)`.
template <array_like E, std::size_t Count>
array_like auto pad(E&& e, const pad_width (&widths)[Count], pad_mode mode) {
  auto piece = detail::padded_piece(std::forward<E>(e), widths);
  for (int axis = 0; axis < detail::rank_of<E>; ++axis) {
    if (piece.source.shape()[axis] == 0 && piece.shape()[axis] > 0) {
      detail::fail<value_error>({"pad: axis ", axis, " of shape ", piece.source.shape(),
                                 " is empty, so only a constant can extend it"});
    }
  }
  return detail::as_expression(
      detail::make_piecewise<detail::value_t<E>>(detail::extend{mode}, std::move(piece)));
}

/// The same with one value for all of them.
template <array_like E, std::size_t Count, class Value = bool>
  requires(source_of<Value, detail::value_t<E>> && !array_like<Value>)
array_like auto pad(E&& e, const pad_width (&widths)[Count], const Value& value = false) {
  using T = detail::value_t<E>;
  auto piece = detail::padded_piece(std::forward<E>(e), widths);
  auto around = detail::make_window<true>(detail::tree_of<T>(value), axes<0>{}, piece.shape());
  return detail::as_expression(
      detail::make_piecewise<T>(detail::nothing_beyond{}, std::move(piece), std::move(around)));
}

/// One width for both ends of every axis, or one `pad_width` for every axis: `pad(e, 1)`.
template <array_like E, class Width, class... Fill>
  requires((integer<Width> || std::same_as<Width, pad_width>) && detail::rank_of<E> > 0 &&
           sizeof...(Fill) <= 1)
array_like auto pad(E&& e, Width width, const Fill&... fill) {
  if constexpr (integer<Width>) {
    return lazuli::pad(std::forward<E>(e), pad_width(width, width), fill...);
  } else {
    return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
      const pad_width widths[] = {(static_cast<void>(Axis), width)...};
      return lazuli::pad(std::forward<E>(e), widths, fill...);
    }(std::make_index_sequence<std::size_t{detail::rank_of<E>}>{});
  }
}

/// Each element less the one before it along an axis, Order times over. Of `bool`s, whether they
/// differ.
template <int Order = 1, array_like E>
array_like auto diff(const E& e, index_t axis = -1) {
  static_assert(Order >= 1 && E::rank > 0,
                "lazuli: diff needs an axis, and an order of at least 1");
  const int along = detail::check_axis("diff", axis, E::rank);
  const auto all_but_one = [&](index_t first) {
    return detail::rearranged(e, [&](detail::layout<E::rank> of) {
      of.shape[along] = detail::larger(of.shape[along] - 1, 0);
      of.offset += first * of.strides[along];
      return of;
    });
  };
  if constexpr (Order > 1) {
    return lazuli::diff<Order - 1>(lazuli::diff(e, axis), axis);
  } else if constexpr (std::same_as<detail::value_t<E>, bool>) {
    return all_but_one(1) != all_but_one(0);
  } else {
    return all_but_one(1) - all_but_one(0);
  }
}

} // namespace lazuli
