// Elements or whole operands several times over.
#pragma once

#include <lazuli/array/elements.hpp>
#include <lazuli/ops/evaluate.hpp>
#include <lazuli/ops/range.hpp>
#include <lazuli/ops/reduce.hpp>
#include <lazuli/ops/scan.hpp>
#include <lazuli/ops/search.hpp>
#include <lazuli/ops/shift.hpp>
#include <lazuli/ops/take.hpp>

#include <cstddef>

namespace lazuli {
namespace detail {

inline index_t repeated_extent(const char* operation, index_t extent, index_t times) {
  if (times < 0) {
    fail<value_error>({operation, ": the count ", times, " cannot be negative"});
  }
  check_shape(shape{extent, times});
  return extent * times;
}

} // namespace detail

/// The operand side by side, that many times along each of the last axes.
template <array_like E, int Count>
[[nodiscard]] array_like auto tile(const E& e, const shape<Count>& repetitions) {
  constexpr int rank = detail::most(E::rank, Count);
  const auto whole = detail::placed_at<rank>(detail::own_node(e), rank - E::rank);
  shape<rank> extents = whole.shape();
  for (int i = 0; i < Count; ++i) {
    index_t& extent = extents[rank - Count + i];
    extent = detail::repeated_extent("tile", extent, repetitions[i]);
  }
  return detail::as_expression(detail::make_piecewise<detail::value_t<E>>(
      detail::extend{pad_mode::wrap},
      detail::make_piece(whole, detail::leading_axes<rank>(), extents, shape<rank>{})));
}

template <array_like E, std::size_t Count>
[[nodiscard]] array_like auto tile(const E& e, detail::braced<Count> repetitions) {
  return lazuli::tile(e, detail::listed<shape>(repetitions));
}

template <array_like E, integer... Counts>
  requires(sizeof...(Counts) > 0)
[[nodiscard]] array_like auto tile(const E& e, Counts... repetitions) {
  return lazuli::tile(e, shape<sizeof...(Counts)>(repetitions...));
}

/// Each element that many times over, along an axis.
template <array_like E, integer Count>
[[nodiscard]] array_like auto repeat(const E& e, Count count, index_t axis) {
  const int along = detail::check_axis("repeat", axis, E::rank);
  shape<E::rank> extents = e.shape();
  extents[along] = detail::repeated_extent("repeat", extents[along], detail::to_index(count));
  const auto single = detail::as_expression(detail::own_node(lazuli::expand_dims(e, along + 1)));
  shape<E::rank + 1> copies = single.shape();
  copies[along + 1] = detail::to_index(count);
  return lazuli::reshape(lazuli::broadcast_to(single, copies), extents);
}

/// The same with a count for each place on the axis. It waits for the device, to learn their sum.
template <array_like E, array_like Counts>
[[nodiscard]] array_like auto repeat(const E& e, const Counts& counts, index_t axis) {
  static_assert(Counts::rank <= 1 && integer<detail::value_t<Counts>>,
                "lazuli: repeat needs an integer, or a vector of them");
  using space = detail::space_or_host<detail::node_t<decltype(lazuli::take(e, counts))>>;
  const auto each = lazuli::eval<space>(
      lazuli::astype<index_t>(lazuli::broadcast_to(counts, shape{e.shape(axis)})));
  if (lazuli::any(each < 0).item()) {
    detail::fail<value_error>({"repeat: a count is negative"});
  }
  const auto ends = lazuli::eval(lazuli::cumsum(each));
  const index_t total = ends.size() == 0 ? 0 : ends(-1, ellipsis).item();
  return lazuli::take(
      e, lazuli::eval(lazuli::searchsorted(ends, lazuli::arange(total), search_side::right)), axis);
}

/// Through all elements in C order.
template <array_like E, class Counts>
  requires(integer<Counts> || array_like<Counts>)
[[nodiscard]] array_like auto repeat(const E& e, const Counts& counts) {
  return lazuli::repeat(lazuli::reshape(e, e.size()), counts, 0);
}

} // namespace lazuli
