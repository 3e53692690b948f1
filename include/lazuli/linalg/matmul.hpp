// Products of matrices and of tensors.
#pragma once

#include <lazuli/linalg/contract.hpp>

#include <cstddef>
#include <utility>

namespace lazuli {
namespace detail {

template <int A, int B>
void check_product_shapes(const shape<A>& a, const shape<B>& b) {
  bool fits = a[A - 1] == b[most(B - 2)];
  for (int back = 3; back <= smaller(A, B); ++back) {
    fits = fits && (a[A - back] == b[B - back] || a[A - back] == 1 || b[B - back] == 1);
  }
  if (!fits) {
    fail<shape_error>({"matmul: cannot multiply shapes ", a, " and ", b});
  }
}

// Labels the axes that are not `summed` in their order, from `next` on, and those from `Rank` on.
template <int Rank, int Count>
axis_labels labels_for(int rank, const axes<Count>& summed, int next) {
  const unsigned set = axis_set("tensordot", summed, rank);
  axis_labels labels{};
  for (int axis = 0; axis < rank; ++axis) {
    labels[static_cast<std::size_t>(axis)] = has_axis(set, axis) ? 0 : next++;
  }
  for (int i = 0; i < Count; ++i) {
    labels[static_cast<std::size_t>(check_axis("tensordot", summed[i], rank))] = Rank + i;
  }
  return labels;
}

} // namespace detail

/// NumPy's `a @ b`: the last two axes are matrices, and the others broadcast. A vector counts as a
/// row on the left and as a column on the right.
template <array_like A, array_like B>
array_like auto matmul(A&& a, B&& b) {
  using T = detail::common_t<A, B>;
  constexpr int of_a = detail::rank_of<A>;
  constexpr int of_b = detail::rank_of<B>;
  static_assert(of_a > 0 && of_b > 0,
                "lazuli: matmul needs vectors or matrices; multiply by a scalar with *");
  if constexpr (of_a > 0 && of_b > 0 && detail::check_operands<detail::takes_any, T>()) {
    constexpr int batches = detail::most(of_a - 2, of_b - 2);
    constexpr int rank = batches + (of_a > 1 ? 1 : 0) + (of_b > 1 ? 1 : 0);
    detail::check_product_shapes(a.shape(), b.shape());
    const auto left = detail::labels_for<rank>(of_a, axes(-1), batches - detail::most(of_a - 2));
    auto right = detail::labels_for<rank>(of_b, axes(detail::most(of_b - 2)),
                                          batches - detail::most(of_b - 2));
    right[of_b - 1] = of_b > 1 ? rank - 1 : rank;
    return detail::contract<T, rank, 1, true>(a, left, b, right);
  }
}

/// The sum of products over these axes of `a` and those of `b`. The result has the other axes of
/// `a`, and then those of `b`.
template <array_like A, array_like B, int Count>
[[nodiscard]] array_like auto tensordot(const A& a, const B& b, const axes<Count>& of_a,
                                        const axes<Count>& of_b) {
  using T = detail::common_t<A, B>;
  constexpr int rank = A::rank + B::rank - 2 * Count;
  constexpr bool fits = Count <= A::rank && Count <= B::rank && rank <= max_rank;
  static_assert(fits,
                "lazuli: tensordot sums more axes than an operand has, or leaves more than 8");
  if constexpr (fits && detail::check_operands<detail::takes_any, T>()) {
    const auto left = detail::labels_for<rank>(A::rank, of_a, 0);
    const auto right = detail::labels_for<rank>(B::rank, of_b, A::rank - Count);
    for (int i = 0; i < Count; ++i) {
      if (a.shape(of_a[i]) != b.shape(of_b[i])) {
        detail::fail<shape_error>({"tensordot: axes ", of_a, " of shape ", a.shape(),
                                   " differ from axes ", of_b, " of shape ", b.shape()});
      }
    }
    return detail::contract<T, rank, Count, (Count > 0 && rank > 0)>(a, left, b, right);
  }
}

template <array_like A, array_like B, std::size_t Count>
[[nodiscard]] array_like auto tensordot(const A& a, const B& b, detail::braced<Count> of_a,
                                        detail::braced<Count> of_b) {
  return lazuli::tensordot(a, b, detail::listed<axes>(of_a), detail::listed<axes>(of_b));
}

/// Over the last `Count` axes of `a` and the first of `b`.
template <int Count = 2, array_like A, array_like B, integer... Number>
[[nodiscard]] array_like auto tensordot(const A& a, const B& b, Number... /*count*/) {
  static_assert(sizeof...(Number) == 0,
                "lazuli: the number of axes decides the rank, so write tensordot<1>(a, b)");
  return lazuli::tensordot(a, b, detail::last_axes<Count>(), detail::leading_axes<Count>());
}

} // namespace lazuli
