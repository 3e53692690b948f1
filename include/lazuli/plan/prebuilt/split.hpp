// Kernels count in 32 bits, which is faster. A nest too large for that runs as several launches.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/prebuilt/tiling.hpp>
#include <lazuli/plan/steps.hpp>

namespace lazuli::detail {

// Short of 2^31 by more than any tile or block can overhang.
inline constexpr index_t max_kernel_index = (index_t{1} << 31) - (index_t{1} << 20);

// The axis to cut, or -1 if the nest fits in one launch.
LAZULI_OUT_OF_LINE int axis_to_split(const loop_nest& nest, const tiling& how) {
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
  // Overhanging supertilees make fewer than four threads an element.
  const bool few = nest.size() <= max_kernel_index / 4;
  return few || thread_count(nest, how) <= max_kernel_index ? -1 : longest;
}

using part_runner = void (*)(const loop_nest& part, const tiling& how, const void* evaluator);

// Launches parts that fit and together cover the nest.
// NOLINTNEXTLINE(misc-no-recursion): each level halves an extent
LAZULI_OUT_OF_LINE void run_in_parts(const loop_nest& nest, const tiling& how, part_runner launch,
                                     const void* evaluator, plan* report) {
  const int axis = axis_to_split(nest, how);
  if (axis < 0) {
    detail::take_kernel_step(report, how.method, how.reason, nest,
                             [&] { launch(nest, how, evaluator); });
  } else {
    // A round cut keeps the second part as aligned as the first.
    constexpr index_t round = 1024;
    const index_t extent = nest.extents[axis];
    const index_t cut = extent >= 2 * round ? extent / 2 / round * round : extent / 2;
    loop_nest part = nest;
    for (const bool second : {false, true}) {
      part.extents[axis] = second ? extent - cut : cut;
      run_in_parts(part, how, launch, evaluator, report);
      for (operand& each : nest.operands) {
        each.advance((second ? -cut : cut) * each.strides[axis]);
      }
    }
  }
}

} // namespace lazuli::detail
