// Runs the reductions of a statement on the host.
#pragma once

#include <lazuli/backend/host/folder.hpp>
#include <lazuli/backend/host/row.hpp>
#include <lazuli/backend/host/slabs.hpp>
#include <lazuli/expr/reduce.hpp>
#include <lazuli/plan/reduction.hpp>

#include <cstddef>
#include <new>
#include <utility>

namespace lazuli::detail {

// In chunks of a known length, which vectorise at lower levels of optimisation.
template <class Node>
void merge_states(const void* evaluator, std::byte* into, const std::byte* from, index_t count) {
  using state = typename Node::state;
  constexpr int chunk = 16;
  const auto& op = static_cast<const Node*>(evaluator)->function.merge;
  const auto merge = [&op](state* __restrict a, const state* __restrict b, int length) {
    for (int k = 0; k < length; ++k) {
      ::new (a + k) state(detail::merged<host_calls>(op, a[k], b[k]));
    }
  };
  auto* a = reinterpret_cast<state*>(into);
  const auto* b = reinterpret_cast<const state*>(from);
  for (; count >= chunk; count -= chunk, a += chunk, b += chunk) {
    merge(a, b, chunk);
  }
  merge(a, b, static_cast<int>(count));
}

template <class Node>
void finish_states(const void* evaluator, const operand* /*table*/, std::byte* const* rows,
                   int count) {
  using T = typename Node::value_type;
  const auto* states = reinterpret_cast<const typename Node::state*>(rows[1]);
  for (int k = 0; k < count; ++k) {
    ::new (reinterpret_cast<T*>(rows[0]) + k)
        T(static_cast<const Node*>(evaluator)->template finish<host_calls>(states[k]));
  }
}

template <class Root, class Each = each_reduction<Root>>
struct host_folds;

template <class Root, int... N>
struct host_folds<Root, std::integer_sequence<int, N...>> {
  explicit host_folds(const reducing& work)
      : reducers{{merge_states<reduction_t<N, Root>>, finish_states<reduction_t<N, Root>>,
                  &reduction_at<N>(root(work.evaluate.evaluator)).node.function.identity}...},
        folder(work, reducers, evaluate_sources) {}

  static const Root& root(const void* evaluator) { return *static_cast<const Root*>(evaluator); }

  static void mark(const void* evaluator, operand* table) {
    detail::mark_pass_repeats(root(evaluator), table, each_reduction<Root>{});
  }

  template <class Node, class Tile>
  static void store_states(const located<Node>& part, Tile& tile) {
    tile.seek(part.entry + 1);
    if (tile.peek().use == role::written) {
      const int target = tile.take();
      tile.store(target, tile.template compute<typename Node::state>(part.node.child().load(tile)));
    }
  }

  // Writes the states of the reductions that take part, and the outputs that go with them.
  static void evaluate_sources(const void* evaluator, const operand* table, std::byte* const* rows,
                               int count) {
    detail::for_each_chunk<Root>(table, rows, count, [&](auto& tile) {
      (store_states(reduction_at<N>(root(evaluator)), tile), ...);
      tile.seek(1);
      root(evaluator).template write<compiled_for::those_without_reductions>(tile);
    });
  }

  host_reducer reducers[sizeof...(N)];
  host_folder folder;
};

template <>
struct fold_backend<host> {
  template <class Root>
  static void run_pass(const reducing& work, fold_nest& nest) {
    host_folds<Root>::mark(work.evaluate.evaluator, nest.operands.first);
    const int threads = threads_for(nest.size());
    if (work.where.report != nullptr) {
      note_kernel(*work.where.report, host_method(threads),
                  "tiles of the expression are reduced pairwise while they are in the cache", nest);
    } else {
      host_folds<Root>(work).folder.run(nest, threads);
    }
  }

  template <class Root>
  static bool run_by_rows(const reducing& work, fold_nest& nest) {
    const host_folds<Root> folds(work);
    return host_slabs(work, folds.folder, evaluate_row<void, Root>, host_folds<Root>::mark)
        .run(nest);
  }
};

} // namespace lazuli::detail
