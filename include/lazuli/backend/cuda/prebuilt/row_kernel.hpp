// The kernel that runs a whole statement on rows that it holds in registers. A reduce node is a
// collective of the row's threads, after which each of them has the result.
#pragma once

#include <lazuli/backend/cuda/prebuilt/groups.hpp>
#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/backend/cuda/prebuilt/row_tile.hpp>
#include <lazuli/expr/outputs.hpp>
#include <lazuli/expr/sharing.hpp>
#include <lazuli/plan/prebuilt/row_schedule.hpp>
#include <lazuli/plan/prebuilt/unchecked_sharing.hpp>

#include <type_traits>

namespace lazuli::detail {

template <class Frame, int Lanes, int Runs, bool Square>
class resident_tile : public row_tile<Frame, Lanes, Runs, Square> {
  using base = row_tile<Frame, Lanes, Runs, Square>;

public:
  __device__ __forceinline__ resident_tile(const Frame& frame, const typename Frame::entry* table)
      : base(frame, table), group_(frame.block) {
    this->move_across(group_.across_cell(frame.first_block + blockIdx.x));
    this->move_along(group_.along());
  }

  template <class Tile, class Node>
  __device__ __forceinline__ static auto reduce(Tile& tile, const Node& node) {
    using state = typename Node::state;
    const resident_tile& self = tile;
    tile.skip(Node::own_operands);
    const auto values = load_source(tile, node.child());
    row_states<state, base::rows> totals;
#pragma unroll
    for (int row = 0; row < base::rows; ++row) {
      const auto own = self.template merge_row<state>(node.function.merge, values, row);
      totals.set(row, self.in_row() ? own : node.function.identity);
    }
    self.group_.template merge<true>(node.function.merge, totals);
    row_values<typename Node::value_type> results;
#pragma unroll
    for (int row = 0; row < base::rows; ++row) {
      results.each.set(row, node.template finish<device_calls>(totals[row]));
    }
    return results;
  }

private:
  template <class T>
  struct row_values {
    packet<T, base::rows> each;

    __device__ __forceinline__ T operator[](int k) const { return each[k / base::width]; }
  };

  template <class Tile, class Source>
  __device__ __forceinline__ static auto load_source(Tile& tile, const Source& source) {
    if constexpr (shares<Tile, Source>) {
      return tile.template once<true>(source);
    } else {
      return source.load(tile);
    }
  }

  thread_group group_;
};

template <int Lanes, int Runs, bool Square, bool Unchecked, class Parameters>
__global__ void __launch_bounds__(Square ? block_threads : max_block_threads)
    row_kernel(const __grid_constant__ Parameters with) {
  using root = typename Parameters::evaluator_type;
  using plain = resident_tile<typename Parameters::frame_type, Lanes, Runs, Square>;
  std::conditional_t<Unchecked, sharing_tile<plain, unchecked_slots_t<root>, true>,
                     tile_for<plain, root>>
      tile(with.frame, with.operands);
  wait_for_earlier_kernels();
  with.evaluator.template write<compiled_for::all_at_once>(tile);
}

} // namespace lazuli::detail
