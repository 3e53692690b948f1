// The frequencies that a transform's results stand for, and their order.
#pragma once

#include <lazuli/ops/map.hpp>
#include <lazuli/ops/range.hpp>
#include <lazuli/ops/select.hpp>
#include <lazuli/ops/shift.hpp>

#include <array>
#include <concepts>
#include <cstddef>

namespace lazuli {
namespace detail {

template <class T, class Cycles>
auto frequencies(const char* operation, const Cycles& cycles, index_t n, double spacing) {
  if (n < 1 || spacing == 0) {
    fail<value_error>(
        {operation, ": there are no frequencies for ", n, " points that are ", spacing, " apart"});
  }
  return lazuli::astype<T>(cycles * (1 / (static_cast<double>(n) * spacing)));
}

template <class E, int Count>
auto rolled_halfway(const char* operation, const E& e, const axes<Count>& which,
                    index_t direction) {
  std::array<index_t, std::size_t{Count}> shifts{};
  for (int i = 0; index_t& shift : shifts) {
    shift = direction * (e.shape(check_axis(operation, which[i++], E::rank)) / 2);
  }
  return lazuli::roll(e, shifts, which);
}

template <class E>
axes<E::rank> named_axes(const E& /*e*/) {
  return leading_axes<E::rank>();
}

template <class E, class Axes>
auto named_axes(const E& /*e*/, const Axes& which) {
  return axes(which);
}

} // namespace detail

/// The frequency of each result of `fft`, for `n` points this far apart.
template <std::floating_point T = double>
[[nodiscard]] array_like auto fftfreq(index_t n, double spacing = 1) {
  const auto k = lazuli::arange(n);
  return detail::frequencies<T>("fftfreq", lazuli::where(k < n - n / 2, k, k - n), n, spacing);
}

/// The same for `rfft`.
template <std::floating_point T = double>
[[nodiscard]] array_like auto rfftfreq(index_t n, double spacing = 1) {
  return detail::frequencies<T>("rfftfreq", lazuli::arange(n / 2 + 1), n, spacing);
}

/// With frequency 0 in the middle of every axis, or of this axis or these `axes`.
template <array_like E, class... Axes>
  requires(sizeof...(Axes) <= 1)
[[nodiscard]] array_like auto fftshift(const E& e, const Axes&... which) {
  return detail::rolled_halfway("fftshift", e, detail::named_axes(e, which...), 1);
}

/// Its inverse.
template <array_like E, class... Axes>
  requires(sizeof...(Axes) <= 1)
[[nodiscard]] array_like auto ifftshift(const E& e, const Axes&... which) {
  return detail::rolled_halfway("ifftshift", e, detail::named_axes(e, which...), -1);
}

} // namespace lazuli
