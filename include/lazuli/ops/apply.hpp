// Turns a function of numbers into a function of arrays: promotes the operands, and builds the
// node.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/base/config.hpp>
#include <lazuli/base/convert.hpp>
#include <lazuli/base/promote.hpp>
#include <lazuli/expr/functions/takes.hpp>
#include <lazuli/expr/map.hpp>
#include <lazuli/expr/scalar.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

template <class E>
struct promotes_as : std::type_identity<weak<std::remove_cvref_t<E>>> {};

template <array_like E>
struct promotes_as<E>
    : std::conditional<complex_number<value_t<E>>, compute_t<value_t<E>>, value_t<E>> {};

template <class... E>
using common_t = promote_t<typename promotes_as<E>::type...>;

template <class F, class T>
constexpr bool check_operands() {
  if constexpr (kind_of<T> == kind::other) {
    static_assert(never<T>, "lazuli: this function needs numbers; use lz::map for structs");
  } else if constexpr (F::highest == kind::integer) {
    static_assert(kind_of<T> <= kind::integer, "lazuli: this function needs integers or bools");
  } else {
    static_assert(kind_of<T> <= F::highest,
                  "lazuli: this function needs real numbers, not complex");
  }
  return kind_of<T> <= F::highest;
}

// The node of an operand; a scalar becomes a T.
template <class T, class E>
auto operand_node(E&& e) {
  if constexpr (array_like<E>) {
    return detail::own_node(std::forward<E>(e));
  } else {
    return scalar<T>{detail::scalar_as<T>(e)};
  }
}

template <class T, class F, class... Nodes>
auto map_expression(F function, Nodes... nodes) {
  return detail::as_expression(detail::make_map<T>(std::move(function), std::move(nodes)...));
}

// Applies F as an operation on T.
template <class F, class T, class... Nodes>
auto apply_to_nodes(Nodes... nodes) {
  using computed = compute_t<T>;
  using returned = decltype(F{}(std::conditional_t<true, computed, Nodes>{}...));
  using result = std::conditional_t<std::same_as<returned, computed>, T, returned>;
  return detail::map_expression<result>(converting<F, computed>{}, std::move(nodes)...);
}

template <class F, class... E>
auto apply(E&&... e) {
  if constexpr (check_operands<F, common_t<E...>>()) {
    using T = at_least_t<common_t<E...>, F::lowest>;
    return detail::apply_to_nodes<F, T>(detail::operand_node<compute_t<T>>(std::forward<E>(e))...);
  }
}

} // namespace lazuli::detail

namespace lazuli {

/// The element type that arrays of these types have together.
template <number... T>
using result_type = detail::promote_t<T...>;

} // namespace lazuli

// Declare the public function `name` for the functor `detail::fn::functor`.
#define LAZULI_UNARY(name, functor)                                                                \
  template <array_like E>                                                                          \
  auto name(E&& x) {                                                                               \
    return detail::apply<detail::fn::functor>(std::forward<E>(x));                                 \
  }

#define LAZULI_BINARY_BY(applier, name, functor)                                                   \
  template <class A, class B>                                                                      \
    requires operands<A, B>                                                                        \
  auto name(A&& a, B&& b) {                                                                        \
    return detail::applier<detail::fn::functor>(std::forward<A>(a), std::forward<B>(b));           \
  }

#define LAZULI_BINARY(name, functor) LAZULI_BINARY_BY(apply, name, functor)
