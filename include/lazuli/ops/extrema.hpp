// The least and greatest elements, and where they are. A NaN beats every number, the first of equal
// elements wins, and an empty axis throws `value_error`.
#pragma once

#include <lazuli/expr/functions/reduction.hpp>
#include <lazuli/expr/position.hpp>
#include <lazuli/ops/reducing.hpp>
#include <lazuli/ops/select.hpp>

#include <cuda/std/limits>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace lazuli {
namespace detail {

// The value that every other is at least as extreme as.
template <bool Greatest, class T>
T weakest() {
  using limits = cuda::std::numeric_limits<T>;
  if constexpr (limits::has_infinity) {
    return Greatest ? -limits::infinity() : limits::infinity();
  } else {
    return Greatest ? limits::min() : limits::max();
  }
}

template <bool Greatest, class E, class... Options>
auto extreme(const char* operation, E&& e, const Options&... options) {
  if constexpr (check_operands<takes_real, value_t<E>>()) {
    const auto over = detail::axes_to_reduce(operation, e.shape(), options...);
    over.check_not_empty();
    return detail::reduction_of<value_t<E>>(
        over, detail::own_node(std::forward<E>(e)),
        std::conditional_t<Greatest, fn::maximum, fn::minimum>{},
        weakest<Greatest, compute_t<value_t<E>>>());
  }
}

template <bool Greatest, class E, class... Options>
auto place_of_extreme(const char* operation, E&& e, const Options&... options) {
  if constexpr (check_operands<takes_real, value_t<E>>()) {
    using T = compute_t<value_t<E>>;
    const auto over = detail::axes_to_reduce(operation, e.shape(), options...);
    over.check_not_empty();
    return detail::reduction_of<index_t>(
        over,
        detail::make_map<fn::placed<T>>(fn::with_place<T>{}, detail::own_node(std::forward<E>(e)),
                                        position<rank_of<E>>{over.positions().first}),
        fn::first_extreme<Greatest>{}, fn::placed<T>{weakest<Greatest, T>(), INT64_MAX},
        fn::place_of{});
  }
}

template <class... E>
auto refuse_two_operands() { // deduced, so that this is the first error
  static_assert(never<E...>, "lazuli: max and min reduce one operand along an axis; to compare two "
                             "element by element, use lz::maximum or lz::minimum");
}

} // namespace detail

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto max(E&& e, const Options&... options) {
  return detail::extreme<true>("max", std::forward<E>(e), options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto min(E&& e, const Options&... options) {
  return detail::extreme<false>("min", std::forward<E>(e), options...);
}

/// Over several axes, the position in C order among them.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto argmax(E&& e, const Options&... options) {
  return detail::place_of_extreme<true>("argmax", std::forward<E>(e), options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto argmin(E&& e, const Options&... options) {
  return detail::place_of_extreme<false>("argmin", std::forward<E>(e), options...);
}

LAZULI_BRACED_AXES(max, 1)
LAZULI_BRACED_AXES(min, 1)
LAZULI_BRACED_AXES(argmax, 1)
LAZULI_BRACED_AXES(argmin, 1)

// These do not compile, and name `maximum` and `minimum`. The second of each pair is chosen over
// std::max and std::min.
#define LAZULI_REFUSE_TWO(name)                                                                    \
  template <class A, class B>                                                                      \
    requires(operands<A, B> && !(array_like<A> && integer<B>))                                     \
  auto name(const A& /*a*/, const B& /*b*/) {                                                      \
    return detail::refuse_two_operands<A, B>();                                                    \
  }                                                                                                \
  template <array_like E>                                                                          \
  auto name(const E& /*a*/, const E& /*b*/) {                                                      \
    return detail::refuse_two_operands<E>();                                                       \
  }

LAZULI_REFUSE_TWO(max)
LAZULI_REFUSE_TWO(min)

#undef LAZULI_REFUSE_TWO

} // namespace lazuli
