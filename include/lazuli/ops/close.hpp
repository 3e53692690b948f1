// Whether two operands agree.
#pragma once

#include <lazuli/expr/functions/close.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/evaluate.hpp>
#include <lazuli/ops/logic.hpp>
#include <lazuli/ops/reduce.hpp>

#include <cmath>
#include <utility>

namespace lazuli {
namespace detail {

// What reads no array is evaluated on the host.
template <class E>
bool holds_everywhere(const E& condition) {
  return lazuli::eval<space_or_host<node_t<E>>>(lazuli::all(condition)).item();
}

} // namespace detail

/// Where `abs(a - b) <= atol + rtol * abs(b)` and `b` is finite, or the two are equal.
template <class A, class B>
  requires operands<A, B>
array_like auto isclose(A&& a, B&& b, double rtol = 1e-5, double atol = 1e-8,
                        bool equal_nan = false) {
  if constexpr (detail::check_operands<detail::takes_any, detail::common_t<A, B>>()) {
    using T = detail::mean_t<detail::common_t<A, B>>;
    using real = detail::real_t<T>;
    if (rtol < 0 || atol < 0 || std::isnan(rtol + atol)) {
      detail::fail<value_error>(
          {"isclose: the tolerances ", rtol, " and ", atol, " must be at least 0"});
    }
    return detail::map_expression<bool>(
        detail::fn::isclose<T>{static_cast<real>(rtol), static_cast<real>(atol),
                               static_cast<real>(equal_nan)},
        detail::operand_node<T>(std::forward<A>(a)), detail::operand_node<T>(std::forward<B>(b)));
  }
}

/// Whether `isclose` holds everywhere. It waits for the device.
template <class A, class B>
  requires operands<A, B>
[[nodiscard]] bool allclose(const A& a, const B& b, double rtol = 1e-5, double atol = 1e-8,
                            bool equal_nan = false) {
  return detail::holds_everywhere(lazuli::isclose(a, b, rtol, atol, equal_nan));
}

/// Whether the shapes and all elements are equal. It waits for the device.
template <array_like A, array_like B>
[[nodiscard]] bool array_equal(const A& a, const B& b, bool equal_nan = false) {
  if constexpr (A::rank != B::rank) {
    return false;
  } else if constexpr (detail::kind_of<detail::value_t<A>> < detail::kind::floating ||
                       detail::kind_of<detail::value_t<B>> < detail::kind::floating) {
    return a.shape() == b.shape() && detail::holds_everywhere(a == b);
  } else {
    return a.shape() == b.shape() && lazuli::allclose(a, b, 0, 0, equal_nan);
  }
}

} // namespace lazuli
