// Hands the elements of a device tree, in C order, to an algorithm that makes a new array.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/deferred.hpp>
#include <lazuli/array/scanning.hpp>
#include <lazuli/array/tree.hpp>
#include <lazuli/expr/position.hpp>

#include <utility>

namespace lazuli::detail {

// Whether this file can evaluate the tree without a destination to say where.
template <class Node>
constexpr bool check_runs_alone() {
  if constexpr (check_has_space<Node>()) {
    return check_statement<typename Node::value_type, Node::rank, typename Node::space, Node>();
  } else {
    return false;
  }
}

// Uninitialised elements in C order, in the space and on the device of a tree.
template <class T, int Rank, class Node>
leaf<T, Rank, typename Node::space> allocate_beside(const Node& tree, const shape<Rank>& extents) {
  return allocate_leaf<T, typename Node::space>(dense_layout(extents), detail::device_of(tree));
}

template <class T, int Rank, class Space>
array<T, Rank, Space> as_array(leaf<T, Rank, Space> dense) {
  return inside::make<array<T, Rank, Space>>(std::move(dense));
}

#ifdef __CUDACC__

template <class Node, class Use>
void with_resolved_elements(const Node& tree, const Use& use) {
  detail::check_not_stale(tree);
  const setting where{allocate<device>, detail::device_of(tree), nullptr};
  const auto plain =
      stager<device>(where.device_id, nullptr)
          .staged<true>(arrivals<device>(where.device_id, nullptr).in_place_of(tree));
  const lowered_rows rows(position<0>{}, plain);
  const fold_nest nest = arrange_in_order(rows.nest, every_axis);
  using evaluator = typename decltype(rows)::evaluator_type;
  detail::run_in(where, "lazuli: algorithm", [&] {
    use_operands(where, rows.nest.operands);
    use(element_access<fold_frame<Node::rank, 0, 0>, evaluator>(nest, single_elements(nest),
                                                                rows.evaluator),
        where);
  });
}

// Calls `use(elements, where)` with an `element_access`, and with the tree's device current.
template <class Node, class Use>
void with_elements(const Node& tree, const Use& use) {
  detail::with_resolved([&](const auto& form) { detail::with_resolved_elements(form, use); }, tree);
}

#endif

} // namespace lazuli::detail
