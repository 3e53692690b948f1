// The kernel for short rows and for columns: a group of threads steps along each few rows.
#pragma once

#include <lazuli/backend/cuda/fold_tile.hpp>
#include <lazuli/backend/cuda/groups.hpp>
#include <lazuli/backend/cuda/launch.hpp>
#include <lazuli/backend/cuda/pass_totals.hpp>

namespace lazuli::detail {

template <int Side, class Parameters>
__global__ void __launch_bounds__(block_threads)
    pass_kernel(const __grid_constant__ Parameters with) {
  wait_for_earlier_kernels();
  const auto& frame = with.frame;
  const thread_group group(frame.low_bits, frame.group_bits);
  index_t piece = frame.first_block + blockIdx.x;
  const index_t block = frame.blocks_across.take_from(piece);
  const fold_tile<typename Parameters::frame_type, Side, Side, true> start(
      frame, with.operands, group.across_cell(block));

  pass_totals<typename Parameters::evaluator_type, Side> totals;
  totals.start(with.evaluator);
  const index_t end = start.has_rows() ? ::min((piece + 1) * frame.span, frame.along.count) : 0;
#pragma unroll 1
  for (index_t cell = piece * frame.span + group.along(); cell < end; cell += 1 << frame.group_bits) {
    auto tile = start;
    tile.move_along(cell);
    totals.template add<true>(with.evaluator, tile);
  }
  auto tile = start;
  tile.move_to_piece(piece);
  totals.finish(with.evaluator, tile, group);
}

} // namespace lazuli::detail
