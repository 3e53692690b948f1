// The kernel that runs a whole statement on rows that it holds in registers. A reduce node is a
// collective of the row's threads, after which each of them has the result.
#pragma once

#include <lazuli/backend/cuda/fold_tile.hpp>
#include <lazuli/backend/cuda/groups.hpp>
#include <lazuli/backend/cuda/launch.hpp>
#include <lazuli/expr/outputs.hpp>
#include <lazuli/expr/sharing.hpp>
#include <lazuli/plan/fold_schedule.hpp>

#include <new>

namespace lazuli::detail {

template <class Frame, int Lanes, int Runs, bool Square>
class resident_tile : public fold_tile<Frame, Lanes, Runs, Square> {
  using base = fold_tile<Frame, Lanes, Runs, Square>;

public:
  using base::base;

  template <class Tile, class Node>
  __device__ __forceinline__ static auto reduce(Tile& tile, const Node& node) {
    using state = typename Node::state;
    const resident_tile& self = tile;
    tile.skip(Node::own_operands);
    const auto values = node.child().load(tile);
    uninitialized<state> totals[base::rows];
#pragma unroll
    for (int row = 0; row < base::rows; ++row) {
      const state own = self.template merge_row<state>(node.function.merge, values, row);
      ::new (&totals[row].value) state(self.in_row() ? own : node.function.identity);
    }
    thread_group(self.frame().low_bits, self.frame().group_bits).merge<true>(node.function, totals);
    row_values<typename Node::value_type> results;
#pragma unroll
    for (int row = 0; row < base::rows; ++row) {
      results.each.set(row, node.finish(totals[row].value));
    }
    return results;
  }

private:
  template <class T>
  struct row_values {
    packet<T, base::rows> each;

    __device__ __forceinline__ T operator[](int k) const { return each[k / base::width]; }
  };
};

template <int Lanes, int Runs, bool Square, class Parameters>
__global__ void __launch_bounds__(Square ? block_threads : max_block_threads)
    row_kernel(const __grid_constant__ Parameters with) {
  wait_for_earlier_kernels();
  const thread_group group(with.frame.low_bits, with.frame.group_bits);
  tile_for<resident_tile<typename Parameters::frame_type, Lanes, Runs, Square>,
           typename Parameters::evaluator_type>
      tile(with.frame, with.operands, group.across_cell(with.frame.first_block + blockIdx.x));
  tile.move_along(group.along());
  with.evaluator.template write<compiled_for::all>(tile);
}

} // namespace lazuli::detail
