// Runs the reductions of a statement on the host.
#pragma once

#include <lazuli/backend/backends.hpp>
#include <lazuli/backend/host/reducer.hpp>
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
  auto* a = reinterpret_cast<state*>(into);
  const auto* b = reinterpret_cast<const state*>(from);
  for (; count >= chunk; count -= chunk, a += chunk, b += chunk) {
    detail::merge_each(a, op, b, chunk);
  }
  detail::merge_each(a, op, b, static_cast<int>(count));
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

template <class Evaluator>
inline constexpr bool reads_array = false;
template <class T>
inline constexpr bool reads_array<leaf_evaluator<T>> = true;

// Reduces the elements of an array pairwise, with a chunk of states in registers.
template <class Node>
class array_reducer {
public:
  static constexpr auto function() -> decltype(reduction_functions::reduce_array) {
    if constexpr (number<state> && reads_array<typename Node::source>) {
      return reduce;
    } else {
      return nullptr;
    }
  }

private:
  using state = typename Node::state;
  static constexpr int lanes = larger(128 / sizeof(state), 1);

  static void reduce(const void* evaluator, std::byte* total, const std::byte* first,
                     index_t count) {
    const auto& with = static_cast<const Node*>(evaluator)->function;
    const auto* elements = reinterpret_cast<const typename Node::source::value_type*>(first);
    state totals[lanes];
    reduce_chunks(with, totals, elements, count / lanes);
    detail::merge_each(totals, with.merge, elements + count - count % lanes,
                       static_cast<int>(count % lanes));
    for (int half = lanes / 2; half > 0; half /= 2) {
      detail::merge_each(totals, with.merge, totals + half, half);
    }
    ::new (total) state(totals[0]);
  }

  template <class Reducer, class T>
  // NOLINTNEXTLINE(misc-no-recursion): each level halves the count
  static void reduce_chunks(const Reducer& with, state* totals, const T* first, index_t chunks) {
    constexpr index_t most_chunks = 4 * max_layers;
    if (chunks > most_chunks) {
      state back[lanes];
      const index_t front = divide_up(chunks / 2, most_chunks) * most_chunks;
      reduce_chunks(with, totals, first, front);
      reduce_chunks(with, back, first + front * lanes, chunks - front);
      detail::merge_each(totals, with.merge, back, lanes);
      return;
    }
    state kept[lanes]; // apart from `totals`, which could not stay in registers
    for (int k = 0; k < lanes; ++k) {
      kept[k] = chunks > 0 ? detail::convert<state>(first[k]) : with.identity;
    }
    const auto both = [&](const auto& a, const auto& b) __attribute__((always_inline)) {
      return detail::merged<host_calls>(with.merge, detail::convert<state>(a),
                                        detail::convert<state>(b));
    };
    const T* const last = first + chunks * lanes;
    for (first += chunks > 0 ? lanes : 0; last - first >= 4 * lanes; first += 4 * lanes) {
      for (int k = 0; k < lanes; ++k) {
        kept[k] = both(kept[k], both(both(first[k], first[k + lanes]),
                                     both(first[k + 2 * lanes], first[k + 3 * lanes])));
      }
    }
    for (; first < last; first += lanes) {
      detail::merge_each(kept, with.merge, first, lanes);
    }
    for (int k = 0; k < lanes; ++k) {
      totals[k] = kept[k];
    }
  }
};

template <class Root, class Each = each_reduction<Root>>
struct host_reductions;

template <class Root, int... N>
struct host_reductions<Root, std::integer_sequence<int, N...>> {
  explicit host_reductions(const reducing& work)
      : functions{{merge_states<reduction_t<N, Root>>, finish_states<reduction_t<N, Root>>,
                   &reduction_at<N>(root(work.evaluate.evaluator)).node.function.identity,
                   array_reducer<reduction_t<N, Root>>::function()}...},
        reducer(work, functions, evaluate_sources) {}

  static const Root& root(const void* evaluator) { return *static_cast<const Root*>(evaluator); }

  static void mark_subtrees(const void* evaluator, operand* table) {
    detail::mark_common_subtrees_of_sweep(root(evaluator), table, each_reduction<Root>{});
  }

  template <class Node, class Tile>
  [[gnu::always_inline]] static void store_states(const located<Node>& part, Tile& tile) {
    tile.seek(part.entry + 1);
    if (const role use = tile.peek().use; use == role::written || use == role::updated) {
      const int target = tile.take();
      using state = typename Node::state;
      const auto values = part.node.child().load(tile);
      if (use == role::written) {
        tile.template assign<state>(target, values);
      } else {
        tile.template merge<state>(target, part.node.function.merge, values);
      }
    }
  }

  // Writes the states of the reductions that take part, and the outputs that go with them.
  static void evaluate_sources(const void* evaluator, const operand* table, std::byte* const* rows,
                               int count) {
    detail::for_each_chunk<Root>(
        table, rows, count, [&](auto& tile) __attribute__((always_inline)) {
          (store_states(reduction_at<N>(root(evaluator)), tile), ...);
          tile.seek(1);
          root(evaluator).template write<compiled_for::those_without_reductions>(tile);
        });
  }

  reduction_functions functions[sizeof...(N)];
  host_reducer reducer;
};

template <>
struct reduction_backend<host> {
  // The host has sweeps and rows, and no other way.
  template <class Root>
  static void add_ways(reducing& /*work*/) {}

  template <class Root>
  static void run_sweep(const reducing& work, row_nest& nest) {
    host_reductions<Root>::mark_subtrees(work.evaluate.evaluator, nest.operands.first);
    const int threads = threads_for(nest.size());
    detail::take_kernel_step(
        work.where.report, host_method(threads),
        "tiles of the expression are reduced pairwise while they are in the cache", nest,
        [&] { host_reductions<Root>(work).reducer.run(nest, threads); });
  }

  template <class Root>
  static bool run_by_rows(const reducing& work, row_nest& nest) {
    const host_reductions<Root> all(work);
    return host_slabs(work, all.reducer, evaluate_row<void, Root>,
                      host_reductions<Root>::mark_subtrees)
        .run(nest);
  }
};

} // namespace lazuli::detail
