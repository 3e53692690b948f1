// Sums of exponentials that neither overflow nor vanish. Integers give `double`.
#pragma once

#include <lazuli/expr/functions/dependent.hpp>
#include <lazuli/ops/division.hpp>
#include <lazuli/ops/extrema.hpp>
#include <lazuli/ops/math.hpp>
#include <lazuli/ops/reduce.hpp>

namespace lazuli {

/// `log(sum(exp(e)))`, in one sweep. 16-bit floats give `float`, and no elements minus infinity.
template <array_like E, class... Options>
  requires reduction_options<Options...>
[[nodiscard]] array_like auto logsumexp(const E& e, const Options&... options) {
  if constexpr (detail::check_operands<detail::takes_real, detail::value_t<E>>()) {
    namespace fn = detail::fn;
    using T = detail::mean_t<detail::value_t<E>>;
    return detail::reduction_of<T>(
        detail::axes_to_reduce("logsumexp", e.shape(), options...),
        detail::make_map<fn::exponentials<T>>(fn::exponential_of<T>{}, detail::own_node(e)),
        fn::pool_exponentials{}, fn::exponentials<T>{detail::weakest<true, T>(), 0},
        fn::log_of_exponentials{});
  }
}

/// `exp(e)` over its sum along an axis, several, or all.
template <array_like E, class... Axes>
  requires reduction_options<Axes..., keepdims_t>
[[nodiscard]] array_like auto softmax(const E& e, const Axes&... over) {
  using T = detail::at_least_t<detail::value_t<E>, detail::kind::floating>;
  const auto x = lazuli::astype<detail::compute_t<T>>(e);
  const auto powers = lazuli::exp(x - detail::extreme<true>("softmax", x, over..., keepdims));
  return lazuli::astype<T>(powers / lazuli::sum(powers, over..., keepdims));
}

LAZULI_BRACED_AXES(logsumexp, 1)

} // namespace lazuli
