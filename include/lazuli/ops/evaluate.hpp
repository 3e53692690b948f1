// Running an expression, or asking how it would run.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/plan/plan.hpp>

namespace lazuli {

/// A new array in `Space` with the values of `e`.
template <memory_space Space, array_like E>
[[nodiscard]] LAZULI_PER_COMPILER array<detail::value_t<E>, detail::rank_of<E>, Space>
eval(const E& e) {
  return e;
}

/// A new array with the values of `e`, in the space of its operands.
template <array_like E>
[[nodiscard]] LAZULI_PER_COMPILER auto eval(const E& e) {
  if constexpr (detail::check_has_space<detail::node_t<E>>()) {
    return lazuli::eval<typename detail::node_t<E>::space>(e);
  }
}

/// The value of something of rank 0. It waits for the device.
template <array_like E>
[[nodiscard]] detail::value_t<E> item(const E& e) {
  return e.item();
}

/// A plain value, so that `item(a(i, j))` can be written for either space.
template <element T>
  requires(!array_like<T>)
[[nodiscard]] T item(const T& value) {
  return value;
}

/// The steps that `destination = source` would take. Nothing is run, written or allocated for them.
template <array_or_view Destination, source_of<detail::value_t<Destination>> Source>
[[nodiscard]] LAZULI_PER_COMPILER plan explain(const Destination& destination,
                                               const Source& source) {
  plan report;
  if constexpr (detail::is_array<Destination>) {
    detail::internals::explain_assignment(destination, source, report);
  } else if constexpr (detail::check_writable<detail::element_t<Destination>>()) {
    detail::write(detail::node_of(destination), source, &report);
  }
  return report;
}

} // namespace lazuli
