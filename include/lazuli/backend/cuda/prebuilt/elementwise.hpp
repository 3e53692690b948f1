// The prebuilt kernels of an element-wise statement.
#pragma once

#include <lazuli/backend/cuda/prebuilt/block_tile_kernel.hpp>
#include <lazuli/backend/cuda/prebuilt/kernel.hpp>
#include <lazuli/plan/prebuilt/schedule.hpp>
#include <lazuli/plan/prebuilt/split.hpp>

namespace lazuli::detail {

template <class T, int Rank, int Operands, class Evaluator>
struct elementwise {
  static constexpr tree_facts facts = tree_facts{sizes_written<T>} + Evaluator::facts;
  static constexpr tile_menu menu = menu_for(facts, Rank);

  // A small statement lasts as long as its slowest thread, and a tile on the edge of a window reads
  // its operands one after another.
  static constexpr tile_menu small_menu =
      facts.windows > 0 ? tile_menu{{1, 1}, {1, 1}, {1, 1}} : menu;
  static constexpr index_t max_single_positions = index_t{1} << 18;

  static void run(loop_nest& nest, const void* evaluator, plan* report) {
    const bool is_small = nest.size() <= max_single_positions;
    run_in_parts(nest, choose_tiling(nest, is_small ? small_menu : menu), launch, evaluator,
                 report);
  }

  // Generated tiles rearrange wider elements as well as block tiles do. Returns false if it ran
  // nothing.
  static bool try_with_block_tiles([[maybe_unused]] const loop_nest& nest,
                                   [[maybe_unused]] const void* evaluator,
                                   [[maybe_unused]] plan* report) {
    if constexpr (suits_block_tiles(facts, Rank) &&
                  (facts.unportable > 0 || facts.sizes.narrowest <= 2)) {
      constexpr int at_once = steps_at_once(facts.sizes);
      return detail::try_block_tiles<block_tile_kernel<T, at_once, Rank, Evaluator>, Rank>(
          nest, choose_block_tiles(nest, menu_for(facts.sizes, Rank), at_once),
          *static_cast<const Evaluator*>(evaluator), report);
    } else {
      return false;
    }
  }

private:
  static void launch(const loop_nest& part, const tiling& how, const void* evaluator) {
    kernel_parameters<Rank, Operands, Evaluator> with{
        {}, {}, *static_cast<const Evaluator*>(evaluator)};
    describe(part, how, with.grid, with.operands);
    const auto blocks = static_cast<unsigned>(divide_up(thread_count(part, how), block_threads));
    if (how.tile == menu.packets) {
      launch_elementwise<T, menu.packets>(blocks, with);
    } else if (how.tile == menu.channels) {
      launch_elementwise<T, menu.channels>(blocks, with);
    } else if (how.tile == menu.spread) {
      launch_elementwise<T, menu.spread>(blocks, with);
    } else {
      launch_elementwise<T, small_menu.spread>(blocks, with);
    }
  }
};

} // namespace lazuli::detail
