// What a tile uses: the instructions and bytes of one thread, and the sectors or cache lines that
// some neighbouring threads touch.
#pragma once

#include <lazuli/plan/generated/thread_order.hpp>

#include <algorithm>
#include <cmath>

namespace lazuli::detail {

// For a value that is no access.
inline double instructions_for(const instruction& each, const tile_box& tile) {
  constexpr double draw_instructions = 60;
  const double count = tile.size(each.axes);
  if (each.op == operation::draw) {
    const bool in_runs = has_axis(tile.whole_axes, 0) || tile.widths[0] >= each.alignment;
    return draw_instructions * count /
           static_cast<double>(in_runs ? smaller(each.alignment, tile.widths[0]) : 1);
  }
  return each.op == operation::constant
             ? 0
             : count * (each.op == operation::call ? each.type->cost : 1);
}

// The bytes of a group that one position has to itself. The taps of a stencil read the same
// elements, but those of a short reduction fill a stride.
inline double own_bytes(const instruction& leader, int taps) {
  const index_t all = taps * index_t{leader.type->size};
  const int axis = tightest_axis(leader, 0);
  return static_cast<double>(
      axis == no_value ? all : smaller(all, magnitude(leader.strides[axis].known)));
}

// Along each axis, how many positions are taken and how far apart they are.
struct position_grid {
  double counts[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
  int steps[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
};

// The first positions of the tiles of this many threads.
inline position_grid tiles_of(int threads, const kernel_class& kernel, const tile_box& tile,
                              const thread_order& order) {
  position_grid grid;
  std::copy(tile.widths, tile.widths + max_rank, grid.steps);
  double run = std::min(order.run, threads);
  double left = threads / run;
  for (const thread_digit& digit : order.digits) {
    left *= digit.radix == 0 ? std::exchange(run, 1) : 1;
    const int width = tile.widths[digit.axis] * order.supertile(digit.axis);
    const double taken = std::min<double>(
        left, digit.radix != 0 ? digit.radix : tiles_along(kernel.axes[digit.axis], width));
    grid.counts[digit.axis] *= taken;
    left /= taken;
  }
  return grid;
}

// The mean number of aligned blocks in which an access of this many bytes falls, over a grid.
// What is aligned to a packet is taken to be aligned to a block.
inline double blocks_touched(const instruction& access, const position_grid& grid, double bytes,
                             double block) {
  double runs = 1;
  double run = bytes;
  unsigned done = 0;
  for (int axis = 0; (axis = tightest_axis(access, done)) != no_value; done |= 1U << axis) {
    const auto step = static_cast<double>(magnitude(access.strides[axis].known) * grid.steps[axis]);
    if (step - run < block) {
      run += (grid.counts[axis] - 1) * step;
    } else {
      runs *= grid.counts[axis];
    }
  }
  for (int axis = 0; axis < max_rank; ++axis) {
    runs *= access.strides[axis].is_literal() ? 1 : grid.counts[axis];
  }
  const bool aligned = access.alignment == packet_bytes;
  return runs * (aligned ? std::ceil(run / block) : 1 + (run - access.type->size) / block);
}

} // namespace lazuli::detail
