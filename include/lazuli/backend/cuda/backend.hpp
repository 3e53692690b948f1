// Runs an element-wise statement on the device.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/plan/statement.hpp>

#ifdef __CUDACC__

#include <lazuli/backend/cuda/prebuilt/brick_kernel.hpp>
#include <lazuli/backend/cuda/prebuilt/kernel.hpp>
#include <lazuli/plan/repeats.hpp>
#include <lazuli/plan/schedule.hpp>
#include <lazuli/plan/split.hpp>

namespace lazuli::detail {

template <class T, int Rank, int Operands, class Evaluator>
struct elementwise {
  static constexpr tile_menu menu = menu_for(sizes_written<T> | Evaluator::facts.sizes, Rank);

  static void launch(const loop_nest& piece, const tiling& how, const void* evaluator) {
    kernel_parameters<Rank, Operands, Evaluator> with{
        {}, {}, *static_cast<const Evaluator*>(evaluator)};
    describe(piece, how, with.grid, with.operands);
    const auto blocks = static_cast<unsigned>(divide_up(thread_count(piece, how), block_threads));
    if (how.tile == menu.packets) {
      launch_elementwise<T, menu.packets>(blocks, with);
    } else if (how.tile == menu.channels) {
      launch_elementwise<T, menu.channels>(blocks, with);
    } else {
      launch_elementwise<T, menu.spread>(blocks, with);
    }
  }
};

template <>
struct backend<device> {
  template <class T, int Rank, int Operands, class Evaluator>
  static void run(loop_nest& nest, const void* evaluator, plan* report) {
    using kernels = elementwise<T, Rank == 0 ? 1 : Rank, Operands, Evaluator>;
    detail::mark_repeats(*static_cast<const Evaluator*>(evaluator), nest.sources().first);
    if constexpr (suits_bricks(tree_facts{sizes_written<T>} + Evaluator::facts, Rank)) {
      constexpr int repeats = walk_repeats(sizes_written<T> | Evaluator::facts.sizes);
      if (detail::try_bricks<brick_kernel<T, repeats, Rank, Evaluator>, Rank>(
              nest, choose_bricks(nest, kernels::menu, repeats),
              *static_cast<const Evaluator*>(evaluator), report)) {
        return;
      }
    }
    run_in_pieces(nest, choose_tiling(nest, kernels::menu), kernels::launch, evaluator, report);
  }

  template <int Rank, int Operands, class Evaluator>
  static void scatter(loop_nest& nest, const void* evaluator, plan* report) {
    run<void, Rank, Operands, Evaluator>(nest, evaluator, report);
  }
};

} // namespace lazuli::detail

#endif
