// Runs an element-wise statement on the device.
#pragma once

#include <lazuli/base/space.hpp>
#include <lazuli/plan/statement.hpp>

#ifdef __CUDACC__

#include <lazuli/backend/cuda/kernel.hpp>
#include <lazuli/expr/leaf.hpp>
#include <lazuli/plan/schedule.hpp>
#include <lazuli/plan/split.hpp>

namespace lazuli::detail {

template <>
struct backend<device> {
  template <class T, int Rank, int Operands, class Evaluator>
  static void run(loop_nest& nest, const void* evaluator, plan* report) {
    constexpr int rank = Rank == 0 ? 1 : Rank;
    constexpr tile_menu menu = menu_for(leaf_evaluator<T>::sizes | Evaluator::sizes, rank);
    const tiling how = choose_tiling(nest, menu);
    const void* kernel = kernel_for<T, menu.spread, rank, Operands, Evaluator>();
    if (how.tile == menu.packets) {
      kernel = kernel_for<T, menu.packets, rank, Operands, Evaluator>();
    } else if (how.tile == menu.channels) {
      kernel = kernel_for<T, menu.channels, rank, Operands, Evaluator>();
    }
    auto each = [&](const loop_nest& piece) {
      if (report != nullptr) {
        note_kernel(*report, how.method, how.reason, piece);
      } else {
        launch<rank, Operands>(kernel, piece, how, *static_cast<const Evaluator*>(evaluator));
      }
    };
    for_each_piece(
        nest, how, [](const loop_nest& piece, void* call) { (*static_cast<decltype(each)*>(call))(piece); },
        &each);
  }
};

} // namespace lazuli::detail

#endif
