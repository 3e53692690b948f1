// How the positions of a row nest are dealt to CUDA threads.
#pragma once

#include <lazuli/base/divisor.hpp>
#include <lazuli/plan/overlap.hpp>
#include <lazuli/plan/prebuilt/schedule.hpp>
#include <lazuli/plan/prebuilt/tiling.hpp>
#include <lazuli/plan/row_nest.hpp>

namespace lazuli::detail {

// A thread's tile is `runs` runs of `lanes` positions along a row. The runs of a square tile are on
// different rows, and those of a wide one all on the same.
struct row_tile_shape {
  int lanes;
  int runs;
  bool square;
};

// How one of the two directions divides into cells, each the share of one thread.
struct direction {
  int first_axis;
  int last_axis;
  int tile_axis; // the one on which a cell has several positions
  int positions; // how many
  int packet;    // how many of those are neighbours
  // This many cells interleave, so that the loads of a warp lie together. It is a power of two, or
  // else all the cells on the axis.
  int spacing;
};

struct row_tiling {
  row_tile_shape tile;
  direction along;
  direction across;
  // In a block, 2^low_bits neighbouring threads lie across the rows and `group` along them. With
  // any across, `group` is a power of two.
  int low_bits = 0;
  int group = 1;
  int threads = 256;
  // A row is cut into this many parts of `span` cells, whose states a second launch merges.
  index_t splits = 1;
  index_t span = 0;
  const char* method = "";
  const char* reason = "";

  [[nodiscard]] bool spans_warps() const { return (1 << warp_bits) % (group << low_bits) != 0; }
};

inline index_t extent_of(const row_nest& nest, const direction& way, int axis) {
  return axis < way.last_axis ? nest.extents[axis] : 1;
}

inline index_t cells_on(const row_nest& nest, const direction& way, int axis) {
  const index_t extent = extent_of(nest, way, axis);
  if (axis != way.tile_axis) {
    return extent;
  }
  const index_t group = index_t{way.spacing} * way.positions;
  return extent / group * way.spacing + smaller(way.spacing, divide_up(extent % group, way.packet));
}

inline index_t cell_count(const row_nest& nest, const direction& way) {
  index_t count = 1;
  for (int axis = way.first_axis; axis < way.last_axis; ++axis) {
    count *= cells_on(nest, way, axis);
  }
  return count;
}

// Divides axes [first, last) into cells of this many positions, in packets if the largest operand
// allows.
inline direction divide(const row_nest& nest, int first, int last, int positions, int lanes) {
  direction way{first, last, first, positions, 1, 1};
  // Threads follow the largest operand, and their tiles an operand that crosses it.
  if (const operand* other = nest.transposed_source();
      other != nullptr && first == 0 && last > 1 && positions > 1 &&
      tightest_axis(nest, *other) == 1 && nest.extents[1] >= positions) {
    way.tile_axis = 1;
    way.packet = packs_along(*other, 1, lanes) ? lanes : 1;
    return way;
  }
  // A tile along a short axis would be mostly empty. Threads then run along it, and tiles along
  // the next.
  const index_t shortest = positions > lanes ? 4 * index_t{positions} : positions;
  if (last - first > 1 && nest.extents[first] < smaller(shortest, nest.extents[first + 1])) {
    ++way.tile_axis;
  }
  // With no array to follow, neighbours serve best: random numbers come four at a time.
  if (first < last && (!nest.largest_operand().in_memory() ||
                       packs_along(nest.largest_operand(), way.tile_axis, lanes))) {
    way.packet = lanes;
  }
  if (way.packet < positions) {
    const index_t cells = divide_up(extent_of(nest, way, way.tile_axis), positions);
    way.spacing = 1 << bits_for(smaller(cells, 1 << warp_bits));
  }
  return way;
}

inline row_tiling tile_with(const row_nest& nest, row_tile_shape tile) {
  const int rows = tile.square ? tile.runs : 1;
  row_tiling how{tile, divide(nest, 0, nest.reduced, tile.lanes * tile.runs / rows, tile.lanes),
                 divide(nest, nest.reduced, nest.rank, rows, rows)};
  how.span = cell_count(nest, how.along);
  return how;
}

// How many blocks cover the rows once.
inline index_t blocks_across(const row_nest& nest, const row_tiling& how) {
  return divide_up(cell_count(nest, how.across), how.threads / how.group);
}

} // namespace lazuli::detail
