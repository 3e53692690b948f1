// `a += b` is `a(ellipsis) = a + b`: one kernel, and never a new shape.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/right_side.hpp>
#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/bitwise.hpp>
#include <lazuli/ops/division.hpp>

#include <type_traits>
#include <utility>

#define LAZULI_COMPOUND(op)                                                                        \
  template <array_or_view D, class E>                                                              \
    requires operands<D, E>                                                                        \
  LAZULI_PER_COMPILER D operator op## = (D && destination, E && source) {                          \
    detail::update(destination, destination op std::forward<E>(source));                           \
    return std::forward<D>(destination);                                                           \
  }                                                                                                \
  template <class D, class E>                                                                      \
    requires(operands<D, E> && !array_or_view<D> &&                                                \
             (array_like<D> || std::is_arithmetic_v<std::remove_cvref_t<D>>))                      \
  auto operator op## = (D&& /*destination*/, E&& /*source*/) {                                     \
    detail::refuse_update<D>();                                                                    \
  }

namespace lazuli {
namespace detail {

template <class D, class E>
LAZULI_PER_COMPILER void update(D& destination, const E& result) {
  if constexpr (check_writable<element_t<D>>()) {
    const auto& target = detail::node_of(destination);
    if (!detail::underlying(target).storage) {
      fail<shape_error>({"a default-constructed array has no elements to update"});
    }
    detail::write(target, result);
  }
}

template <class D>
auto refuse_update() {
  if constexpr (array_like<D>) {
    static_assert(never<D>, "lazuli: an expression has no elements to update; make an array of it "
                            "first: auto c = lz::eval(a + b)");
  } else {
    static_assert(never<D>, "lazuli: the left side is a plain number; to update one element of an "
                            "array, in either space and without a wait, write A(i, j, "
                            "lz::ellipsis) -= e. For a variable, call e.item()");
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
