// `a += b` is `a(ellipsis) = a + b`: one kernel, and never a new shape.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/bitwise.hpp>
#include <lazuli/ops/division.hpp>

#include <utility>

#define LAZULI_COMPOUND(op)                                                                        \
  template <array_or_view D, class E>                                                              \
    requires operands<D, E>                                                                        \
  D operator op## = (D && destination, E && source) {                                              \
    detail::update(destination, destination op std::forward<E>(source));                           \
    return std::forward<D>(destination);                                                           \
  }

namespace lazuli {
namespace detail {

template <class D, class E>
void update(D& destination, const E& result) {
  if constexpr (check_writable<element_t<D>>()) {
    const auto& target = detail::node_of(destination);
    if (!detail::underlying(target).storage) {
      fail<shape_error>({"a default-constructed array has no elements to update"});
    }
    detail::write(target, result);
  }
}

} // namespace detail

LAZULI_COMPOUND(+)
LAZULI_COMPOUND(-)
LAZULI_COMPOUND(*)
LAZULI_COMPOUND(/)
LAZULI_COMPOUND(%)
LAZULI_COMPOUND(&)
LAZULI_COMPOUND(|)
LAZULI_COMPOUND(^)
LAZULI_COMPOUND(<<)
LAZULI_COMPOUND(>>)

} // namespace lazuli

#undef LAZULI_COMPOUND
