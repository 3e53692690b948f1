// Products of vectors, and the traces of matrices, as expressions.
#pragma once

#include <lazuli/ops/axes.hpp>
#include <lazuli/ops/reduce.hpp>
#include <lazuli/ops/shift.hpp>

namespace lazuli {
namespace detail {

// The axis of two operands of any ranks, counted from their ends.
template <class A, class B>
index_t shared_axis(const char* operation, const A& a, const B& b, index_t axis) {
  static_assert(A::rank > 0 && B::rank > 0,
                "lazuli: a product of vectors needs an axis in each operand");
  if (axis >= 0 && A::rank != B::rank) {
    fail<value_error>({operation, ": the ranks of shapes ", a.shape(), " and ", b.shape(),
                       " differ, so count the axis from the end"});
  }
  constexpr int rank = A::rank < B::rank ? A::rank : B::rank;
  const index_t back = check_axis(operation, axis, rank) - rank;
  if (a.shape(back) != b.shape(back)) {
    fail<shape_error>(
        {operation, ": shapes ", a.shape(), " and ", b.shape(), " differ along axis ", axis});
  }
  return back;
}

} // namespace detail

/// The sum of `conj(a) * b` along an axis. The others broadcast.
template <array_like A, array_like B>
[[nodiscard]] array_like auto vecdot(const A& a, const B& b, index_t axis = -1) {
  using T = detail::total_t<detail::common_t<A, B>>;
  const index_t along = detail::shared_axis("vecdot", a, b, axis);
  return lazuli::sum(detail::apply_to_nodes<detail::fn::multiply, T>(
                         detail::own_node(lazuli::conj(a)), detail::own_node(b)),
                     along);
}

/// Of vectors of three elements, along the last axis or this one. The others broadcast.
template <array_like A, array_like B, class... Axis>
  requires scan_axis<Axis...>
[[nodiscard]] array_like auto cross(const A& a, const B& b, Axis... axis) {
  const index_t along = detail::shared_axis("cross", a, b, detail::axis_or_last(axis...));
  if (a.shape(along) != 3) {
    detail::fail<shape_error>({"cross: vectors must have 3 elements, but those in shape ",
                               a.shape(), " have ", a.shape(along)});
  }
  return lazuli::roll(a, -1, along) * lazuli::roll(b, 1, along) -
         lazuli::roll(a, 1, along) * lazuli::roll(b, -1, along);
}

/// The matrix of the products of each element of `a` with each of `b`, in C order.
template <array_like A, array_like B>
[[nodiscard]] array_like auto outer(const A& a, const B& b) {
  return lazuli::reshape(a, a.size(), 1) * lazuli::reshape(b, b.size());
}

/// The sum of the `diagonal` with these arguments.
template <array_like E, integer... Which>
  requires(sizeof...(Which) <= 3)
[[nodiscard]] array_like auto trace(const E& e, Which... offset_and_axes) {
  return lazuli::sum(lazuli::diagonal(e, detail::to_index(offset_and_axes)...), -1);
}

} // namespace lazuli
