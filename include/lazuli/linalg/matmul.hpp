// The matrix product.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/expression.hpp>
#include <lazuli/expr/call.hpp>
#include <lazuli/linalg/product.hpp>
#include <lazuli/linalg/update.hpp>
#include <lazuli/ops/apply.hpp>

#include <utility>

namespace lazuli {
namespace detail {

template <int A, int B>
auto product_shape(const shape<A>& a, const shape<B>& b) {
  constexpr int batches = most(A - 2, B - 2);
  shape<batches + (A > 1 ? 1 : 0) + (B > 1 ? 1 : 0)> result;
  bool fits = a[A - 1] == b[most(B - 2)];
  for (int back = 1; back <= batches; ++back) {
    const index_t x = back <= A - 2 ? a[A - 2 - back] : 1;
    const index_t y = back <= B - 2 ? b[B - 2 - back] : 1;
    fits = fits && (x == y || x == 1 || y == 1);
    result[batches - back] = x == 1 ? y : x;
  }
  if (!fits) {
    fail<shape_error>({"matmul: cannot multiply shapes ", a, " and ", b});
  }
  if constexpr (A > 1) {
    result[batches] = a[A - 2];
  }
  if constexpr (B > 1) {
    result[result.rank - 1] = b[B - 1];
  }
  return result;
}

} // namespace detail

/// NumPy's `a @ b`: the last two axes are matrices, and the others broadcast. A vector counts as a
/// row on the left and as a column on the right.
template <array_like A, array_like B>
array_like auto matmul(A&& a, B&& b) {
  using T = detail::common_t<A, B>;
  constexpr bool has_axes = detail::rank_of<A> > 0 && detail::rank_of<B> > 0;
  constexpr bool floats = detail::kind_of<T> == detail::kind::floating || detail::complex_number<T>;
  static_assert(has_axes, "lazuli: matmul needs vectors or matrices; multiply by a scalar with *");
  static_assert(floats, "lazuli: matmul needs floating or complex numbers; use lz::astype");
  if constexpr (has_axes && floats) {
    const auto extents = detail::product_shape(a.shape(), b.shape());
    return detail::as_expression(detail::make_call(
        detail::product<T, decltype(extents)::rank>{extents}, detail::own_node(std::forward<A>(a)),
        detail::own_node(std::forward<B>(b))));
  }
}

} // namespace lazuli
