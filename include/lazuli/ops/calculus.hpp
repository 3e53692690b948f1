// Running totals with their start, slopes, and areas, as expressions.
#pragma once

#include <lazuli/ops/axes.hpp>
#include <lazuli/ops/division.hpp>
#include <lazuli/ops/fill.hpp>
#include <lazuli/ops/reduce.hpp>
#include <lazuli/ops/scan.hpp>
#include <lazuli/ops/select.hpp>
#include <lazuli/ops/shift.hpp>

#include <array>
#include <cstddef>
#include <utility>

namespace lazuli {

struct include_initial_t {};

/// Makes a running total one longer, with its identity first.
inline constexpr include_initial_t include_initial{};

namespace detail {

// A slice along an axis that is known only at run time.
template <class E>
auto sliced(const E& e, index_t axis, const slice& part) {
  return lazuli::moveaxis(lazuli::moveaxis(e, axis, 0)(part), 0, axis);
}

template <class E, class... Fill>
auto padded_along(const E& e, index_t axis, pad_width width, const Fill&... fill) {
  const auto along = static_cast<std::size_t>(check_axis("pad", axis, E::rank));
  return [&]<std::size_t... Axis>(std::index_sequence<Axis...>) {
    const pad_width widths[] = {(Axis == along ? width : pad_width(0, 0))...};
    return lazuli::pad(e, widths, fill...);
  }(std::make_index_sequence<std::size_t{E::rank}>{});
}

// The coordinates of the places on an axis of `e`, in a form that broadcasts against it.
template <class T, class E, class X>
auto coordinates_along(const char* operation, const E& e, const X& x, int axis) {
  static_assert(X::rank == 1 || X::rank == E::rank,
                "lazuli: coordinates must be a vector, or have the rank of the values");
  auto placed = detail::as_expression(
      detail::placed_at<E::rank>(detail::own_node(lazuli::astype<T>(x)), X::rank == 1 ? axis : 0));
  if (placed.shape(axis) != e.shape(axis)) {
    fail<shape_error>({operation, ": coordinates of shape ", x.shape(), " do not fit axis ", axis,
                       " of shape ", e.shape()});
  }
  return placed;
}

template <class E>
auto as_floating(const E& e) {
  return lazuli::astype<at_least_t<value_t<E>, kind::floating>>(e);
}

template <class E, class... Axis>
constexpr void check_has_axis() {
  static_assert(E::rank <= 1 || sizeof...(Axis) == 1,
                "lazuli: name the axis; lz::cumsum and lz::cumprod take all elements in C order");
}

} // namespace detail

/// `cumsum`, which needs its axis unless there is only one.
template <array_like E, class... Axis>
  requires scan_axis<Axis...>
[[nodiscard]] array_like auto cumulative_sum(const E& e, Axis... axis) {
  detail::check_has_axis<E, Axis...>();
  return lazuli::cumsum(e, axis...);
}

template <array_like E>
[[nodiscard]] array_like auto cumulative_sum(const E& e, index_t axis,
                                             include_initial_t /*start*/) {
  return lazuli::cumsum(detail::padded_along(e, axis, {1, 0}, false), axis);
}

/// `cumprod`, which needs its axis unless there is only one.
template <array_like E, class... Axis>
  requires scan_axis<Axis...>
[[nodiscard]] array_like auto cumulative_prod(const E& e, Axis... axis) {
  detail::check_has_axis<E, Axis...>();
  return lazuli::cumprod(e, axis...);
}

template <array_like E>
[[nodiscard]] array_like auto cumulative_prod(const E& e, index_t axis,
                                              include_initial_t /*start*/) {
  return lazuli::cumprod(detail::padded_along(e, axis, {1, 0}, true), axis);
}

/// The slopes along an axis, by central differences, and by one-sided ones at its ends. `spacing`
/// is the distance between neighbours, or their coordinates.
template <array_like E, class Spacing>
  requires operands<E, Spacing>
[[nodiscard]] array_like auto gradient(const E& e, const Spacing& spacing, index_t axis) {
  const int along = detail::check_axis("gradient", axis, E::rank);
  const index_t length = e.shape(along);
  if (length < 2) {
    detail::fail<value_error>({"gradient: a slope needs two elements, but axis ", along,
                               " of shape ", e.shape(), " has ", length});
  }
  const auto f = detail::as_floating(e);
  using real = detail::real_t<detail::mean_t<detail::value_t<E>>>;
  const auto widened = [&](const auto& part) {
    return detail::padded_along(part, along, {1, 1}, pad_mode::edge);
  };
  if constexpr (number<Spacing>) {
    const auto wide = widened(f);
    const auto place = lazuli::indices(e.shape(), along);
    const auto rise =
        (detail::sliced(wide, along, slice(2, _)) - detail::sliced(wide, along, slice(-2))) /
        spacing;
    return lazuli::where(place == 0 || place == length - 1, rise, rise / 2);
  } else {
    const auto gaps =
        lazuli::diff(detail::coordinates_along<detail::mean_t<detail::value_t<Spacing>>>(
                         "gradient", e, spacing, along),
                     along);
    const auto steps = widened(lazuli::astype<real>(gaps));
    const auto slopes = widened(lazuli::diff(f, along)) / steps;
    const auto before = [&](const auto& part) { return detail::sliced(part, along, slice(-1)); };
    const auto after = [&](const auto& part) { return detail::sliced(part, along, slice(1, _)); };
    return (after(steps) * before(slopes) + before(steps) * after(slopes)) /
           (before(steps) + after(steps));
  }
}

/// The same for a vector, and for a higher rank a `std::array` of the slopes along each axis.
template <array_like E, class... Spacing>
  requires(sizeof...(Spacing) <= 1 && operands<E, Spacing...>)
[[nodiscard]] auto gradient(const E& e, const Spacing&... spacing) {
  if constexpr (sizeof...(Spacing) == 0) {
    return lazuli::gradient(e, 1);
  } else if constexpr (E::rank <= 1) {
    return lazuli::gradient(e, spacing..., 0);
  } else {
    return [&]<index_t... Axis>(std::integer_sequence<index_t, Axis...>, const auto& only) {
      return std::array{lazuli::gradient(e, only, Axis)...};
    }(std::make_integer_sequence<index_t, E::rank>{}, spacing...);
  }
}

/// The area under the straight lines between neighbours, along the last axis or this one. `spacing`
/// is as for `gradient`.
template <array_like E, class Spacing = int, class... Axis>
  requires(operands<E, Spacing> && scan_axis<Axis...>)
[[nodiscard]] array_like auto trapezoid(const E& e, const Spacing& spacing = 1, Axis... axis) {
  const int along = detail::check_axis("trapezoid", detail::axis_or_last(axis...), E::rank);
  const auto y = detail::as_floating(e);
  const auto heights =
      (detail::sliced(y, along, slice(1, _)) + detail::sliced(y, along, slice(-1))) / 2;
  if constexpr (number<Spacing>) {
    return lazuli::sum(heights * spacing, along);
  } else {
    using T = detail::mean_t<detail::common_t<E, Spacing>>;
    return lazuli::sum(
        heights * lazuli::diff(detail::coordinates_along<T>("trapezoid", e, spacing, along), along),
        along);
  }
}

} // namespace lazuli
