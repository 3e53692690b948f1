// Binary searches in an ascending vector, in which NaNs come last.
#pragma once

#include <lazuli/expr/functions/search.hpp>
#include <lazuli/expr/window.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/reducing.hpp>

#include <cstdint>

namespace lazuli {

/// Whether a value goes before its equals, or after them.
enum class search_side : std::uint8_t { left, right };

namespace detail {

// What a functor can read any element of.
template <class E>
auto whole_vector(const E& e) {
  static_assert(E::rank == 1, "lazuli: only a vector can be searched");
  return detail::make_window<false>(detail::own_node(e), leading_axes<E::rank>(), shape<0>{});
}

} // namespace detail

/// For each value, the place in `sorted` at which it would keep the order.
template <array_like Sorted, class Values>
  requires operands<Sorted, Values>
[[nodiscard]] array_like auto searchsorted(const Sorted& sorted, const Values& values,
                                           search_side side = search_side::left) {
  using T = detail::compute_t<detail::common_t<Sorted, Values>>;
  if constexpr (detail::check_operands<detail::takes_real, T>()) {
    return detail::map_expression<index_t>(
        detail::fn::place_in_sorted<T>{sorted.size(), side == search_side::right},
        detail::whole_vector(sorted), detail::operand_node<T>(values));
  }
}

/// At each `x`, the line through the points (`xp`, `fp`), and `left` or `right` beyond them.
template <class X, array_like Places, array_like Values, class Left, class Right>
  requires operands<X, Places, Values, Left, Right>
[[nodiscard]] array_like auto interp(const X& x, const Places& xp, const Values& fp,
                                     const Left& left, const Right& right) {
  using place = detail::mean_t<detail::common_t<X, Places>>;
  using T = detail::promote_t<place, detail::mean_t<detail::value_t<Values>>>;
  if (xp.shape() != fp.shape() || xp.size() == 0) {
    detail::fail<shape_error>(
        {"interp: the places and their values must have one length, and some, but have shapes ",
         xp.shape(), " and ", fp.shape()});
  }
  if constexpr (detail::check_operands<detail::takes_real, place>()) {
    return detail::map_expression<T>(detail::fn::interpolate<place, T>{xp.size()},
                                     detail::whole_vector(xp), detail::whole_vector(fp),
                                     detail::operand_node<place>(x), detail::operand_node<T>(left),
                                     detail::operand_node<T>(right));
  }
}

/// The same with the first and the last value beyond them.
template <class X, array_like Places, array_like Values>
  requires operands<X, Places, Values>
[[nodiscard]] array_like auto interp(const X& x, const Places& xp, const Values& fp) {
  if (fp.size() == 0) {
    detail::fail<shape_error>({"interp: there are no points"});
  }
  return lazuli::interp(x, xp, fp, fp(0, ellipsis), fp(-1, ellipsis));
}

} // namespace lazuli
