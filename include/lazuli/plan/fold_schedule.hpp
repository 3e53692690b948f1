// Chooses how a reduction runs on the device. The constants were measured on an H100. None comes
// from the device in use, so a shape is always summed in the same order.
#pragma once

#include <lazuli/plan/fold_nest.hpp>
#include <lazuli/plan/fold_tiling.hpp>
#include <lazuli/plan/reduction.hpp>

#include <bit>
#include <cstdint>

#ifndef LAZULI_TUNE
#define LAZULI_TUNE constexpr
#endif
#ifndef LAZULI_TUNE_MANY
#define LAZULI_TUNE_MANY 2
#endif

namespace lazuli::detail {

inline constexpr int block_bits = 8;
inline constexpr int max_block_threads = 1024;

// From this length on, a row keeps one of CUB's blocks busy.
inline LAZULI_TUNE index_t long_row = 8192;

// Work is spread over at least this many threads, to fill the device, and more until each takes
// only a few steps, so that all finish together. The most bounds the memory for partial results.
inline LAZULI_TUNE index_t fewest_threads = index_t{1} << 18;
inline LAZULI_TUNE index_t most_threads = index_t{1} << 22;
inline LAZULI_TUNE index_t steps_per_thread = 8;

// A statement this small lives in the cache, where the order of its reads matters little.
inline constexpr index_t cached_elements = index_t{1} << 20;

// The least that a warp must read of each row to waste no bandwidth.
inline constexpr index_t sector_bytes = 32;

constexpr int lanes_for(element_sizes sizes) {
  const index_t widest = sizes.widest == 0 ? index_t{sizeof(index_t)} : sizes.widest;
  return std::has_single_bit(static_cast<std::uint64_t>(widest))
             ? static_cast<int>(larger(packet_bytes / widest, 1))
             : 1;
}

constexpr fold_shape square_tile(element_sizes sizes) {
  const int side = static_cast<int>(smaller(lanes_for(sizes), 4));
  return {side, side, true};
}

// Up to 16 values, in up to this many packets.
constexpr fold_shape wide_tile(element_sizes sizes, int packets) {
  const int lanes = lanes_for(sizes);
  return {lanes, sizes.widest > packet_bytes ? 1 : static_cast<int>(smaller(16 / lanes, packets)),
          false};
}

// Lays neighbouring threads across rows that are interleaved in memory.
inline void lay_across(const fold_nest& nest, fold_tiling& how, int most_bits) {
  index_t cells = 1;
  for (int axis = nest.reduced; axis < nest.rank && nest.spacing(axis) <= nest.spacing(0); ++axis) {
    cells *= cells_on(nest, how.across, axis);
  }
  how.low_bits = static_cast<int>(smaller(bits_for(cells), most_bits));
  how.along.spacing_bits =
      static_cast<int>(smaller(how.along.spacing_bits, warp_bits - how.low_bits));
  how.across.spacing_bits = static_cast<int>(smaller(how.across.spacing_bits, how.low_bits));
  how.span = cell_count(nest, how.along);
}

inline index_t threads_wanted(const fold_nest& nest, const fold_tiling& how) {
  const index_t tiles = how.span * cell_count(nest, how.across);
  return smaller(larger(tiles / steps_per_thread, fewest_threads), most_threads);
}

// Cuts rows into pieces, as long as each is worth the second launch.
inline void split_rows(const fold_nest& nest, fold_tiling& how) {
  const index_t group = index_t{1} << how.group_bits;
  const index_t steps = divide_up(how.span, group);
  const index_t threads = cell_count(nest, how.across) * group;
  const index_t pieces = smaller(threads_wanted(nest, how) / threads, steps / 2);
  if (pieces > 1 && steps > steps_per_thread) {
    const index_t span = divide_up(steps, pieces) * group;
    how.splits = divide_up(how.span, span);
    how.span = span;
  }
}

inline bool suits_cub(const fold_nest& nest) {
  return nest.rows() == 1 || (nest.rows_are_tight() && nest.length() >= long_row);
}

// One of CUB's blocks takes each row, or each piece of one.
inline fold_tiling tile_for_cub(const fold_nest& nest, fold_shape wide, bool may_split) {
  fold_tiling how = tile_with(nest, wide);
  how.group_bits = block_bits;
  if (may_split) {
    split_rows(nest, how);
  }
  return how;
}

// Each thread steps along its rows with a square tile.
inline fold_tiling tile_for_steps(const fold_nest& nest, fold_shape square, bool may_split) {
  fold_tiling how = tile_with(nest, square);
  how.method = "reduction of short rows";
  how.reason = "a few threads share a row, and each takes several rows at once";
  if (!nest.rows_are_tight()) {
    // With nothing to split, narrower blocks make more of them.
    const int spare_bits = bits_for(cell_count(nest, how.across)) - warp_bits;
    lay_across(nest, how,
               may_split ? warp_bits : static_cast<int>(smaller(larger(spare_bits, 1), warp_bits)));
    how.method = "reduction of columns";
    how.reason = "neighbours in memory have different results, so threads lie across them";
  }
  const int wanted = bits_for(threads_wanted(nest, how) / cell_count(nest, how.across));
  how.group_bits = static_cast<int>(smaller(
      bits_for(how.span), smaller(larger(wanted, warp_bits - how.low_bits), block_bits - how.low_bits)));
  if (may_split) {
    split_rows(nest, how);
  }
  return how;
}

// Every thread holds one tile from first to last. Returns false if the rows are too long for that.
inline bool tile_whole_rows(const fold_nest& nest, const fold_shape* square, fold_shape wide,
                            fold_tiling& how) {
  const bool cached = nest.size() <= cached_elements;
  bool fits = false;
  if (square != nullptr && nest.rows() > 1) {
    how = tile_with(nest, *square);
    fits = how.span <= (1 << warp_bits);
    if (!nest.rows_are_tight()) {
      const int room = block_bits - bits_for(divide_up(nest.length(), square->lanes));
      lay_across(nest, how, static_cast<int>(smaller(larger(room, 0), warp_bits)));
      const index_t across = index_t{square->runs} << how.low_bits;
      fits = bits_for(how.span) + how.low_bits <= block_bits &&
             (cached || how.low_bits < room || across * nest.guide().size >= sector_bytes);
    }
  }
  if (!fits) {
    how = tile_with(nest, wide);
    fits = how.span <= max_block_threads && (cached || nest.rows_are_tight());
    if (fits && how.span > (1 << warp_bits)) {
      how.threads = static_cast<int>(divide_up(how.span, 1 << warp_bits)) << warp_bits;
    }
  }
  how.group_bits = bits_for(how.span);
  how.method = "kernel of whole rows";
  how.reason = "every reduction takes the same rows, and a row fits in the registers of a block";
  return fits;
}

// The states of each piece of a row, between two launches.
class partial_results {
public:
  // Makes the launch of `nest` write states in place of results, if its rows are split.
  partial_results(const reducing& work, const fold_nest& nest, index_t splits)
      : work_(work), splits_(splits) {
    if (splits == 1) {
      return;
    }
    constexpr index_t alignment = max_alignment;
    const index_t count = divide_up(nest.rows() * splits, alignment) * alignment;
    index_t bytes = 0;
    for_each_member([&](operand& states) { bytes += count * states.size; });
    memory_ = scratch(work.where, bytes);
    std::byte* next = memory_.data();
    for_each_member([&](operand& states) {
      states.data = next;
      states.use = role::written;
      const bool tight = nest.rows_are_tight();
      const index_t all = fill_strides(states, nest, nest.reduced, nest.rank, tight ? splits : 1);
      states.strides[0] = tight ? 1 : all;
      next = next == nullptr ? nullptr : next + count * states.size;
    });
  }

  // The nest of the launch that merges them.
  [[nodiscard]] fold_nest merging(fold_nest nest) const {
    for (operand& each : nest.sources()) {
      each.repeats = 0;
      each.use = each.use == role::written && each.nested > 0 ? role::written : role::unused;
    }
    for_each_member([](operand& states) { states.use = role::read; });
    while (nest.reduced > 1) {
      nest.remove_axis(--nest.reduced);
    }
    nest.extents[0] = splits_;
    choose_guide(nest);
    return nest;
  }

private:
  template <class Visit>
  void for_each_member(const Visit& visit) const {
    for (const reduction& each : work_.reductions) {
      if (work_.in_launch(each.result()).use == role::written) {
        visit(work_.in_launch(each.states()));
      }
    }
  }

  const reducing& work_;
  index_t splits_;
  scratch memory_;
};

} // namespace lazuli::detail
