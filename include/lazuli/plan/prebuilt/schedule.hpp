// Chooses a tiling for a statement on the device. The constants were measured on an H100.
#pragma once

#include <lazuli/plan/hardware.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/overlap.hpp>
#include <lazuli/plan/prebuilt/tiling.hpp>

#include <bit>
#include <cstdint>

namespace lazuli::detail {

// Single elements need several loads in flight to keep memory busy, and narrow ones more still to
// pay for a thread's index arithmetic.
constexpr int spread_runs(index_t element_size) {
  return element_size <= 2 ? 8 : (element_size <= packet_bytes ? 4 : 1);
}

// The most interleaved channels that one thread takes apart.
inline constexpr int max_channels = 4;

// A shorter row that is not a whole number of packets leaves too many of them partly empty.
inline constexpr index_t min_packets_in_row = 8;

// The tiles for which a statement has kernels. Two that are equal share one.
struct tile_menu {
  tile_shape spread;
  tile_shape packets;
  tile_shape channels;
};

constexpr tile_menu menu_for(element_sizes sizes, int rank) {
  const tile_shape spread{1, spread_runs(sizes.widest)};
  const bool packs =
      sizes.widest < packet_bytes && std::has_single_bit(static_cast<std::uint64_t>(sizes.widest));
  const tile_shape packets =
      packs ? tile_shape{static_cast<int>(packet_bytes / sizes.widest), 1} : spread;
  // With a narrow operand, one packet moves too few bytes to pay for a thread's index arithmetic.
  const bool thin = packs && rank > 1 && packets.lanes <= 4 && sizes.narrowest < sizes.widest;
  return {spread, packets, thin ? tile_shape{packets.lanes, max_channels} : packets};
}

// A tree that could have a generated kernel has one prebuilt kernel, for when it is dense or small.
// Where packets would take long to compile, a thread has one position.
constexpr tile_menu menu_for(const tree_facts& facts, int rank) {
  constexpr int max_operands_in_packets = 12;
  const tile_menu full = menu_for(facts.sizes, rank);
  const bool simple = facts.windows + facts.draws == 0 && facts.operands <= max_operands_in_packets;
  const tile_shape only{simple ? full.packets.lanes : 1, 1};
  return facts.unportable > 0 ? full : tile_menu{only, only, only};
}

// The most bits, up to `wanted`, whose supertilees overhang `cells` by no more than two thirds.
LAZULI_OUT_OF_LINE int bits_that_fit(index_t cells, int wanted) {
  while (wanted > 0 && (-cells & ((index_t{1} << wanted) - 1)) > cells * 2 / 3) {
    --wanted;
  }
  return wanted;
}

// What the supertile cannot have down the columns it takes along the rows.
inline void fit_supertile(const loop_nest& nest, tiling& how, int row_bits, int column_bits) {
  const int down = bits_that_fit(cells_along(nest, how, 1), column_bits);
  how.supertile_bits[0] = bits_that_fit(cells_along(nest, how, 0), row_bits + column_bits - down);
  how.supertile_bits[1] = down;
}

// Whether one source is another moved by a row, give or take a few elements, as in a stencil.
LAZULI_OUT_OF_LINE bool shares_rows(const loop_nest& nest) {
  for (const operand& a : nest.sources()) {
    for (const operand& b : nest.sources()) {
      const index_t row = magnitude(a.strides[1]) * a.size;
      if (row != 0 && a.strides[1] == b.strides[1] &&
          magnitude(address_of(b) - address_of(a) - row) < row / 2) {
        return true;
      }
    }
  }
  return false;
}

// The lead with which the destination's rows are written in packets, or -1 if there is none.
inline int packet_lead(const loop_nest& nest, int lanes) {
  const operand& target = nest.destination();
  const auto lead = static_cast<int>(address_of(target) / target.size & (lanes - 1));
  const index_t row = nest.extents[0];
  const bool filled =
      nest.rank == 1 || row >= min_packets_in_row * lanes || (lead == 0 && row % lanes == 0);
  return filled && packs_along(target, 0, lanes, lead) ? lead : -1;
}

inline tiling tile_with_packets(const loop_nest& nest, const tile_menu& menu, int lead,
                                bool transposed) {
  tiling how{menu.packets, 1};
  how.lead = lead;
  if (transposed && nest.extents[1] <= max_channels && menu.channels != menu.packets) {
    how.tile = menu.channels;
    how.method = "kernel of channel tiles";
    how.reason = "an operand interleaves a few channels, so a thread takes a packet of each";
  } else if (transposed) {
    fit_supertile(nest, how, 2, 6);
    how.method = "kernel of transposed tiles";
    how.reason =
        "an operand runs across the rows, so a block takes a supertile and shares cache lines";
  } else if (nest.rank > 1 && cells_along(nest, how, 0) >= (1 << warp_bits) && shares_rows(nest)) {
    fit_supertile(nest, how, 4, 3);
    how.method = "kernel of stencil tiles";
    how.reason = "operands share rows, so a block takes packets from several and reuses them";
  } else {
    how.method = "kernel of packets";
    how.reason = "the destination's rows are contiguous, so a thread takes up to 16 bytes at once";
  }
  return how;
}

inline tiling tile_with_elements(const loop_nest& nest, const tile_menu& menu, bool transposed) {
  const bool long_rows = nest.extents[0] >= index_t{menu.spread.runs} << (warp_bits + 2);
  tiling how{menu.spread, 1};
  if (transposed && nest.extents[0] >= 8) {
    if (long_rows && 2 * nest.extents[1] <= how.tile.runs) { // too few rows to repeat down
      how.run_axis = 0;
      how.spacing_bits = warp_bits;
    }
    fit_supertile(nest, how, warp_bits, 3);
    how.method = "kernel of transposed tiles";
    how.reason =
        "an operand runs across the rows, so a block takes a supertile and shares cache lines";
    return how;
  }
  if (nest.rank > 1 && nest.extents[0] >= (1 << warp_bits) && shares_rows(nest)) {
    how.method = "kernel of stencil tiles";
    how.reason = "operands share rows, so a thread takes elements down a column and reuses them";
    return how;
  }
  // Runs that lie a warp apart leave each load of the warp as contiguous as the data is.
  if (nest.rank == 1 || long_rows) {
    how.run_axis = 0;
  } else {
    for (int axis = 2; axis < nest.rank && nest.extents[how.run_axis] < 16; ++axis) {
      how.run_axis = nest.extents[axis] > nest.extents[how.run_axis] ? axis : how.run_axis;
    }
  }
  const index_t runs = nest.extents[how.run_axis] / (index_t{4} * how.tile.runs);
  while (how.spacing_bits < warp_bits && (index_t{2} << how.spacing_bits) <= runs) {
    ++how.spacing_bits;
  }
  how.method = "kernel of spread elements";
  how.reason = "the destination does not divide into packets, so a thread takes separate elements";
  return how;
}

// Takes a simplified nest, and may move one of its outer axes to place 1.
LAZULI_OUT_OF_LINE tiling choose_tiling(loop_nest& nest, const tile_menu& menu) {
  const int across = transposed_axis(nest);
  if (across != 0) {
    nest.move_axis(across, 1);
  }
  const int lead = packet_lead(nest, menu.packets.lanes);
  return lead >= 0 ? tile_with_packets(nest, menu, lead, across != 0)
                   : tile_with_elements(nest, menu, across != 0);
}

} // namespace lazuli::detail
