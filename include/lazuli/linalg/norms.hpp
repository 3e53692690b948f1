// The norms of matrices, and those of vectors other than the Euclidean.
#pragma once

#include <lazuli/linalg/solvers/spectra.hpp>
#include <lazuli/ops/statistics.hpp>

#include <cmath>
#include <concepts>

namespace lazuli {

/// NumPy's `ord`: `norm_order{1}`, `norm_order{INFINITY}`.
struct norm_order {
  double value = 2;
};

struct nuclear_t {};

/// The norm of a matrix that is the sum of its singular values.
inline constexpr nuclear_t nuclear{};

namespace detail {

// The greatest of no magnitudes is 0.
template <class Result, class E, class... Options>
void store_extreme(Result& result, bool greatest, const E& e, const Options&... options) {
  if (!greatest) {
    result = lazuli::min(e, options...);
  } else if (e.size() > 0) {
    result = lazuli::max(e, options...);
  } else {
    result = lazuli::sum(e, options...);
  }
}

template <class Norms, class... Keep>
auto with_matrix_axes(const Norms& norms, Keep... /*keep*/) {
  if constexpr (sizeof...(Keep) > 0) {
    return lazuli::eval(norms(ellipsis, newaxis, newaxis));
  } else {
    return norms;
  }
}

} // namespace detail

/// A new array of `pow(sum(pow(abs(e), p)), 1 / p)`. An infinite order gives the greatest or the
/// least magnitude, and 0 counts the elements that are not zero.
template <array_like E, class... Options>
  requires reduction_options<Options...>
[[nodiscard]] array_or_view auto vector_norm(const E& e, norm_order order,
                                             const Options&... options) {
  using real = detail::real_t<detail::solved_t<E>>;
  const auto sizes = lazuli::abs(detail::as_type<detail::solved_t<E>>(e));
  const auto p = static_cast<real>(order.value);
  auto result = lazuli::empty_like(lazuli::sum(sizes, options...));
  if (std::isinf(p)) {
    detail::store_extreme(result, p > 0, sizes, options...);
  } else if (p == 0) {
    result = lazuli::count_nonzero(sizes, options...);
  } else if (p == 1) {
    result = lazuli::sum(sizes, options...);
  } else if (p == 2) {
    result = lazuli::vector_norm(e, options...);
  } else {
    result = lazuli::pow(lazuli::sum(lazuli::pow(sizes, p), options...), 1 / p);
  }
  return result;
}

/// The Frobenius norm of the last two axes, as an expression.
template <array_like A>
[[nodiscard]] array_like auto matrix_norm(const A& a, std::same_as<keepdims_t> auto... keep) {
  static_assert(A::rank >= 2, "lazuli: matrix_norm needs a matrix, or a batch of them");
  return lazuli::vector_norm(a, axes(-2, -1), keep...);
}

/// A new array of the greatest sum of magnitudes in a column for order 1 and in a row for infinity,
/// or of the greatest singular value for 2. A negative order gives the least.
template <array_like A>
[[nodiscard]] array_or_view auto matrix_norm(const A& a, norm_order order,
                                             std::same_as<keepdims_t> auto... keep) {
  if constexpr (detail::check_matrices<A>()) {
    const double p = std::abs(order.value);
    if (p != 1 && p != 2 && !std::isinf(p)) {
      detail::fail<value_error>(
          {"matrix_norm: the order must be 1, 2 or infinity, or one of their negatives, not ",
           order.value});
    }
    const auto sizes = lazuli::abs(detail::as_type<detail::solved_t<A>>(a));
    const auto candidates =
        p == 2 ? lazuli::svdvals(a) : lazuli::eval(lazuli::sum(sizes, p == 1 ? -2 : -1));
    auto result = lazuli::empty_like(lazuli::sum(candidates, -1));
    detail::store_extreme(result, order.value > 0, candidates, -1);
    return detail::with_matrix_axes(result, keep...);
  }
}

template <array_like A>
[[nodiscard]] array_or_view auto matrix_norm(const A& a, nuclear_t /*order*/,
                                             std::same_as<keepdims_t> auto... keep) {
  return detail::with_matrix_axes(lazuli::eval(lazuli::sum(lazuli::svdvals(a), -1)), keep...);
}

} // namespace lazuli
