// Copy nodes within an expression. They run first, and the rest then reads their results.
#pragma once

#include <lazuli/eval/assign.hpp>
#include <lazuli/eval/transfer.hpp>
#include <lazuli/expr/copy.hpp>
#include <lazuli/expr/traverse.hpp>

#include <concepts>
#include <cstdint>
#include <utility>
#include <vector>

namespace lazuli::detail {

template <class Space>
class copy_stager {
public:
  copy_stager(int device_id, plan* report) : device_id_(device_id), report_(report) {}

  // The tree with a leaf in place of each copy.
  template <class Node>
  auto in_place_of(const Node& root) {
    if constexpr (!has_copies<Node>) {
      return root;
    } else if constexpr (is_copy<Node>) {
      return result_of(root);
    } else if constexpr (has_source<Node>) {
      return root.with_source(in_place_of(root.source));
    } else {
      return detail::replace_terminals(
          root, [this](const auto& node) { return this->in_place_of(node); },
          detail::child_indices(root));
    }
  }

private:
  template <class Node>
  using result_t = leaf<held_t<typename Node::value_type>, Node::rank, Space>;

  // A node that occurs twice is copied once.
  template <class Node>
  result_t<Node> result_of(const Node& node) {
    if constexpr (std::same_as<decltype(node.source), result_t<Node>>) {
      if (node.source.device_id() == device_id_ || device_id_ == no_device) {
        return node.source;
      }
    }
    using held = kept<result_t<Node>>;
    for (const auto& [origin, result] : results_) {
      if (origin == node.origin) {
        return static_cast<const held*>(result.get())->value;
      }
    }
    auto result = detail::bring<Space>(node.source, device_id_, {report_});
    results_.emplace_back(node.origin, new held(result));
    return result;
  }

  int device_id_;
  plan* report_;
  std::vector<std::pair<std::uint64_t, shared<counted>>> results_;
};

} // namespace lazuli::detail
