// Chooses the tile of a generated kernel from its class alone, and lays its grid over given loops.
#pragma once

#include <lazuli/plan/kernel_grid.hpp>
#include <lazuli/plan/thread_order.hpp>
#include <lazuli/plan/tile_cost.hpp>

#include <cstring>

namespace lazuli::detail {

struct tile_schedule {
  tile_box tile;
  list_of<thread_digit> digits;

  // How many tiles a patch has along an axis.
  [[nodiscard]] int patch(int axis) const {
    int tiles = 1;
    for (const thread_digit& digit : digits) {
      tiles *= digit.axis == axis && digit.radix != 0 ? digit.radix : 1;
    }
    return tiles;
  }
};

// A width that does not divide its axis leaves the rest to the border, which must stay small.
inline bool try_width(const kernel_class& kernel, tile_box& tile, int axis, int width) {
  constexpr int min_tiles_on_axis = 8;
  const axis_class& along = kernel.axes[axis];
  if (width <= tile.widths[axis]) {
    return false;
  }
  tile.widths[axis] = width;
  tile.whole_axes |= width == along.extent ? 1U << axis : 0;
  return tile.size() <= kernel.max_tile &&
         (along.multiple % width == 0 || width * min_tiles_on_axis <= along.at_least);
}

// Widens the tile along the axis that gains most, for as long as that gains enough to be worth its
// registers and its compile time.
inline tile_schedule choose_schedule(const kernel_class& kernel) {
  constexpr double worthwhile = 0.97;
  tile_box best;
  for (bool widened = !kernel.interior.empty(); widened;) {
    const tile_box start = best;
    double least = worthwhile * tile_cost(kernel, start).per_position();
    widened = false;
    for (int axis = 0; axis < kernel.rank; ++axis) {
      for (const int width :
           {2 * start.widths[axis], 4 * start.widths[axis], kernel.axes[axis].extent}) {
        if (tile_box tile = start; try_width(kernel, tile, axis, width)) {
          // A larger step must gain more, or it would hide that its first half gains all.
          const double margin = width > 2 * start.widths[axis] ? 1 / worthwhile : 1;
          if (const tile_cost cost(kernel, tile);
              cost.is_possible() && margin * cost.per_position() < least) {
            least = margin * cost.per_position();
            best = tile;
            widened = true;
          }
        }
      }
    }
  }
  return {best,
          kernel.interior.empty() ? list_of<thread_digit>() : thread_order::choose(kernel, best)};
}

// Writes a `kernel_grid` to `place`, and returns the number of blocks. An interior of rank 0 is
// none.
template <bool Wide>
unsigned lay_grid(const tile_schedule& schedule, const program& whole, const program& interior,
                  void* place) {
  using grid_type = kernel_grid<Wide>;
  using coordinate = typename grid_type::coordinate;
  grid_type grid{};
  index_t threads = interior.rank == 0 ? 0 : 1;
  for (int axis = 0; axis < whole.rank; ++axis) {
    const int width = schedule.tile.widths[axis];
    const index_t tiles = interior.rank == 0 ? 0 : interior.extents[axis] / width;
    const index_t patches = larger(divide_up(tiles, schedule.patch(axis)), 1);
    grid.extents[axis] = static_cast<coordinate>(whole.extents[axis]);
    grid.first[axis] = static_cast<coordinate>(interior.origin[axis]);
    grid.covered[axis] = static_cast<coordinate>(tiles * width);
    if constexpr (Wide) {
      grid.patches[axis] = make_wide_divisor(patches);
    } else {
      grid.patches[axis] = make_divisor(patches);
    }
    threads *= patches * schedule.patch(axis);
  }
  index_t border = 0;
  for (int slab = 0; slab < whole.rank; ++slab) {
    index_t size = grid.extents[slab] - grid.covered[slab];
    for (int axis = 0; axis < whole.rank; ++axis) {
      size *= axis < slab ? grid.extents[axis] : (axis > slab ? grid.covered[axis] : 1);
    }
    grid.slabs[slab] = static_cast<typename grid_type::counter>(size);
    border += size;
  }
  const index_t tile_blocks = divide_up(threads, block_threads);
  const index_t row_ends = divide_up(grid.slabs[0], block_threads);
  grid.row_end_blocks = static_cast<std::uint32_t>(row_ends);
  grid.other_border_blocks =
      static_cast<std::uint32_t>(divide_up(border, block_threads) - row_ends);
  grid.period = make_divisor(1 + tile_blocks / larger(row_ends, 1));
  std::memcpy(place, &grid, sizeof(grid));
  return static_cast<unsigned>(tile_blocks + divide_up(border, block_threads));
}

} // namespace lazuli::detail
