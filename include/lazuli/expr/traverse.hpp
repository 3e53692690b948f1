// Walks over a tree. A terminal node has a layout; any other has children.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/layout.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/expr/leaf.hpp>

namespace lazuli::detail {

template <class Node>
concept terminal = requires(const Node& node) { node.layout; };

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

// The same tree with each terminal replaced by what `replace` makes of it.
template <class Node, class Replace>
auto replace_terminals(const Node& node, const Replace& replace) {
  if constexpr (terminal<Node>) {
    return replace(node);
  } else {
    return detail::unpack(node.children, [&](const auto&... child) {
      return node.with_children(detail::replace_terminals(child, replace)...);
    });
  }
}

// Indexes or rearranges a tree, by doing so to each terminal as the root sees it.
template <class Node, class Change>
auto relayout(const Node& root, const Change& change) {
  if constexpr (terminal<Node>) {
    return root.with_layout(change(root.layout));
  } else {
    return detail::replace_terminals(root, [&](const auto& node) {
      return node.with_layout(change(broadcast_layout(node.layout, root.shape())));
    });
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
      if constexpr (is_leaf<Terminal>) {
        id = common_device(id, node.device_id());
      }
    });
  }
  return id;
}

} // namespace lazuli::detail
