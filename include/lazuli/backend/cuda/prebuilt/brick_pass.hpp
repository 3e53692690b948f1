// The kernel for a pass over rows that no tile suits: a thread walks along each, through bricks.
#pragma once

#include <lazuli/backend/cuda/prebuilt/brick_kernel.hpp>
#include <lazuli/backend/cuda/prebuilt/pass_totals.hpp>

namespace lazuli::detail {

// If the rows take several bricks, a thread has one cell.
template <int Repeats, int Rank, class Root>
__global__ void __launch_bounds__(block_threads, min_brick_blocks)
    brick_pass_kernel(const __grid_constant__ brick_parameters<Rank, Root> with) {
  using place_type = brick_place<Rank, 1 + Root::facts.operands>;
  place_type place(with.grid, with.operands);
  const auto& along = with.grid.axes[0];
  wait_for_earlier_kernels();
#pragma unroll 1
  for (int round = 0; round < with.grid.cells; round += block_threads) {
    pass_totals<Root, 1> totals;
    totals.start(with.evaluator);
    bool own = false;
#pragma unroll 1
    for (index_t first = 0; first < along.last_corner + along.extent; first += along.extent) {
      if (round == 0) {
        place.move_to_brick(first);
        __syncthreads();
        place.stage();
      }
      own = place.move_to_cell(round + static_cast<int>(threadIdx.x));
      if (own) {
        place.template walk<Repeats>([&](auto size) {
          totals.template add<false>(with.evaluator,
                                     brick_tile<place_type, decltype(size)::value>(place));
          totals.settle();
        });
      }
    }
    if (own) {
      totals.finish(with.evaluator, brick_tile<place_type, 1>(place), one_thread{});
    }
  }
}

} // namespace lazuli::detail
