// What a thread keeps during a sweep: a running state for each reduction of the statement and each
// of its rows. The table says which reductions take part.
#pragma once

#include <lazuli/backend/cuda/prebuilt/groups.hpp>
#include <lazuli/backend/cuda/prebuilt/row_tile.hpp>
#include <lazuli/base/pack.hpp>
#include <lazuli/expr/outputs.hpp>
#include <lazuli/expr/reduce.hpp>
#include <lazuli/expr/running.hpp>
#include <lazuli/expr/sharing.hpp>

#include <utility>

namespace lazuli::detail {

template <class Root, int Rows, class Each = each_reduction<Root>>
class sweep_totals;

template <class Root, int Rows, int... N>
class sweep_totals<Root, Rows, std::integer_sequence<int, N...>> {
public:
  LAZULI_INLINE void start(const Root& root) { (start<N>(reduction_at<N>(root).node), ...); }

  // Takes in the values of a tile, and writes the outputs that go with the sweep.
  template <bool MayMergeStates, class Tile>
  __device__ __forceinline__ void add(const Root& root, const Tile& place) {
    tile_for<Tile, Root> tile(place);
    (add<N, MayMergeStates>(reduction_at<N>(root), tile), ...);
    tile.seek(1);
    root.template write<compiled_for::those_without_reductions>(tile);
  }

  // For a sweep that has no outputs.
  template <class Tile>
  __device__ __forceinline__ void add_sources(const Root& root, const Tile& place) {
    tile_for<Tile, Root> tile(place);
    (add<N, false>(reduction_at<N>(root), tile), ...);
  }

  __device__ __forceinline__ void add(const Root& root, const sweep_totals& later) {
    (item_at<N>(totals_).rows[0].add(reduction_at<N>(root).node.function.merge,
                                     item_at<N>(later.totals_).rows[0]),
     ...);
  }

  __device__ __forceinline__ void settle() { (settle<N>(), ...); }

  // Merges across a group, whose first thread stores the results, or the states of this part.
  template <class Tile, class Group>
  __device__ __forceinline__ void finish(const Root& root, const Tile& tile, const Group& group) {
    (finish<N>(reduction_at<N>(root), tile, group), ...);
  }

private:
  template <class Node>
  struct member {
    running<device_calls, typename Node::op, typename Node::state> rows[Rows];
  };

  template <class Tile>
  __device__ __forceinline__ static bool takes_part(const Tile& tile, int entry) {
    return sizeof...(N) == 1 || tile.at(entry).use == role::written;
  }

  template <int I, class Node>
  LAZULI_INLINE void start(const Node& node) {
    for (auto& total : item_at<I>(totals_).rows) {
      total.start(node.function.identity);
    }
  }

  template <int I>
  __device__ __forceinline__ void settle() {
    for (auto& total : item_at<I>(totals_).rows) {
      total.settle();
    }
  }

  template <int I, bool MayMergeStates, class Node, class Tile>
  __device__ __forceinline__ void add(const located<Node>& part, Tile& tile) {
    if (!takes_part(tile, part.entry)) {
      return;
    }
    if constexpr (MayMergeStates) {
      if (const auto& states = tile.at(part.entry + 1); states.use == role::read) {
        add_values<I>(part.node, tile, tile.template elements_of<typename Node::state>(states));
        return;
      }
    }
    tile.seek(part.entry + Node::own_operands);
    add_values<I>(part.node, tile, part.node.child().load(tile));
  }

  template <int I, class Node, class Tile, class Values>
  __device__ __forceinline__ void add_values(const Node& node, const Tile& tile,
                                             const Values& values) {
    const auto& op = node.function.merge;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      item_at<I>(totals_).rows[row].add(
          op, tile.template merge_row<typename Node::state>(op, values, row));
    }
  }

  template <int I, class Node, class Tile, class Group>
  __device__ __forceinline__ void finish(const located<Node>& part, const Tile& tile,
                                         const Group& group) {
    if (!takes_part(tile, part.entry)) {
      return;
    }
    using state = typename Node::state;
    row_states<state, Rows> totals;
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      totals.set(row, item_at<I>(totals_).rows[row].total());
    }
    group.template merge<false>(part.node.function.merge, totals);
    if (group.along() != 0 || !tile.has_rows()) {
      return;
    }
    if (tile.at(part.entry + 1).use == role::written) {
      packet<state, Rows> states;
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        states.set(row, totals[row]);
      }
      tile.store_rows(part.entry + 1, states);
    } else {
      packet<typename Node::value_type, Rows> results;
#pragma unroll
      for (int row = 0; row < Rows; ++row) {
        results.set(row, part.node.template finish<device_calls>(totals[row]));
      }
      tile.store_rows(part.entry, results);
    }
  }

  pack<member<reduction_t<N, Root>>...> totals_;
};

} // namespace lazuli::detail
