// Kernels count in 32 bits, which is faster. A nest too large for that runs as several launches.
#pragma once

#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/tiling.hpp>

namespace lazuli::detail {

// Short of 2^31 by more than any tile or block can overhang.
inline constexpr index_t max_kernel_index = (index_t{1} << 31) - (index_t{1} << 20);

// The axis to cut, or -1 if the nest fits in one launch.
inline int axis_to_split(const loop_nest& nest, const tiling& how) {
  int longest = 0;
  for (int axis = 1; axis < nest.rank; ++axis) {
    longest = nest.extents[axis] > nest.extents[longest] ? axis : longest;
  }
  for (const operand& each : nest.operands) {
    const reach span = nest.reach(each);
    if (each.in_memory() && span.high - span.low > max_kernel_index) {
      const auto covered = [&](int axis) {
        return magnitude(each.strides[axis]) * (nest.extents[axis] - 1);
      };
      int widest = 0;
      for (int axis = 1; axis < nest.rank; ++axis) {
        widest = covered(axis) > covered(widest) ? axis : widest;
      }
      return widest;
    }
  }
  // Overhanging patches at most double the number of threads.
  const bool few = nest.size() <= max_kernel_index / 4;
  return few || thread_count(nest, how) <= max_kernel_index ? -1 : longest;
}

// Calls `launch(piece, context)` on pieces that fit and together cover the nest.
// NOLINTNEXTLINE(misc-no-recursion): each level halves an extent
LAZULI_OUT_OF_LINE void for_each_piece(loop_nest nest, const tiling& how,
                                       void (*launch)(const loop_nest&, void*), void* context) {
  const int axis = axis_to_split(nest, how);
  if (axis < 0) {
    launch(nest, context);
    return;
  }
  // A round cut keeps the second piece as aligned as the first.
  constexpr index_t round = 1024;
  const index_t extent = nest.extents[axis];
  const index_t cut = extent >= 2 * round ? extent / 2 / round * round : extent / 2;
  const auto advance = [&](index_t steps) {
    for (operand& each : nest.operands) {
      each.advance(steps * each.strides[axis]);
    }
  };
  nest.extents[axis] = cut;
  for_each_piece(nest, how, launch, context);
  advance(cut);
  nest.extents[axis] = extent - cut;
  for_each_piece(nest, how, launch, context);
  advance(-cut);
}

} // namespace lazuli::detail
