// Chooses the tile of a generated kernel with reductions from its class alone, and lays its grid
// over given loops.
#pragma once

#include <lazuli/plan/generated/reduction_cost.hpp>
#include <lazuli/program/split_rows.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace lazuli::detail {

struct reduction_schedule {
  reduction_tile each;
  reduction_work work;
  double cost = INFINITY;
};

// Those that are larger along one axis.
inline list_of<reduction_tile> larger_than(const kernel_class& kernel,
                                           const reduction_schedule& from) {
  constexpr int max_positions = 32;
  const reduction_tile& start = from.each;
  const bool scans = from.work.scans;
  list_of<reduction_tile> all;
  for (int axis = 0; axis < kernel.rank; ++axis) {
    const unsigned cut_before = kernel.reduced_axes & ~start.tile.whole_axes & ((1U << axis) - 1);
    if (scans && has_axis(kernel.reduced_axes, axis) && cut_before != 0) {
      continue; // the tile would be no stretch of its row
    }
    const axis_class& along = kernel.axes[axis];
    const int width = start.tile.widths[axis];
    for (const int wider : {2 * width, 4 * width, along.extent}) {
      if (wider > width && along.multiple % wider == 0 && start.repeats[axis] == 1 &&
          (wider != along.extent || axis != start.thread_axis || axis + 1 == kernel.rank)) {
        all.push_back(start);
        all.back().tile.widths[axis] = wider;
        all.back().tile.whole_axes |= wider == along.extent ? 1U << axis : 0;
      }
    }
    if (!scans && !has_axis(kernel.reduced_axes, axis) &&
        8 * width * start.repeats[axis] <= along.at_least) {
      all.push_back(start);
      all.back().repeats[axis] *= 2;
    }
  }
  std::erase_if(all, [](const reduction_tile& each) {
    return each.tile.size() * each.copies() > max_positions;
  });
  return all;
}

// Goes to the best larger tile, for as long as that is better.
inline reduction_schedule grown(const kernel_class& kernel, const row_sweeps& sweeps,
                                const reduction_tile& start) {
  const reduction_cost first(kernel, sweeps, start);
  reduction_schedule best{start, first.work, first.cycles()};
  // With tiles of one position, a warp counts by a vote and stores neighbours.
  if (best.work.selects) {
    return best;
  }
  const auto consider = [&](const reduction_tile& each) {
    const reduction_cost model(kernel, sweeps, each);
    if (const double cost = model.cycles(); cost < best.cost) {
      best = {each, model.work, cost};
    }
  };
  for (double before = INFINITY; best.cost < std::exchange(before, best.cost);) {
    for (const reduction_tile& each : larger_than(kernel, best)) {
      consider(each);
    }
  }
  return best;
}

// Threads step along the first axis that their tiles do not span. They may take another only if all
// operands are in the cache.
inline reduction_schedule choose_reduction_schedule(const kernel_class& kernel) {
  const row_sweeps sweeps = sweeps_of(kernel);
  reduction_schedule best = grown(kernel, sweeps, {});
  const bool streams = best.work.streams;
  const auto search_from = [&](const tile_box& tile, int axis) {
    const reduction_schedule found = grown(kernel, sweeps, {.tile = tile, .thread_axis = axis});
    best = found.cost < best.cost ? found : best;
  };
  tile_box spanning;
  for (int axis = 1; axis < kernel.rank && !best.work.selects; ++axis) {
    if (const int extent = kernel.axes[axis - 1].extent;
        extent != 0 && index_t{extent} * spanning.size() <= max_literal) {
      spanning.widths[axis - 1] = extent;
      spanning.whole_axes |= 1U << (axis - 1);
    }
    if (!streams || spanning.whole_axes + 1 == 1U << axis) {
      search_from(spanning, axis);
    }
    if (!streams && spanning.whole_axes != 0) {
      search_from({}, axis);
    }
  }
  return best;
}

// Writes a `reduction_grid` to `place`, and returns the number of blocks.
template <bool Wide>
unsigned lay_reduction_grid(const reduction_tile& each, const reduction_layout& layout,
                            const program& whole, void* place) {
  using coordinate = typename reduction_grid<Wide>::coordinate;
  reduction_grid<Wide> grid{};
  grid.rows = static_cast<coordinate>(layout.rows);
  grid.length = static_cast<coordinate>(layout.length);
  grid.splits = static_cast<coordinate>(layout.splits);
  grid.blocks_across = make_divisor(layout.blocks_across());
  for (int axis = 0; axis < whole.rank; ++axis) {
    grid.last[axis] = static_cast<coordinate>(whole.extents[axis] - each.tile.widths[axis]);
    if constexpr (Wide) {
      grid.places[axis] = make_wide_divisor(layout.places[axis]);
    } else {
      grid.places[axis] = make_divisor(layout.places[axis]);
    }
  }
  std::memcpy(place, &grid, sizeof(grid));
  return static_cast<unsigned>(layout.blocks_across() * layout.splits);
}

} // namespace lazuli::detail
