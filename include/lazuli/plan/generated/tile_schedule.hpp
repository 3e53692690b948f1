// Chooses the tile of a generated kernel from its class alone, and lays its grid over given loops.
#pragma once

#include <lazuli/plan/generated/kernel_grid.hpp>
#include <lazuli/plan/generated/load_groups.hpp>
#include <lazuli/plan/generated/thread_order.hpp>
#include <lazuli/plan/generated/tile_cost.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace lazuli::detail {

struct tile_schedule {
  tile_box tile;
  thread_order order;
  double cost = INFINITY;
};

// The best for a tile. Its cost is infinite if the tile is too large.
inline tile_schedule schedule_for(const kernel_class& kernel, const tile_box& tile) {
  const tile_cost model(kernel, tile);
  tile_schedule best{tile, {}};
  for (thread_order& order : orders_for(kernel, tile, model.held_bytes())) {
    const double cost = model.per_position(order);
    if (cost < best.cost && (model.is_possible() || tile.size() == 1)) {
      best = {tile, std::move(order), cost};
    }
  }
  return best;
}

// A width that does not divide its axis leaves the rest to the border, which must stay small. Short
// rows between gaps are stored a third faster by neighbouring threads than in vectors.
inline bool try_width(const kernel_class& kernel, tile_box& tile, int axis, int width) {
  constexpr int min_tiles_on_axis = 8;
  const axis_class& along = kernel.axes[axis];
  if (width <= tile.widths[axis] || (kernel.splits_sectors && axis == 0 &&
                                     along.at_least < 2 * warp_size && width != along.extent)) {
    return false;
  }
  tile.widths[axis] = width;
  tile.whole_axes |= width == along.extent ? 1U << axis : 0;
  return tile.size() <= kernel.max_tile &&
         (along.multiple % width == 0 || width * min_tiles_on_axis <= along.at_least);
}

// A bound on short axes, such as that between the pieces of a stack, costs nothing in a tile that
// spans them.
inline tile_box smallest_tile(const kernel_class& kernel) {
  tile_box tile;
  for (const instruction& each : kernel.interior) {
    for (int axis = 0;
         axis < kernel.rank && each.op == operation::inside && each.offset.is_literal(); ++axis) {
      if (tile_box wider = tile; has_axis(each.axes, axis) &&
                                 try_width(kernel, wider, axis, kernel.axes[axis].extent) &&
                                 tile_cost(kernel, wider).is_possible()) {
        tile = wider;
      }
    }
  }
  return tile;
}

// The tiles that are wider along one axis, or twice as wide along one and half as wide along
// another.
inline list_of<tile_box> neighbours_of(const kernel_class& kernel, const tile_box& start) {
  list_of<tile_box> all;
  for (int axis = 0; axis < kernel.rank; ++axis) {
    for (const int width :
         {2 * start.widths[axis], 4 * start.widths[axis], kernel.axes[axis].extent}) {
      if (tile_box tile = start; try_width(kernel, tile, axis, width)) {
        all.push_back(tile);
      }
    }
    for (int other = 0; other < kernel.rank; ++other) {
      tile_box tile = start;
      tile.widths[other] /= 2;
      if (other != axis && tile.widths[other] != 0 && !has_axis(tile.whole_axes, other) &&
          try_width(kernel, tile, axis, 2 * start.widths[axis])) {
        all.push_back(tile);
      }
    }
  }
  return all;
}

// Goes to the best neighbour, for as long as that is better.
inline tile_schedule choose_schedule(const kernel_class& kernel) {
  if (kernel.interior.empty()) {
    return {};
  }
  tile_schedule best = schedule_for(kernel, smallest_tile(kernel));
  list_of<tile_box> tried{best.tile};
  for (double before = INFINITY; best.cost < std::exchange(before, best.cost);) {
    for (const tile_box& tile : neighbours_of(kernel, best.tile)) {
      if (std::find(tried.begin(), tried.end(), tile) == tried.end()) {
        tried.push_back(tile);
        if (tile_schedule next = schedule_for(kernel, tile); next.cost < best.cost) {
          best = std::move(next);
        }
      }
    }
  }
  return best;
}

// Idle tiles before and after each row, so that the stores of a warp start on a cache line, or at
// least on a sector. Returns how many come before.
inline index_t pad_row(const program& interior, int width, index_t& tiles) {
  constexpr index_t tiles_per_idle_one = 8;
  const index_map& stored = interior.destination().map;
  const index_t bytes = stored.strides[0] * width;
  index_t bits = 0;
  for (int axis = 1; axis < interior.rank; ++axis) {
    bits |= stored.strides[axis];
  }
  for (index_t unit = alignment_of(bits, cache_line); unit > bytes && unit % bytes == 0;
       unit /= 2) {
    const index_t before = (stored.offset & (unit - 1)) / bytes;
    const index_t padded = divide_up(before + tiles, unit / bytes) * (unit / bytes);
    if ((padded - tiles) * tiles_per_idle_one <= tiles) {
      tiles = padded;
      return before;
    }
  }
  return 0;
}

// Writes a `kernel_grid` to `place`, and returns the number of blocks. An interior of rank 0 is
// none.
template <bool Wide>
unsigned lay_grid(const tile_schedule& schedule, const program& whole, const program& interior,
                  void* place) {
  using grid_type = kernel_grid<Wide>;
  using coordinate = typename grid_type::coordinate;
  grid_type grid{};
  const thread_order& order = schedule.order;
  index_t all_supertilees = interior.rank == 0 ? 0 : 1;
  index_t supertile = 1;
  for (int axis = 0; axis < whole.rank; ++axis) {
    const int width = schedule.tile.widths[axis];
    const index_t tiles = interior.rank == 0 ? 0 : interior.extents[axis] / width;
    index_t taken = tiles;
    if (axis == 0 && tiles > max_literal) {
      grid.idle = static_cast<coordinate>(pad_row(interior, width, taken) * width);
    }
    const index_t supertilees = larger(divide_up(taken, order.supertile(axis)), 1);
    grid.extents[axis] = static_cast<coordinate>(whole.extents[axis]);
    grid.first[axis] = static_cast<coordinate>(interior.origin[axis]);
    grid.covered[axis] = static_cast<coordinate>(tiles * width);
    if constexpr (Wide) {
      grid.supertilees[axis] = make_wide_divisor(supertilees);
    } else {
      grid.supertilees[axis] = make_divisor(supertilees);
    }
    all_supertilees *= supertilees;
    supertile *= order.supertile(axis);
  }
  const index_t threads = divide_up(all_supertilees, order.run) * order.run * supertile;
  index_t border = 0;
  for (int slab = 0; slab < whole.rank; ++slab) {
    index_t size = grid.extents[slab] - grid.covered[slab];
    for (int axis = 0; axis < whole.rank; ++axis) {
      size *= axis < slab ? grid.extents[axis] : (axis > slab ? grid.covered[axis] : 1);
    }
    grid.slabs[slab] = static_cast<typename grid_type::counter>(size);
    border += size;
  }
  const index_t tile_blocks = divide_up(threads, order.block);
  const index_t row_ends = divide_up(grid.slabs[0], order.block);
  grid.row_end_blocks = static_cast<std::uint32_t>(row_ends);
  grid.other_border_blocks = static_cast<std::uint32_t>(divide_up(border, order.block) - row_ends);
  grid.period = make_divisor(1 + tile_blocks / larger(row_ends, 1));
  std::memcpy(place, &grid, sizeof(grid));
  return static_cast<unsigned>(tile_blocks + divide_up(border, order.block));
}

} // namespace lazuli::detail
