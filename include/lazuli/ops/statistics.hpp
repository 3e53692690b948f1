// Means, variances and norms. Integers give `double`, and 16-bit floats `float`.
#pragma once

#include <lazuli/expr/functions/reduction.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/reducing.hpp>

#include <cmath>
#include <concepts>
#include <utility>

namespace lazuli {

/// What `var` and `stddev` take off the count before they divide by it: `ddof{1}` for a sample.
struct ddof {
  double value = 0;
};

namespace detail {

template <bool Root, class E, class... Options>
auto dispersion(const char* operation, E&& e, ddof correction, const Options&... options) {
  if constexpr (check_operands<takes_any, value_t<E>>()) {
    using T = mean_t<value_t<E>>;
    const auto over = detail::axes_to_reduce(operation, e.shape(), options...);
    const double freedom = static_cast<double>(over.length()) - correction.value;
    return detail::reduction_of<real_t<T>>(
        over,
        detail::make_map<fn::moments<T>>(fn::moments_of<T>{}, detail::own_node(std::forward<E>(e))),
        fn::pool_moments{}, fn::moments<T>{},
        fn::spread<real_t<T>, Root>{static_cast<real_t<T>>(freedom < 0 ? 0 : freedom)});
  }
}

} // namespace detail

/// The mean of no elements is NaN.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto mean(E&& e, const Options&... options) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>()) {
    using T = detail::mean_t<detail::value_t<E>>;
    using real = detail::real_t<T>;
    const auto over = detail::axes_to_reduce("mean", e.shape(), options...);
    return detail::reduction_of<T>(over, detail::own_node(std::forward<E>(e)), detail::fn::add{},
                                   T{},
                                   detail::fn::divide_by<real>{static_cast<real>(over.length())});
  }
}

/// The variance, in one sweep.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto var(E&& e, ddof correction, const Options&... options) {
  return detail::dispersion<false>("var", std::forward<E>(e), correction, options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto var(E&& e, const Options&... options) {
  return lazuli::var(std::forward<E>(e), ddof{}, options...);
}

/// Its square root.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto stddev(E&& e, ddof correction, const Options&... options) {
  return detail::dispersion<true>("stddev", std::forward<E>(e), correction, options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto stddev(E&& e, const Options&... options) {
  return lazuli::stddev(std::forward<E>(e), ddof{}, options...);
}

/// The Euclidean norm.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto vector_norm(E&& e, const Options&... options) {
  if constexpr (detail::check_operands<detail::takes_any, detail::value_t<E>>()) {
    using T = detail::mean_t<detail::value_t<E>>;
    using real = detail::real_t<T>;
    const auto over = detail::axes_to_reduce("vector_norm", e.shape(), options...);
    return detail::reduction_of<real>(
        over,
        detail::make_map<real>(detail::fn::square_of<T>{}, detail::own_node(std::forward<E>(e))),
        detail::fn::add{}, real{}, detail::fn::root_of{});
  }
}

template <array_like E, std::size_t Count, std::same_as<keepdims_t>... Keep>
auto var(E&& e, ddof correction, detail::braced<Count> which, Keep... keep) {
  return lazuli::var(std::forward<E>(e), correction, detail::listed<axes>(which), keep...);
}

template <array_like E, std::size_t Count, std::same_as<keepdims_t>... Keep>
auto stddev(E&& e, ddof correction, detail::braced<Count> which, Keep... keep) {
  return lazuli::stddev(std::forward<E>(e), correction, detail::listed<axes>(which), keep...);
}

LAZULI_BRACED_AXES(mean, 1)
LAZULI_BRACED_AXES(vector_norm, 1)
// One number in braces is a `ddof`.
LAZULI_BRACED_AXES(var, 2)
LAZULI_BRACED_AXES(stddev, 2)

} // namespace lazuli
