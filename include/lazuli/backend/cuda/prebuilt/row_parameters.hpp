// A row nest and its tiling, in the form that a kernel takes by value. Positions and offsets have
// 64 bits: a tile has enough values to pay for that, and no row need be cut to fit.
#pragma once

#include <lazuli/base/divisor.hpp>
#include <lazuli/plan/prebuilt/row_tiling.hpp>
#include <lazuli/plan/reduction.hpp>

#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

// One of the two directions.
template <int Rank>
struct cell_grid {
  wide_divisor cells[Rank];
  index_t count;
  // Either of the first two axes may be the tile's. The other has one position a cell, and no end.
  struct {
    index_t extent;
    int positions;
    int spacing_mask; // the bits of a cell's number that count among those that interleave
  } tiled[Rank < 2 ? 1 : 2];
  int spacing;
  int packet;
  int step; // from one position of a run to the next
};

// How the threads of a block form groups.
struct block_layout {
  static constexpr int inverse_bits = 20; // exact for blocks of up to 1024 threads

  int low_bits = 0;
  int group = 0;
  int inverse = 0; // of `group`
  int cells = 0;   // across the rows
  int gaps = 0;    // a bit for each distance at which the lanes of a group merge
  bool spans_warps = false;

  block_layout() = default;

  explicit block_layout(const row_tiling& how)
      : low_bits(how.low_bits), group(how.group),
        inverse(static_cast<int>(divide_up(1 << inverse_bits, group))), cells(how.threads / group),
        gaps(((1 << bits_for(group)) - 1) << low_bits), spans_warps(how.spans_warps()) {}
};

// The ways in which a tile can move an operand with fewer instructions than one an element.
enum row_access : std::uint32_t { // NOLINT(performance-enum-size): a register
  packets_along = 1,
  packets_across = 2,
  same_along = 4,
  same_across = 8,
  tight_along = 16
};

// The strides of an array are in bytes.
template <int Axes>
struct row_operand {
  union {
    std::byte* data;
    index_t first;
  };
  index_t strides[Axes];
  index_t along; // the strides on the two axes of the tile
  index_t across;
  std::uint32_t access;
  role use;
  int reused_cost;
};

// Strides are for the axes along the rows, those across, and then the per-thread loops by height.
// In a contiguous frame, every array is one dense row.
template <int Along, int Across, int PerThread, bool Contiguous = false>
struct row_frame {
  static constexpr int along_axes = Along < 1 ? 1 : Along;
  static constexpr int across_axes = Across < 1 ? 1 : Across;
  static constexpr int per_thread_axes = PerThread;
  static constexpr int axes = along_axes + across_axes + PerThread;
  static constexpr bool one_row = Across == 0;
  static constexpr bool contiguous = Contiguous;
  using entry = row_operand<axes>;

  cell_grid<along_axes> along;
  cell_grid<across_axes> across;
  block_layout block;
  index_t span;
  wide_divisor blocks_across;
  index_t first_block;
};

template <int Rank>
void describe(const row_nest& nest, const direction& way, cell_grid<Rank>& grid) {
  for (int axis = 0; axis + 1 < Rank; ++axis) {
    grid.cells[axis] = make_wide_divisor(cells_on(nest, way, way.first_axis + axis));
  }
  grid.count = cell_count(nest, way);
  for (auto& axis : grid.tiled) {
    axis = {INT64_MAX, 1, 0};
  }
  grid.tiled[way.tile_axis - way.first_axis] = {extent_of(nest, way, way.tile_axis), way.positions,
                                                (1 << bits_for(way.spacing)) - 1};
  grid.spacing = way.spacing;
  grid.packet = way.packet;
  grid.step = way.packet > 1 ? 1 : way.spacing;
}

inline index_t scaled_stride(const operand& of, int axis) {
  return of.strides[axis] * larger(of.size, 1);
}

// Writes the strides of one direction, and returns that on the tile's axis.
inline index_t describe(const operand& from, const direction& way, index_t* strides, int count) {
  for (int i = 0; i < count; ++i) {
    strides[i] = way.first_axis + i < way.last_axis ? scaled_stride(from, way.first_axis + i) : 0;
  }
  return strides[way.tile_axis - way.first_axis];
}

inline std::uint32_t access_to(const operand& of, const direction& way, index_t stride,
                               row_access packets, row_access same) {
  if (stride == 0) {
    return same;
  }
  return packs_along(of, way.tile_axis, way.packet) ? packets : 0U;
}

template <class Frame>
[[gnu::noinline]] void describe(const row_nest& nest, const row_tiling& how, Frame& frame,
                                typename Frame::entry* table) {
  detail::describe(nest, how.along, frame.along);
  detail::describe(nest, how.across, frame.across);
  frame.block = block_layout(how);
  frame.span = how.span;
  frame.blocks_across = make_wide_divisor(blocks_across(nest, how));
  frame.first_block = 0;
  for (const operand& from : nest.operands) {
    typename Frame::entry& to = *table++;
    if (from.in_memory() && from.use != role::per_thread) {
      to.data = from.data;
    } else {
      to.first = from.first;
    }
    to.along = describe(from, how.along, to.strides, Frame::along_axes);
    to.across = describe(from, how.across, to.strides + Frame::along_axes, Frame::across_axes);
    for (int height = 0; height < Frame::per_thread_axes; ++height) {
      to.strides[Frame::axes - Frame::per_thread_axes + height] =
          per_thread_axis(height) < nest.rank ? 0 : scaled_stride(from, per_thread_axis(height));
    }
    to.access = access_to(from, how.along, to.along, packets_along, same_along) |
                access_to(from, how.across, to.across, packets_across, same_across) |
                (to.along == from.size ? tight_along : 0U);
    to.use = from.use;
    to.reused_cost = from.reused_cost;
  }
}

template <class Frame, class Evaluator>
struct row_parameters {
  using frame_type = Frame;
  using evaluator_type = Evaluator;

  Frame frame{};
  typename Frame::entry operands[1 + Evaluator::facts.operands]{};
  Evaluator evaluator;

  row_parameters(const row_nest& nest, const row_tiling& how, const Evaluator& tree)
      : evaluator(tree) {
    detail::describe(nest, how, frame, operands);
  }
};

} // namespace lazuli::detail
