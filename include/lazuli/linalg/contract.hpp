// Builds a sum of products over labelled axes: a call to BLAS, or else a reduction, which fuses.
#pragma once

#include <lazuli/expr/call.hpp>
#include <lazuli/linalg/product.hpp>
#include <lazuli/linalg/update.hpp>
#include <lazuli/ops/rearrange.hpp>
#include <lazuli/ops/reduce.hpp>

#include <concepts>
#include <cstddef>

namespace lazuli::detail {

template <class T>
concept blas_number = kind_of<T> == kind::floating || complex_number<T>;

template <class T, class E>
auto as_type(const E& e) {
  if constexpr (std::same_as<value_t<E>, T> && array_or_view<E>) {
    return e(ellipsis);
  } else if constexpr (std::same_as<value_t<E>, T>) {
    return e;
  } else {
    return lazuli::astype<T>(e);
  }
}

// With each axis at the place of its label. Axes of one label become their diagonal.
template <int Rank, class E>
auto at_labels(const E& e, const axis_labels& labels) {
  static_assert(Rank <= max_rank,
                "lazuli: a product that BLAS does not make can have 8 axes in all");
  return detail::rearranged(e, [&](const auto& of) {
    layout<Rank> result{{}, {}, of.offset};
    for (int axis = 0; axis < Rank; ++axis) {
      result.shape[axis] = 1;
    }
    for (int axis = 0; axis < E::rank; ++axis) {
      const int label = labels[static_cast<std::size_t>(axis)];
      result.shape[label] = of.shape[axis];
      result.strides[label] += of.shape[axis] > 1 ? of.strides[axis] : 0;
    }
    return result;
  });
}

// Sums all axes but the first `Rank`. Integers wrap around as they would in T.
template <class T, int Rank, class E>
auto sum_down_to(const E& e) {
  if constexpr (E::rank == Rank) {
    return detail::as_type<T>(e);
  } else {
    axes<E::rank - Rank> summed;
    for (int i = 0; i < summed.rank; ++i) {
      summed[i] = Rank + i;
    }
    return detail::as_type<T>(lazuli::sum(e, summed));
  }
}

// The result has `Rank` axes, and `Summed` more are summed. Their extents must fit together.
template <class T, int Rank, int Summed, bool OnBlas, class A, class B>
auto contract(const A& a, const axis_labels& left, const B& b, const axis_labels& right) {
  if constexpr (OnBlas && blas_number<T>) {
    shape<Rank> results;
    for (int axis = 0; axis < Rank; ++axis) {
      results[axis] = 1;
    }
    const auto spread = [&](const auto& extents, const axis_labels& labels) {
      for (std::size_t axis = 0; const index_t extent : extents) {
        if (const int label = labels[axis++]; label < Rank && extent != 1) {
          results[label] = extent;
        }
      }
    };
    spread(a.shape(), left);
    spread(b.shape(), right);
    return detail::as_expression(detail::make_call(product<T, Rank>{results, left, right},
                                                   detail::own_node(a), detail::own_node(b)));
  } else {
    return detail::sum_down_to<T, Rank>(detail::apply_to_nodes<fn::multiply, T>(
        detail::own_node(detail::at_labels<Rank + Summed>(a, left)),
        detail::own_node(detail::at_labels<Rank + Summed>(b, right))));
  }
}

} // namespace lazuli::detail
