// Covariances and correlations. As in NumPy, each row is a variable and each column an observation.
#pragma once

#include <lazuli/linalg/solvers/factors.hpp>
#include <lazuli/ops/join.hpp>
#include <lazuli/ops/math.hpp>
#include <lazuli/ops/statistics.hpp>

#include <concepts>

namespace lazuli {
namespace detail {

template <class E>
auto as_variables(const E& e) {
  static_assert(E::rank == 1 || E::rank == 2,
                "lazuli: two sets of variables must be vectors or matrices");
  return lazuli::broadcast_to(e, broadcast_shapes(shape{1, 1}, e.shape()));
}

} // namespace detail

/// A new matrix of the covariances of the rows, or of rank 0 for a vector. The sums are divided by
/// one less than their length, unless a `ddof` says otherwise. Leading axes are a batch.
template <array_like E>
[[nodiscard]] array_or_view auto cov(const E& e, std::same_as<ddof> auto... correction) {
  static_assert(E::rank > 0, "lazuli: cov needs an axis of observations");
  using T = detail::solved_t<E>;
  const double freedom =
      static_cast<double>(e.shape(-1)) - detail::option_or(ddof{1}, correction...).value;
  const auto scale = static_cast<detail::real_t<T>>(1 / (freedom > 0 ? freedom : 0.0));
  const auto centred = lazuli::eval(detail::as_type<T>(e) - lazuli::mean(e, -1, keepdims));
  if constexpr (E::rank == 1) {
    return lazuli::eval(lazuli::astype<T>(scale * lazuli::sum(lazuli::abs2(centred))));
  } else {
    return lazuli::eval(scale * lazuli::matmul(centred, detail::adjoint(centred)));
  }
}

/// Of the rows of both, where a vector is one row.
template <array_like X, array_like Y>
[[nodiscard]] array_or_view auto cov(const X& x, const Y& y,
                                     std::same_as<ddof> auto... correction) {
  return lazuli::cov(lazuli::concat(0, detail::as_variables(x), detail::as_variables(y)),
                     correction...);
}

/// Pearson's correlation coefficients, for the operands of `cov`.
template <array_like... E>
  requires(sizeof...(E) == 1 || sizeof...(E) == 2)
[[nodiscard]] array_or_view auto corrcoef(const E&... e) {
  auto c = lazuli::cov(e...);
  if constexpr (c.rank == 0) {
    c = c / c;
  } else {
    const auto inverse = lazuli::eval(1 / lazuli::sqrt(lazuli::real(lazuli::diagonal(c))));
    const auto scaled = c * inverse(ellipsis, newaxis) * inverse(ellipsis, newaxis, _);
    if constexpr (detail::complex_number<detail::value_t<decltype(c)>>) {
      c = lazuli::clip(lazuli::real(scaled), -1, 1) +
          lazuli::clip(lazuli::imag(scaled), -1, 1) * detail::value_t<decltype(c)>(0, 1);
    } else {
      c = lazuli::clip(scaled, -1, 1);
    }
  }
  return c;
}

} // namespace lazuli
