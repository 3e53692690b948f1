// Runs a sum of products on BLAS. Only what that cannot take as it lies goes through a temporary.
#pragma once

#include <lazuli/linalg/cblas.hpp>
#include <lazuli/linalg/contraction.hpp>
#include <lazuli/linalg/cublas.hpp>
#include <lazuli/linalg/operands.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli::detail {

inline constexpr axis_labels labels_in_order{0, 1, 2, 3, 4, 5, 6, 7};

// No operand has a label twice. Both have each summed one, with one extent.
template <class T, int Rank>
struct product {
  using value_type = T;

  shape<Rank> results;
  axis_labels left;
  axis_labels right;

  // target = alpha * a * b + beta * target. With a beta of 0, the target is not read.
  template <class Space, class A, class B>
  void run(const leaf<T, Rank, Space>& target, plan* report, const A& a, const B& b,
           compute_t<T> alpha = 1, compute_t<T> beta = 0) const {
    using U = std::conditional_t<std::same_as<Space, host>, compute_t<T>, T>;
    const setting where{allocate<Space>, target.device_id(), report};
    if (target.size() == 0 || size_of(a.shape()) == 0) {
      detail::assign(target, scalar<T>{convert<T>(0)}, report);
      return;
    }
    detail::check_target(target);

    contraction sums;
    unsigned needed = std::same_as<U, T> ? 0U : 1U << contraction::result;
    unsigned overlapping = 0;
    const auto add = [&]<class Node>(int part, const Node& node, const axis_labels& labels) {
      const auto* own = detail::array_in<leaf<U, Node::rank, Space>>(node);
      sums.add(part, own != nullptr ? own->layout : dense_layout(node.shape()), labels);
      needed |= own == nullptr ? 1U << part : 0;
      overlapping |= own != nullptr && detail::share_memory(target, *own) ? 1U << part : 0;
    };
    sums.add(contraction::result, target.layout, labels_in_order);
    add(contraction::left, a, left);
    add(contraction::right, b, right);
    const unsigned copied = sums.choose_copies(needed, overlapping);

    const auto factor = [&]<class Node>(int part, const Node& node, const axis_labels& labels) {
      if (!has_axis(copied, part)) {
        return *detail::array_in<leaf<U, Node::rank, Space>>(node);
      }
      auto values = stage<U, Space>(
          sums.layout_of(part, node.shape(), labels), where.device_id, report,
          has_axis(overlapping, part) ? "an operand overlaps the destination, so it is copied first"
                                      : "BLAS cannot read an operand as it is");
      detail::assign(values, node, report);
      return values;
    };
    const auto first = factor(contraction::left, a, left);
    const auto second = factor(contraction::right, b, right);
    const auto multiply_into = [&](const auto& result) {
      operand table[] = {detail::operand_of(result, role::written), detail::operand_of(first),
                         detail::operand_of(second)};
      detail::run_gemm<Space, U>(sums.nest(), {table, table + 3}, alpha, beta, where);
    };
    if (!has_axis(copied, contraction::result)) {
      multiply_into(target);
      return;
    }
    const auto held = stage<U, Space>(
        sums.layout_of(contraction::result, target.shape(), labels_in_order), where.device_id,
        report,
        (overlapping & ~copied) != 0 ? overlap_reason
                                     : "BLAS cannot write the destination as it is");
    if (beta != compute_t<T>{}) {
      detail::assign(held, target, report); // NOLINT(readability-suspicious-call-argument)
    }
    multiply_into(held);
    detail::assign(target, held, report);
  }
};

template <class Node>
inline constexpr bool is_product = false;

template <class T, int Results, class Operands, int Rank>
inline constexpr bool is_product<call_node<product<T, Results>, Operands, Rank>> = true;

} // namespace lazuli::detail
