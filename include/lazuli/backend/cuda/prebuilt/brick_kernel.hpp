// The element-wise kernel for layouts that no tile suits: one brick a block.
#pragma once

#include <lazuli/backend/cuda/prebuilt/brick_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/kernel.hpp>
#include <lazuli/plan/brick_schedule.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/plan/statement.hpp>

namespace lazuli::detail {

template <class T, int Repeats, int Rank, class Evaluator>
__global__ void __launch_bounds__(block_threads, min_brick_blocks)
    brick_kernel(const __grid_constant__ brick_parameters<Rank, Evaluator> with) {
  using place_type = brick_place<Rank, 1 + Evaluator::facts.operands,
                                 sizes_written<T>.narrowest <= max_staged_result>;
  place_type place(with.grid, with.operands);
  place.move_to_brick();
  wait_for_earlier_kernels();
  place.stage();
#pragma unroll 1
  for (auto cell = static_cast<int>(threadIdx.x); cell < with.grid.cells; cell += block_threads) {
    if (place.move_to_cell(cell)) {
      place.template walk<Repeats>([&](auto size) {
        typename elementwise_tile<brick_tile<place_type, decltype(size)::value>, Evaluator>::type
            tile(place);
        detail::evaluate_tile<T>(with.evaluator, tile);
      });
    }
  }
  if (place.stages_results()) {
    place.unstage();
  }
}

// Returns false if the planner has not chosen bricks.
template <auto Kernel, int Rank, class Evaluator>
bool try_bricks(const loop_nest& nest, const brick& shape, const Evaluator& evaluator,
                plan* report) {
  if (shape.blocks == 0) {
    return false;
  }
  const char* reason =
      "the operands suit no tile, so a block rearranges a box of them in shared memory";
  detail::take_kernel_step(report, "kernel of bricks", reason, nest, [&] {
    use_unrecorded(nest.operands);
    brick_parameters<Rank, Evaluator> with{{}, {}, evaluator};
    const unsigned shared_bytes = detail::describe(nest, shape, with.grid, with.operands);
    detail::launch<Kernel>(static_cast<unsigned>(shape.blocks), {block_threads, shared_bytes},
                           with);
  });
  return true;
}

} // namespace lazuli::detail
