// Recognises `c = alpha * matmul(a, b) + beta * c` and its shorter forms, which BLAS does in one
// call.
#pragma once

#include <lazuli/eval/deferred.hpp>
#include <lazuli/linalg/product.hpp>
#include <lazuli/ops/apply.hpp>
#include <lazuli/ops/arithmetic.hpp>

#include <concepts>
#include <type_traits>

namespace lazuli::detail {

template <class T, class F, class... Children>
using operation_node = map_node<T, converting<F, compute_t<T>>, Children...>;

// A tree that is one node times a number.
template <class T, class Node>
struct term {
  using core = Node;

  static core core_of(const Node& node) { return node; }
  static compute_t<T> scale_of(const Node& /*node*/) { return 1; }
};

template <class T, class Core, int CoreAt, class Node>
struct scaled_term {
  using core = Core;

  static const core& core_of(const Node& node) { return detail::item_at<CoreAt>(node.children); }
  static compute_t<T> scale_of(const Node& node) {
    if constexpr (Node::child_indices::size() == 1) {
      return -1;
    } else {
      return detail::item_at<1 - CoreAt>(node.children).value;
    }
  }
};

template <class Node>
concept term_core = is_product<Node> || is_leaf<Node>;

template <class T, term_core Core>
struct term<T, operation_node<T, fn::multiply, scalar<compute_t<T>>, Core>>
    : scaled_term<T, Core, 1, operation_node<T, fn::multiply, scalar<compute_t<T>>, Core>> {};

template <class T, term_core Core>
struct term<T, operation_node<T, fn::multiply, Core, scalar<compute_t<T>>>>
    : scaled_term<T, Core, 0, operation_node<T, fn::multiply, Core, scalar<compute_t<T>>>> {};

template <class T, term_core Core>
struct term<T, operation_node<T, fn::negative, Core>>
    : scaled_term<T, Core, 0, operation_node<T, fn::negative, Core>> {};

template <class Node, class T, int Rank>
concept product_term = is_product<typename term<T, Node>::core> &&
                       std::same_as<decltype(term<T, Node>::core::function), product<T, Rank>>;

template <class Node, class T, int Rank>
concept array_term = is_leaf<typename term<T, Node>::core> && Node::rank == Rank &&
                     std::same_as<typename term<T, Node>::core::value_type, T>;

// BLAS does not read what it is to multiply by 0, and so would lose its NaNs.
template <class T, int Rank, class Space, class Node>
bool try_update(const leaf<T, Rank, Space>& target, const Node& scaled, bool negated,
                compute_t<T> beta, plan* report) {
  const auto& core = term<T, Node>::core_of(scaled);
  const compute_t<T> alpha = term<T, Node>::scale_of(scaled);
  return detail::unpack(core.source.children, [&](const auto& a, const auto& b) {
    const bool plain =
        alpha != compute_t<T>{} && size_of(a.shape()) > 0 && detail::fills(core, target.shape());
    if (plain) {
      core.function.run(target, report, a, b, negated ? -alpha : alpha, beta);
    }
    return plain;
  });
}

template <class T, int Rank, class Node>
  requires(product_term<Node, T, Rank> && !is_product<Node>)
struct shortcut<T, Rank, Node> {
  template <class Target>
  static bool run(const Target& target, const Node& source, plan* report) {
    return detail::try_update(target, source, false, 0, report);
  }
};

template <class T, int Rank, class F, class First, class Second>
  requires((std::same_as<F, fn::add> || std::same_as<F, fn::subtract>) &&
           ((product_term<First, T, Rank> && array_term<Second, T, Rank>) ||
            (array_term<First, T, Rank> && product_term<Second, T, Rank>)))
struct shortcut<T, Rank, operation_node<T, F, First, Second>> {
  template <class Target>
  static bool run(const Target& target, const operation_node<T, F, First, Second>& source,
                  plan* report) {
    constexpr bool subtracts = std::same_as<F, fn::subtract>;
    constexpr int product_at = product_term<First, T, Rank> ? 0 : 1;
    using kept = term<T, std::conditional_t<product_at == 0, Second, First>>;
    const auto& other = detail::item_at<1 - product_at>(source.children);
    const auto& elements = kept::core_of(other);
    const compute_t<T> beta = kept::scale_of(other);
    return beta != compute_t<T>{} && elements.data() == target.data() &&
           same_steps(elements.layout, target.layout) &&
           detail::try_update(target, detail::item_at<product_at>(source.children),
                              subtracts && product_at == 1,
                              subtracts && product_at == 0 ? -beta : beta, report);
  }
};

} // namespace lazuli::detail
