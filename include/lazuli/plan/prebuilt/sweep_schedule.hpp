// Chooses how a reduction runs on the device. The constants were measured on an H100. None comes
// from the device in use, so a shape is always summed in the same order.
#pragma once

#include <lazuli/plan/prebuilt/row_tiling.hpp>
#include <lazuli/plan/row_nest.hpp>

#include <bit>
#include <cstdint>

namespace lazuli::detail {

// Half a warp reads whole sectors of a row, and leaves less of its last step empty than a whole
// one.
inline constexpr int row_group_bits = 4;

// From this length on, a row keeps one of CUB's blocks busy.
inline constexpr index_t long_row = 8192;

// Work is spread over at least this many threads, to fill the device, and over more as long as each
// has enough steps to pay for its merging. The most bounds the memory for partial results.
inline constexpr index_t fewest_threads = index_t{1} << 18;
inline constexpr index_t most_threads = index_t{1} << 22;
inline constexpr index_t steps_per_thread = 32;

// This many steps, one after another, take about as long as a second launch.
inline constexpr index_t steps_per_launch = 8;

constexpr int lanes_for(element_sizes sizes) {
  const index_t widest = sizes.widest == 0 ? index_t{sizeof(index_t)} : sizes.widest;
  return std::has_single_bit(static_cast<std::uint64_t>(widest))
             ? static_cast<int>(larger(packet_bytes / widest, 1))
             : 1;
}

// One value would keep too few bytes in flight, even if it is a whole packet.
constexpr row_tile_shape square_tile(element_sizes sizes) {
  const int side =
      sizes.widest == packet_bytes ? 2 : static_cast<int>(smaller(lanes_for(sizes), 4));
  return {side, side, true};
}

// Up to this many packets, with four values for each unless one packet has more.
constexpr row_tile_shape wide_tile(element_sizes sizes, int packets) {
  const int lanes = lanes_for(sizes);
  const index_t runs = sizes.widest > packet_bytes ? 1 : smaller(4 * packets / lanes, packets);
  return {lanes, static_cast<int>(larger(runs, 1)), false};
}

// Lays neighbouring threads across rows that are interleaved in memory.
inline void lay_across(const row_nest& nest, row_tiling& how, int most_bits) {
  index_t cells = 1;
  for (int axis = nest.reduced; axis < nest.rank && nest.spacing(axis) <= nest.spacing_along();
       ++axis) {
    cells *= cells_on(nest, how.across, axis);
  }
  how.low_bits = static_cast<int>(smaller(bits_for(cells), most_bits));
  how.along.spacing = static_cast<int>(smaller(how.along.spacing, 1 << (warp_bits - how.low_bits)));
  how.across.spacing = static_cast<int>(smaller(how.across.spacing, 1 << how.low_bits));
  how.span = cell_count(nest, how.along);
}

// Gives each row just the threads that hold it in one tile each, if a block of `most` has that
// many, and the block enough rows that few threads of its last warp are left over.
inline bool fit_group(const row_nest& nest, row_tiling& how, int most) {
  direction along = how.along;
  const index_t cells = divide_up(extent_of(nest, along, along.tile_axis), along.positions);
  if (cells == 0) {
    return false;
  }
  along.spacing = along.packet < along.positions ? static_cast<int>(smaller(cells, most)) : 1;
  const index_t group = cell_count(nest, along);
  if (cells > most || group > most || group == 0) {
    return false;
  }
  how.along = along;
  how.span = group;
  how.group = static_cast<int>(group);
  constexpr int warp = 1 << warp_bits;
  const auto used = [&](int threads) { return 100 * (threads - threads % how.group) / threads; };
  how.threads = static_cast<int>(larger(divide_up(group, warp) * warp, small_block));
  for (int more = how.threads + warp; more <= (1 << block_bits) && used(how.threads) < 90;
       more += warp) {
    how.threads = used(more) > used(how.threads) ? more : how.threads;
  }
  if (how.threads < 2 * how.group) { // threads without a cell then join the one group
    how.group = how.threads;
  }
  return true;
}

inline index_t threads_wanted(const row_nest& nest, const row_tiling& how) {
  const index_t tiles = how.span * cell_count(nest, how.across);
  return smaller(larger(tiles / steps_per_thread, fewest_threads), most_threads);
}

// Cuts rows into parts, as long as each is worth the second launch.
inline void split_rows(const row_nest& nest, row_tiling& how) {
  const index_t group = how.group;
  const index_t steps = divide_up(how.span, group);
  const index_t threads = cell_count(nest, how.across) * group;
  const index_t parts = smaller((threads_wanted(nest, how) + threads / 2) / threads, steps / 2);
  if (parts > 1 && steps > steps_per_launch) {
    const index_t span = divide_up(steps, parts) * group;
    how.splits = divide_up(how.span, span);
    how.span = span;
  }
}

// Long rows, unless a large operand runs across them: that needs tiles of several rows.
inline bool suits_cub(const row_nest& nest) {
  const operand* other = nest.transposed_source();
  return nest.rows() == 1 || (nest.rows_are_tight() && nest.length() >= long_row &&
                              (other == nullptr || tightest_axis(nest, *other) < nest.reduced));
}

// One of CUB's blocks takes each row, or each part of one.
inline row_tiling tile_for_cub(const row_nest& nest, row_tile_shape wide, bool may_split) {
  row_tiling how = tile_with(nest, wide);
  how.group = 1 << block_bits;
  if (may_split) {
    split_rows(nest, how);
  }
  return how;
}

// Each thread steps along its rows with a square tile.
inline row_tiling tile_for_steps(const row_nest& nest, row_tile_shape square, bool may_split) {
  row_tiling how = tile_with(nest, square);
  how.method = "reduction of short rows";
  how.reason = "a few threads share a row, and each takes several rows at once";
  // A tile of wide elements has too few to pay for merging a large group, and takes more steps.
  const bool few = square.lanes <= 2;
  int fewest_bits = few ? row_group_bits - 2 : row_group_bits;
  if (nest.rows_are_tight() && fit_group(nest, how, 1 << (few ? fewest_bits : warp_bits))) {
    return how;
  }
  if (nest.rows_are_tight()) {
    how.along.spacing = static_cast<int>(smaller(how.along.spacing, 1 << fewest_bits));
    how.span = cell_count(nest, how.along);
  } else {
    // With nothing to split, narrower blocks make more of them.
    const int spare_bits = bits_for(cell_count(nest, how.across)) - warp_bits;
    lay_across(nest, how,
               may_split ? warp_bits : static_cast<int>(smaller(larger(spare_bits, 1), warp_bits)));
    fewest_bits = warp_bits - how.low_bits;
    how.method = "reduction of columns";
    how.reason = "neighbours in memory have different results, so threads lie across them";
  }
  const int wanted = bits_for(threads_wanted(nest, how) / cell_count(nest, how.across));
  how.group = 1 << (smaller(bits_for(how.span),
                            smaller(larger(wanted, fewest_bits), block_bits - how.low_bits)));
  if (may_split) {
    split_rows(nest, how);
  }
  return how;
}

} // namespace lazuli::detail
