// Sums, products and the user's own reductions. Integers add up in 64 bits, and 16-bit floats in
// `float`.
#pragma once

#include <lazuli/ops/arithmetic.hpp>
#include <lazuli/ops/complex.hpp>
#include <lazuli/ops/logic.hpp>
#include <lazuli/ops/map.hpp>
#include <lazuli/ops/reducing.hpp>

#include <utility>

namespace lazuli {
namespace detail {

template <class T, class Op, class E, class... Options>
auto total(const char* operation, int identity, E&& e, const Options&... options) {
  if constexpr (check_operands<takes_any, value_t<E>>()) {
    const auto over = detail::axes_to_reduce(operation, e.shape(), options...);
    return detail::reduction_of<T>(over, detail::own_node(std::forward<E>(e)), Op{},
                                   convert<T>(identity));
  }
}

template <class A, class B>
auto sum_of_products(const char* operation, const A& a, const B& b) {
  if (a.shape() != b.shape()) {
    fail<shape_error>({operation, ": shapes ", a.shape(), " and ", b.shape(), " differ"});
  }
  using T = total_t<common_t<A, B>>;
  return detail::total<T, fn::add>(
      operation, 0,
      detail::apply_to_nodes<fn::multiply, T>(detail::own_node(a), detail::own_node(b)));
}

} // namespace detail

/// As accurate as pairwise summation, along any axis.
template <array_like E, class... Options>
  requires reduction_options<Options...>
auto sum(E&& e, const Options&... options) {
  return detail::total<detail::total_t<detail::value_t<E>>, detail::fn::add>(
      "sum", 0, std::forward<E>(e), options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto prod(E&& e, const Options&... options) {
  return detail::total<detail::total_t<detail::value_t<E>>, detail::fn::multiply>(
      "prod", 1, std::forward<E>(e), options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto any(E&& e, const Options&... options) {
  return detail::total<bool, detail::fn::logical_or>("any", 0, std::forward<E>(e), options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto all(E&& e, const Options&... options) {
  return detail::total<bool, detail::fn::logical_and>("all", 1, std::forward<E>(e), options...);
}

template <array_like E, class... Options>
  requires reduction_options<Options...>
auto count_nonzero(E&& e, const Options&... options) {
  return detail::total<index_t, detail::fn::add>(
      "count_nonzero", 0, lazuli::astype<bool>(std::forward<E>(e)), options...);
}

/// The sum of the products of two vectors of one length.
template <array_like A, array_like B>
auto dot(const A& a, const B& b) {
  static_assert(A::rank == 1 && B::rank == 1,
                "lazuli: dot needs two vectors; for other ranks write lz::sum(a * b, axis)");
  if constexpr (A::rank == 1 && B::rank == 1) {
    return detail::sum_of_products("dot", a, b);
  }
}

/// The sum of `conj(a) * b`, for operands of one shape and any rank.
template <array_like A, array_like B>
auto vdot(const A& a, const B& b) {
  static_assert(A::rank == B::rank, "lazuli: vdot needs operands of one rank; use lz::reshape");
  if constexpr (A::rank == B::rank) {
    return detail::sum_of_products("vdot", lazuli::conj(a), b);
  }
}

/// Reduces with an operator that is associative and commutative, and for which `identity` changes
/// nothing: both are applied in any order, and `identity` once or more.
template <array_like E, class Op, element Identity, class... Options>
  requires reduction_options<Options...>
auto reduce(E&& e, Op op, const Identity& identity, const Options&... options) {
  using T = detail::accumulated_t<E, Identity>;
  const auto over = detail::axes_to_reduce("reduce", e.shape(), options...);
  return detail::reduction_of<T>(over, detail::own_node(std::forward<E>(e)),
                                 detail::user_operator<T>(std::move(op)),
                                 detail::scalar_as<T>(identity));
}

template <array_like E, class Op, element Identity, std::size_t Count,
          std::same_as<keepdims_t>... Keep>
auto reduce(E&& e, Op op, const Identity& identity, detail::braced<Count> which, Keep... keep) {
  return lazuli::reduce(std::forward<E>(e), std::move(op), identity, detail::listed<axes>(which),
                        keep...);
}

LAZULI_BRACED_AXES(sum, 1)
LAZULI_BRACED_AXES(prod, 1)
LAZULI_BRACED_AXES(any, 1)
LAZULI_BRACED_AXES(all, 1)
LAZULI_BRACED_AXES(count_nonzero, 1)

} // namespace lazuli
