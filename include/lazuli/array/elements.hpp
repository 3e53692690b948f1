// Hands the elements of a tree, in C order, to an algorithm that makes a new array.
#pragma once

#include <lazuli/array/array.hpp>
#include <lazuli/array/tree.hpp>
#include <lazuli/backend/host/blocks.hpp>
#include <lazuli/eval/deferred.hpp>
#include <lazuli/eval/scanning.hpp>
#include <lazuli/expr/position.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace lazuli::detail {

// Whether this file can run an algorithm on the tree, without a destination to say where.
template <class Node>
constexpr bool check_runs_alone() {
  if constexpr (check_has_space<Node>()) {
    if constexpr (check_prebuilt<typename Node::space>()) {
      return check_statement<typename Node::value_type, Node::rank, typename Node::space, Node>();
    }
  }
  return false;
}

// Uninitialised elements in C order, in the space and on the device of a tree.
template <class T, int Rank, class Node>
leaf<T, Rank, typename Node::space> allocate_beside(const Node& tree, const shape<Rank>& extents) {
  return allocate_leaf<T, typename Node::space>(dense_layout(extents), detail::device_of(tree));
}

template <class T, int Rank, class Space>
array<T, Rank, Space> as_array(leaf<T, Rank, Space> dense) {
  return internals::make<array<T, Rank, Space>>(std::move(dense));
}

// Whether a tree has reductions, scans, calls or copies, which run whole for any part of it.
template <class Node>
inline constexpr bool has_earlier_steps =
    is_deferred<decltype(detail::resolved<true>(std::declval<Node>()))> ||
    has_copies<decltype(detail::resolved<true>(std::declval<Node>()))>;

// Runs those steps once, and calls `use` with the trees that read their results.
template <class Space, class Use, class... Nodes>
void with_staged(const Use& use, const Nodes&... trees) {
  int id = no_device;
  ((id = common_device(id, detail::device_of(trees))), ...);
  detail::with_staged_on<Space>(id, nullptr, use, trees...);
}

// A tree with no earlier steps, to be evaluated on the host as T, a block at a time.
template <class T, class Node>
class blocks_of {
public:
  template <int Rank>
  blocks_of(const Node& tree, const shape<Rank>& extents)
      : evaluator_(lower(tree, extents)),
        blocks(make_nest(extents, {table_, table_ + count}), sizeof(T), evaluate_row<T, evaluator>,
               &evaluator_, std::same_as<evaluator, leaf_evaluator<T>>) {
    detail::mark_common_subtrees(evaluator_, table_ + 1);
    use_operands({allocate<host>, no_device, nullptr}, {table_, table_ + count});
  }

  blocks_of(const blocks_of&) = delete;
  blocks_of& operator=(const blocks_of&) = delete;
  ~blocks_of() = default;

private:
  using evaluator = typename Node::evaluator;
  static constexpr int count = 1 + evaluator::facts.operands;

  template <int Rank>
  evaluator lower(const Node& tree, const shape<Rank>& extents) {
    operand* next = table_;
    add_operand(next, dense_layout(extents));
    return tree.lower(next);
  }

  operand table_[count];
  const evaluator evaluator_;

public:
  const host_blocks blocks;
};

#ifdef __CUDACC__

// Calls `use(elements, where)` with an `element_access` to a tree that has no earlier steps.
template <class Node, class Use>
void with_staged_elements(const Node& plain, int device_id, const Use& use) {
  const setting where{allocate<device>, device_id, nullptr};
  const lowered_rows rows(position<0>{}, plain);
  const row_nest nest = arrange_in_order(rows.nest, every_axis);
  using evaluator = typename decltype(rows)::evaluator_type;
  detail::run_in(where, "lazuli: algorithm", [&] {
    use_operands(where, rows.nest.operands);
    use(element_access<row_frame<Node::rank, 0, 0>, evaluator>(nest, single_elements(nest),
                                                               rows.evaluator),
        where);
  });
}

#endif

} // namespace lazuli::detail
