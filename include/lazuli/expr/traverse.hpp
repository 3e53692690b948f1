// Walks over a tree. A terminal node has a layout; any other has children. A reduction or a scan is
// a terminal with a `source`: a tree of another shape, which indexing does not reach. A copy is one
// too, but has its source's shape in place of a layout, and a window has several layouts.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/copy.hpp>
#include <lazuli/expr/leaf.hpp>

#include <concepts>
#include <cstddef>
#include <utility>

namespace lazuli::detail {

template <class Node>
concept has_source = requires(const Node& node) { node.source; };

template <class Node>
concept terminal = has_source<Node> || requires(const Node& node) { node.layout; };

template <class Node>
concept has_one_layout = requires(const Node& node) { node.with_layout(node.layout); };

template <class Node>
concept has_storage = requires(const Node& node) { node.storage; };

// Calls `visit` on each terminal, from left to right.
template <class Node, class Visit>
void for_each_terminal(const Node& node, const Visit& visit) {
  if constexpr (terminal<Node>) {
    visit(node);
  } else {
    detail::unpack(node.children,
                   [&](const auto&... child) { (detail::for_each_terminal(child, visit), ...); });
  }
}

template <class Node>
auto child_indices(const Node& /*node*/) {
  if constexpr (terminal<Node>) {
    return std::index_sequence<>{};
  } else {
    return typename Node::child_indices{};
  }
}

// The same tree with each terminal replaced by what `replace` makes of it. It calls itself
// directly, because a lambda between the levels would halve the depth that nvcc can compile.
template <class Node, class Replace, std::size_t... I>
auto replace_terminals(const Node& node, const Replace& replace,
                       std::index_sequence<I...> /*each*/) {
  if constexpr (terminal<Node>) {
    return replace(node);
  } else {
    return node.with_children(
        detail::replace_terminals(detail::item_at<I>(node.children), replace,
                                  detail::child_indices(detail::item_at<I>(node.children)))...);
  }
}

// Changes the layout of each terminal, as a tree of the shape `whole` sees it.
template <class Node, int Rank, class Change>
auto relayout(const Node& part, const shape<Rank>& whole, const Change& change) {
  if constexpr (is_copy<Node>) {
    return part.with_source(detail::relayout(part.source, whole, change));
  } else if constexpr (has_one_layout<Node>) {
    return part.with_layout(change(broadcast_layout(part.layout, whole)));
  } else if constexpr (terminal<Node>) {
    return part.with_layouts([&](const auto& of) { return change(broadcast_layout(of, whole)); });
  } else {
    const auto replace = [&](const auto& node) { return detail::relayout(node, whole, change); };
    return detail::replace_terminals(part, replace, detail::child_indices(part));
  }
}

// Indexes or rearranges a tree.
template <class Node, class Change>
auto relayout(const Node& root, const Change& change) {
  if constexpr (is_copy<Node>) {
    return root.with_source(detail::relayout(root.source, change));
  } else if constexpr (has_one_layout<Node>) {
    return root.with_layout(change(root.layout));
  } else {
    return detail::relayout(root, root.shape(), change);
  }
}

LAZULI_OUT_OF_LINE int common_device(int a, int b) {
  if (a != b && a != no_device && b != no_device) {
    fail<value_error>({"operands on device ", a, " and device ", b,
                       " cannot be mixed; move one across with lz::copy"});
  }
  return a == no_device ? b : a;
}

// The one device that a tree reads from, or `no_device`.
template <class Node>
int device_of(const Node& root) {
  int id = no_device;
  if constexpr (std::same_as<typename Node::space, device>) {
    detail::for_each_terminal(root, [&]<class Terminal>(const Terminal& node) {
      if constexpr (has_storage<Terminal>) {
        id = common_device(id, node.device_id());
      } else if constexpr (has_source<Terminal> && !is_copy<Terminal>) {
        id = common_device(id, detail::device_of(node.source));
      }
    });
  }
  return id;
}

} // namespace lazuli::detail
