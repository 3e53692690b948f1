// Chooses how the device holds whole rows in registers. The constants were measured on an H100.
#pragma once

#include <lazuli/plan/prebuilt/sweep_schedule.hpp>

namespace lazuli::detail {

// A statement this small lives in the cache, where the order of its reads matters little.
inline constexpr index_t cached_elements = index_t{1} << 20;

// Every thread holds one tile from first to last. Returns false if the rows are too long for that.
inline bool tile_whole_rows(const row_nest& nest, const row_tile_shape* square, row_tile_shape wide,
                            row_tiling& how) {
  const bool cached = nest.size() <= cached_elements;
  bool fits = false;
  if (square != nullptr && nest.rows() > 1) {
    how = tile_with(nest, *square);
    if (nest.rows_are_tight()) {
      // Wide tiles have less to merge, but a few threads that take many steps each do not coalesce.
      const int values = wide.lanes * wide.runs;
      const index_t tiles = larger(values / 4, 4) * values / square->lanes;
      fits = fit_group(nest, how, static_cast<int>(smaller(tiles, small_block / 2)));
    } else {
      const int room = block_bits - bits_for(divide_up(nest.length(), square->lanes));
      lay_across(nest, how, static_cast<int>(smaller(larger(room, 0), warp_bits)));
      const index_t across = index_t{square->runs} << how.low_bits;
      fits =
          bits_for(how.span) + how.low_bits <= block_bits &&
          (cached || how.low_bits < room || across * nest.largest_operand().size >= sector_bytes);
      how.group = fits ? 1 << bits_for(how.span) : 1;
    }
  }
  if (!fits) {
    how = tile_with(nest, wide);
    fits = (cached || nest.rows_are_tight()) && fit_group(nest, how, max_block_threads);
  }
  how.method = "kernel of whole rows";
  how.reason = "every reduction takes the same rows, and a row fits in the registers of a block";
  return fits;
}

} // namespace lazuli::detail
