// The element-wise kernel: one tile a thread.
#pragma once

#include <lazuli/backend/cuda/prebuilt/launch.hpp>
#include <lazuli/backend/cuda/prebuilt/parameters.hpp>
#include <lazuli/backend/cuda/prebuilt/tile.hpp>
#include <lazuli/expr/outputs.hpp>
#include <lazuli/expr/sharing.hpp>
#include <lazuli/plan/prebuilt/tiling.hpp>

#include <type_traits>

namespace lazuli::detail {

template <int Rank, int Operands, class Evaluator>
struct kernel_parameters {
  thread_grid<Rank> grid;
  kernel_operand<Rank> operands[Operands];
  Evaluator evaluator;
};

template <class T>
inline constexpr element_sizes sizes_written{sizeof(T), sizeof(T)};

template <>
inline constexpr element_sizes sizes_written<void>{};

// The subexpressions of a portable tree are shared by its generated kernel, once that is worth it.
template <class Tile, class Evaluator, bool Portable = Evaluator::facts.unportable == 0>
struct elementwise_tile {
  using type = Tile;
};

template <class Tile, class Evaluator>
struct elementwise_tile<Tile, Evaluator, false> {
  using type = tile_for<Tile, Evaluator>;
};

// T is void if the evaluator has several outputs, which it then writes itself.
template <class T, class Evaluator, class Tile>
__device__ __forceinline__ void evaluate_tile(const Evaluator& evaluator, Tile& tile) {
  if constexpr (std::is_void_v<T>) {
    evaluator.template write<compiled_for::all_but_bare>(tile);
  } else {
    tile.store(0, tile.template compute<T>(evaluator.load(tile)));
  }
}

template <class T, int Lanes, int Runs, int Rank, int Operands, class Evaluator>
__global__ void __launch_bounds__(block_threads)
    elementwise_kernel(const __grid_constant__ kernel_parameters<Rank, Operands, Evaluator> with) {
  wait_for_earlier_kernels();
  typename elementwise_tile<thread_tile<Rank, Lanes, Runs>, Evaluator>::type tile(
      with.grid, with.operands, blockIdx.x * block_threads + threadIdx.x);
  if (!tile.empty()) {
    detail::evaluate_tile<T>(with.evaluator, tile);
  }
}

template <class T, tile_shape Tile, int Rank, int Operands, class Evaluator>
void launch_elementwise(unsigned blocks, kernel_parameters<Rank, Operands, Evaluator>& with) {
  detail::launch<elementwise_kernel<T, Tile.lanes, Tile.runs, Rank, Operands, Evaluator>>(blocks,
                                                                                          {}, with);
}

} // namespace lazuli::detail
