// Runs a matrix product. Only what BLAS cannot take as it lies goes through a temporary.
#pragma once

#include <lazuli/base/rearrange.hpp>
#include <lazuli/linalg/cblas.hpp>
#include <lazuli/linalg/cublas.hpp>
#include <lazuli/linalg/gemm.hpp>
#include <lazuli/linalg/operands.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli::detail {

// Gives back the axis of rows or of columns that a vector operand has left out.
template <bool Rows, bool Columns, class Leaf>
auto as_matrices(const Leaf& elements) {
  if constexpr (Columns) {
    return detail::as_matrices<Rows, false>(
        elements.with_layout(expand_layout(elements.layout, -1)));
  } else if constexpr (Rows) {
    return elements.with_layout(expand_layout(elements.layout, -2));
  } else {
    return elements;
  }
}

template <class Leaf>
bool suits_blas(const Leaf& matrices) {
  return as_blas(detail::operand_of(matrices), matrices.shape()[Leaf::rank - 2],
                 matrices.shape()[Leaf::rank - 1])
             .leading > 0;
}

template <class T, int Rank>
struct product {
  using value_type = T;

  shape<Rank> results;

  // target = alpha * a * b + beta * target. With a beta of 0, the target is not read.
  template <class Space, class A, class B>
  static void run(const leaf<T, Rank, Space>& target, plan* report, const A& a, const B& b,
                  compute_t<T> alpha = 1, compute_t<T> beta = 0) {
    using U = std::conditional_t<std::same_as<Space, host>, compute_t<T>, T>;
    const setting where{allocate<Space>, target.device_id(), report};
    const index_t k = a.shape()[A::rank - 1];
    if (target.size() == 0 || k == 0) {
      detail::assign(target, scalar<T>{convert<T>(0)}, report);
      return;
    }
    detail::check_target(target);
    const auto left = factor<U, Space, A::rank == 1, false>(a, where);
    const auto right = factor<U, Space, false, B::rank == 1>(b, where);
    const auto matrices = [](const auto& of) {
      return detail::as_matrices<A::rank == 1, B::rank == 1>(of);
    };
    const auto multiply_into = [&](const auto& result) {
      operand table[] = {detail::operand_of(result, role::written), detail::operand_of(left),
                         detail::operand_of(right)};
      detail::run_gemm<Space, U>(make_nest(result.shape(), {table, table + 3}), k, alpha, beta,
                                 where);
    };

    const bool overlapping =
        detail::share_memory(target, left) || detail::share_memory(target, right);
    if (std::same_as<U, T> && !overlapping && detail::suits_blas(matrices(target))) {
      multiply_into(matrices(target));
      return;
    }
    const auto held = stage<U, Space>(dense_layout(target.shape()), where.device_id, report,
                                      overlapping ? overlap_reason
                                                  : "BLAS cannot write the destination as it is");
    if (beta != compute_t<T>{}) {
      detail::assign(held, target, report); // NOLINT(readability-suspicious-call-argument)
    }
    multiply_into(matrices(held));
    detail::assign(target, held, report);
  }

private:
  template <class U, class Space, bool Rows, bool Columns, class Node>
  static auto factor(const Node& node, const setting& where) {
    const auto* own = detail::array_in<leaf<U, Node::rank, Space>>(node);
    if (own != nullptr && detail::suits_blas(detail::as_matrices<Rows, Columns>(*own))) {
      return detail::as_matrices<Rows, Columns>(*own);
    }
    const auto values = stage<U, Space>(dense_layout(node.shape()), where.device_id, where.report,
                                        "BLAS cannot read an operand as it is");
    detail::assign(values, node, where.report);
    return detail::as_matrices<Rows, Columns>(values);
  }
};

template <class Node>
inline constexpr bool is_product = false;

template <class T, int Results, class Operands, int Rank>
inline constexpr bool is_product<call_node<product<T, Results>, Operands, Rank>> = true;

} // namespace lazuli::detail
