// The kernel for short rows and for columns: a group of threads steps along each few rows.
#pragma once

#include <lazuli/backend/cuda/prebuilt/groups.hpp>
#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/backend/cuda/prebuilt/row_tile.hpp>
#include <lazuli/backend/cuda/prebuilt/sweep_totals.hpp>
#include <lazuli/plan/prebuilt/sweep_schedule.hpp>

namespace lazuli::detail {

// Left to itself the compiler spends registers on addresses, and a plain reduction then has too few
// threads to hide the latency of its loads.
template <class Root>
inline constexpr int sweep_blocks =
    Root::facts.reductions == 1 && Root::facts.operands <= 5 ? 4 : 1;

template <int Side, class Parameters>
__global__ void __launch_bounds__(block_threads, sweep_blocks<typename Parameters::evaluator_type>)
    sweep_kernel(const __grid_constant__ Parameters with) {
  wait_for_earlier_kernels();
  const auto& frame = with.frame;
  const thread_group group(frame.block);
  index_t part = frame.first_block + blockIdx.x;
  const index_t block = frame.blocks_across.take_from(part);
  row_tile<typename Parameters::frame_type, Side, Side, true> start(frame, with.operands);
  start.move_across(group.across_cell(block));

  sweep_totals<typename Parameters::evaluator_type, Side> totals;
  totals.start(with.evaluator);
  const index_t end = start.has_rows() ? ::min((part + 1) * frame.span, frame.along.count) : 0;
#pragma unroll 1
  for (index_t cell = part * frame.span + group.along(); cell < end; cell += frame.block.group) {
    auto tile = start;
    tile.template move_along<false>(cell);
    totals.template add<true>(with.evaluator, tile);
    totals.settle();
  }
  auto tile = start;
  tile.move_to_part(part);
  totals.finish(with.evaluator, tile, group);
}

} // namespace lazuli::detail
