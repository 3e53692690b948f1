// The element-wise kernel: one tile a thread.
#pragma once

#include <lazuli/backend/cuda/parameters.hpp>
#include <lazuli/backend/cuda/tile.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/tiling.hpp>
#include <lazuli/runtime/device.hpp>

namespace lazuli::detail {

inline constexpr unsigned block_threads = 256;

template <int Rank, int Operands, class Evaluator>
struct kernel_parameters {
  thread_grid<Rank> grid;
  kernel_operand<Rank> operands[Operands];
  Evaluator evaluator;
};

template <class T, int Lanes, int Repeats, int Rank, int Operands, class Evaluator>
__global__ void __launch_bounds__(block_threads)
    elementwise_kernel(const __grid_constant__ kernel_parameters<Rank, Operands, Evaluator> with) {
  thread_tile<Rank, Lanes, Repeats> tile(with.grid, with.operands,
                                         blockIdx.x * block_threads + threadIdx.x);
  if (!tile.empty()) {
    tile.template store<T>(with.evaluator.load(tile));
  }
}

template <class T, tile_shape Tile, int Rank, int Operands, class Evaluator>
const void* kernel_for() {
  return reinterpret_cast<const void*>(
      &elementwise_kernel<T, Tile.lanes, Tile.repeats, Rank, Operands, Evaluator>);
}

template <int Rank, int Operands, class Evaluator>
void launch(const void* kernel, const loop_nest& nest, const tiling& how,
            const Evaluator& evaluator) {
  kernel_parameters<Rank, Operands, Evaluator> with{make_grid<Rank>(nest, how), {}, evaluator};
  fill_operands(with.operands, nest, how);
  void* arguments[] = {&with};
  const auto blocks = static_cast<unsigned>(divide_up(thread_count(nest, how), block_threads));
  check_cuda(cudaLaunchKernel(kernel, blocks, block_threads, arguments, 0, current_stream()),
             "launching a kernel");
}

} // namespace lazuli::detail
