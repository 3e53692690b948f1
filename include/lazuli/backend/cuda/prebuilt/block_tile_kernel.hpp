// The element-wise kernel for layouts that no tile suits: one block tile a block.
#pragma once

#include <lazuli/backend/cuda/prebuilt/kernel.hpp>
#include <lazuli/backend/cuda/prebuilt/walk_tile.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/plan/prebuilt/block_tile_schedule.hpp>
#include <lazuli/plan/statement.hpp>

namespace lazuli::detail {

template <class T, int Runs, int Rank, class Evaluator>
__global__ void __launch_bounds__(block_threads, min_block_tile_blocks)
    block_tile_kernel(const __grid_constant__ block_tile_parameters<Rank, Evaluator> with) {
  using place_type = block_tile_place<Rank, 1 + Evaluator::facts.operands,
                                      sizes_written<T>.narrowest <= max_staged_result>;
  place_type place(with.grid, with.operands);
  place.move_to_block_tile();
  wait_for_earlier_kernels();
  place.stage();
#pragma unroll 1
  for (auto cell = static_cast<int>(threadIdx.x); cell < with.grid.cells; cell += block_threads) {
    if (place.move_to_cell(cell)) {
      place.template walk<Runs>([&](auto size) {
        typename elementwise_tile<walk_tile<place_type, decltype(size)::value>, Evaluator>::type
            tile(place);
        detail::evaluate_tile<T>(with.evaluator, tile);
      });
    }
  }
  if (place.stages_results()) {
    place.unstage();
  }
}

// Returns false if the planner has not chosen block tiles.
template <auto Kernel, int Rank, class Evaluator>
bool try_block_tiles(const loop_nest& nest, const block_tile& shape, const Evaluator& evaluator,
                     plan* report) {
  if (shape.blocks == 0) {
    return false;
  }
  const char* reason =
      "the operands suit no tile, so a block rearranges a box of them in shared memory";
  detail::take_kernel_step(report, "kernel of block tiles", reason, nest, [&] {
    use_unrecorded(nest.operands);
    block_tile_parameters<Rank, Evaluator> with{{}, {}, evaluator};
    const unsigned shared_bytes = detail::describe(nest, shape, with.grid, with.operands);
    detail::launch<Kernel>(static_cast<unsigned>(shape.blocks), {block_threads, shared_bytes},
                           with);
  });
  return true;
}

} // namespace lazuli::detail
