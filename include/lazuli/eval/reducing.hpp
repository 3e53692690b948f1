// Lowers a statement with reductions, and hands it to the planner.
#pragma once

#include <lazuli/backend/cuda/reduction_backend.hpp>
#include <lazuli/backend/host/reduction_backend.hpp>
#include <lazuli/eval/outputs.hpp>
#include <lazuli/expr/reduce.hpp>
#include <lazuli/plan/reduction_sweeps.hpp>

#include <type_traits>
#include <utility>

namespace lazuli::detail {

template <class T, class Reducer, class Source, int Reduced, int Rank>
inline constexpr bool is_reduction<reduce_node<T, Reducer, Source, Reduced, Rank>> = true;

// Adds the reductions of a tree to a list. `entry` follows the tree through the table.
template <class Node>
void list_reductions(const Node& root, operand* entry, const reduction* parent, reduction*& next) {
  detail::for_each_terminal(root, [&]<class Terminal>(const Terminal& node) {
    using evaluator = typename Terminal::evaluator;
    if constexpr (is_reduction<Terminal>) {
      reduction& added = *next++;
      added.nest = make_nest(node.source.shape(), {entry, entry + evaluator::facts.operands});
      added.reduced_axes = 0;
      for (int axis = 0; axis < added.nest.rank; ++axis) {
        added.reduced_axes |=
            has_axis(node.reduced_axes, added.nest.rank - 1 - axis) ? 1U << axis : 0U;
      }
      added.inside = evaluator::facts.reductions - 1;
      added.height = evaluator::facts.depth - 1;
      added.cost = evaluator::source::facts.cost;
      added.type = &type_tag<evaluator>;
      added.same_functions = same_functions<evaluator>;
      added.parent = parent;
      detail::list_reductions(node.source, entry + evaluator::own_operands, &added, next);
    }
    entry += evaluator::facts.operands;
  });
}

// Lowers a statement, and calls `use(work, root)` with it and with the type of its evaluator.
template <class Space, class Use, class... Assignments>
LAZULI_PER_COMPILER void with_reductions(plan* report, const Use& use, const Assignments&... each) {
  const lowered<Space, Assignments...> statement(report, each...);
  using root = typename decltype(statement)::evaluator_type;

  reduction all[root::facts.reductions];
  reduction* next = all;
  const output* owner = statement.work.outputs.first;
  (detail::list_reductions(each.source, owner++->nest.sources().first, nullptr, next), ...);
  [&]<int... N>(std::integer_sequence<int, N...>) {
    ((all[N].evaluator = &detail::reduction_at<N>(statement.evaluator).node), ...);
  }(each_reduction<root>{});

  operand spare[1 + root::facts.operands];
  reducing work{statement.work, {all, next}, spare, nullptr, nullptr};
  detail::run_in(work.where, "lazuli: reduction", [&] { use(work, std::type_identity<root>{}); });
}

template <class Space, class... Assignments>
LAZULI_PER_COMPILER void assign_with_reductions(plan* report, const Assignments&... each) {
  const auto run = []<class Root>(reducing& work, std::type_identity<Root> /*root*/) {
    work.run_sweep = reduction_backend<Space>::template run_sweep<Root>;
    // Otherwise no reduction is followed by anything, and a sweep does all that rows could.
    if constexpr (Root::facts.depth > 1 || ((!Assignments::evaluator::bare &&
                                             Assignments::evaluator::facts.reductions > 0) ||
                                            ...)) {
      work.run_by_rows = reduction_backend<Space>::template run_by_rows<Root>;
    }
    reduction_backend<Space>::template add_ways<Root>(work);
    run_reductions(work);
  };
  detail::with_reductions<Space>(report, run, each...);
}

// The tree's scans are maps, along the axis of its reductions. It returns false, and runs nothing,
// unless a generated kernel can do all of it a row at a time.
template <class Target, class Node>
LAZULI_PER_COMPILER bool try_reductions_with_scans(const Target& target, const Node& tree,
                                                   plan* report) {
  bool done = false;
  const auto run = [&]<class Root>(reducing& work, std::type_identity<Root> /*root*/) {
    work.run_by_rows = reduction_backend<device>::run_rows_with_scans<Root>;
    work.has_scans = true;
    begin_outputs(work);
    done = by_rows::try_to_run(work, *work.reductions.first, false);
  };
  detail::with_reductions<device>(report, run, assignment<Target, Node, true>{target, tree});
  return done;
}

} // namespace lazuli::detail
