// The node that stands for a tree which an earlier output of the same launch has computed. It reads
// nothing, and takes that tree's values from their slot.
#pragma once

#include <lazuli/base/layout.hpp>
#include <lazuli/expr/operand.hpp>
#include <lazuli/expr/sharing.hpp>

namespace lazuli::detail {

template <class Earlier>
struct reuse_evaluator {
  // Its cost is the tree's, so that a statement with one is searched for common subtrees.
  static constexpr tree_facts facts{.cost = Earlier::facts.cost, .unportable = 1};

  template <class Values>
  struct reference {
    const Values& values;

    LAZULI_EITHER_SPACE
    LAZULI_INLINE auto operator[](int k) const { return values[k]; }
  };

  LAZULI_EITHER_SPACE
  template <class Tile>
  LAZULI_INLINE auto load(Tile& tile) const {
    const auto& values = tile.template last<Earlier>();
    return reference<std::remove_cvref_t<decltype(values)>>{values};
  }
};

// It counts as another occurrence, which gives the tree its slot.
template <class Earlier>
struct subtrees<reuse_evaluator<Earlier>> {
  using all = type_list<Earlier>;
  using parents = type_list<void>;
};

template <class Earlier>
struct reuse_node {
  using value_type = typename Earlier::value_type;
  using space = any_space;
  using evaluator = reuse_evaluator<typename Earlier::evaluator>;
  static constexpr int rank = Earlier::rank;

  detail::layout<rank> layout;

  [[nodiscard]] const lazuli::shape<rank>& shape() const { return layout.shape; }

  evaluator lower(operand*& /*next*/) const { return {}; }
};

} // namespace lazuli::detail
