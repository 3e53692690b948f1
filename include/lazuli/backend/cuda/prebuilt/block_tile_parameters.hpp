// A loop nest and its block tiles, in the form that a kernel takes by value.
#pragma once

#include <lazuli/base/divisor.hpp>
#include <lazuli/plan/prebuilt/block_tile.hpp>

namespace lazuli::detail {

// Everything about an array is in bytes.
template <int Rank>
struct block_tile_operand {
  index_t first; // of an array, the lowest address in the first block tile
  index_t strides[Rank];

  // Within a block tile: in shared memory if it is copied there, and else from the lowest address.
  int origin;
  int steps[Rank];
  int walk_step;

  role use;
  int reused_cost;

  // How it is copied. See `staged_layout`.
  const std::byte* end; // of the whole operand
  int packets;          // 0 if it is not
  int run;
  int start;
  divisor packets_in_run;
  int depth;
  struct {
    divisor extent;
    int stride;
    int pitch;
  } outer[Rank];
};

template <int Rank>
struct block_tile_grid {
  struct {
    index_t last_corner;
    int extent;
    int walks; // 1 or 0
    divisor spacing;
    divisor block_tiles;
    divisor cells;
  } axes[Rank];
  int cells;
  int walk_bits;
  int walk_extent;
  int stages_results;
  int splits_sectors; // see plan/gaps.hpp
};

// Returns the bytes that the copy takes from `start` on.
template <int Rank>
int describe_copy(const loop_nest& nest, const block_tile& shape, const operand& from, int start,
                  block_tile_operand<Rank>& to) {
  const axis_order order(nest, from);
  const staged_layout copy(nest, from, order, shape);
  to.end = from.data + (nest.reach(from).high + 1) * from.size;
  to.run = static_cast<int>(copy.run);
  to.packets = static_cast<int>(copy.packets_in_run);
  to.packets_in_run = make_divisor(copy.packets_in_run);
  to.origin = to.start = start;
  for (const int axis : order) {
    const auto extent = static_cast<int>(shape.extents[axis]);
    const int stride =
        std::exchange(to.steps[axis], extent > 1 ? static_cast<int>(copy.steps[axis]) : 0);
    to.origin -= stride < 0 ? (extent - 1) * to.steps[axis] : 0;
    if (has_axis(copy.outer_axes, axis)) {
      to.outer[to.depth++] = {make_divisor(extent), static_cast<int>(magnitude(stride)),
                              static_cast<int>(magnitude(to.steps[axis]))};
      to.packets *= extent;
    }
  }
  return static_cast<int>(copy.bytes);
}

// Takes a table of zeros, and returns the bytes of shared memory.
template <int Rank>
[[gnu::cold, gnu::noinline]] unsigned describe(const loop_nest& nest, const block_tile& shape,
                                               block_tile_grid<Rank>& grid,
                                               block_tile_operand<Rank>* table) {
  for (int axis = 0; axis < Rank; ++axis) {
    const index_t extent = shape.extents[axis];
    const bool across_blocks = shape.spacings[axis] > 0;
    grid.axes[axis] = {nest.extents[axis] - extent,
                       static_cast<int>(extent),
                       axis == shape.walk_axis ? 1 : 0,
                       make_divisor(across_blocks ? shape.spacings[axis] : 1),
                       make_divisor(across_blocks ? divide_up(nest.extents[axis], extent) : 1),
                       make_divisor(shape.cells_on(axis))};
  }
  grid.cells = static_cast<int>(shape.cells());
  grid.stages_results = shape.stages_results ? 1 : 0;
  grid.splits_sectors = runs_of(nest).split_sectors ? 1 : 0;
  grid.walk_bits = shape.walk_bits;
  grid.walk_extent = static_cast<int>(shape.extents[shape.walk_axis]);

  int shared_bytes = 0;
  for (const operand& from : nest.operands) {
    block_tile_operand<Rank>& to = *table++;
    to.first = from.in_memory() ? address_of(from) : from.first;
    to.use = from.use;
    to.reused_cost = from.reused_cost;
    for (int axis = 0; axis < Rank; ++axis) {
      to.strides[axis] = from.strides[axis] * larger(from.size, 1);
      const bool steps = from.is_accessed() && from.in_memory() && shape.extents[axis] > 1;
      to.steps[axis] = steps ? static_cast<int>(to.strides[axis]) : 0;
      to.origin -= to.steps[axis] < 0 ? (grid.axes[axis].extent - 1) * to.steps[axis] : 0;
    }
    to.first -= to.origin;
    if (shape.stages(from)) {
      shared_bytes += detail::describe_copy(nest, shape, from, shared_bytes, to);
    }
    to.walk_step = to.steps[shape.walk_axis] * (1 << shape.walk_bits);
  }
  return static_cast<unsigned>(shared_bytes);
}

template <int Rank, class Evaluator>
struct block_tile_parameters {
  block_tile_grid<Rank> grid;
  block_tile_operand<Rank> operands[1 + Evaluator::facts.operands];
  Evaluator evaluator;
};

} // namespace lazuli::detail
