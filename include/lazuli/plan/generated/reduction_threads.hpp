// How the threads of a generated kernel share the rows of its reductions. The constants were
// measured on an H100. None comes from the device in use, so a shape is always summed in one order.
#pragma once

#include <lazuli/plan/generated/reduction_grid.hpp>
#include <lazuli/plan/generated/tile_box.hpp>
#include <lazuli/plan/hardware.hpp>

#include <cstdint>

namespace lazuli::detail {

// What a thread takes at one place along the reduced axes: a tile, which it repeats on other rows
// if they have operands in common. Neighbouring threads step along `thread_axis`.
struct reduction_tile {
  tile_box tile;
  int repeats[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
  int thread_axis = 0;

  friend bool operator==(const reduction_tile&, const reduction_tile&) = default;

  [[nodiscard]] int copies(unsigned axes = ~0U) const { return product_over(axes, repeats); }
};

// What one such tile costs a thread.
struct reduction_work {
  unsigned reduced_axes = 0;
  int sweeps = 1;
  bool scans = false;
  bool needs_whole_rows = true; // unless all that it merges is one sweep of scans
  bool selects = false;         // whether it packs the elements that a mask chooses
  bool streams = false;         // whether it reads or writes memory, and not only the cache
  index_t loaded_bytes = 0;     // of registers at each place
  index_t fetched_bytes = 0;    // of memory, for those
  index_t kept_bytes = 0;       // of registers at each place, from one sweep to the next
  index_t state_bytes = 0;      // of the states of its reductions
  index_t run_bytes = 0;        // between neighbouring threads, in the largest operand
  index_t instructions = 0;     // at each place
};

// A block is `inner` places across the rows, times `lanes` along them, times `outer` across.
struct reduction_threads {
  int inner = 1;
  int lanes = 1;
  int outer = 1;
  int unrolled = 1; // places along a row that a thread takes at once
  int certain = 0;  // if it has no loop, how many of them are never past the end
  int loops = 0;    // 2 if a row is so long that totals are carried out of an inner loop
  int is_split = 0;
  int takes_registers =
      0; // 1 lifts the limit on them: a kernel that waits for no memory needs few warps

  [[nodiscard]] int block() const { return inner * lanes * outer; }
};

// An inner loop adds this many values in turn, which leaves the error near that of a pairwise sum.
inline constexpr int max_plain_trips = 32;

inline constexpr index_t reduction_workspace_bytes = index_t{2} << 20;
inline constexpr index_t max_merged_bytes = 40 << 10; // of shared memory

class reduction_layout {
public:
  reduction_layout(const reduction_tile& each, const reduction_work& work, const index_t* extents)
      : work_(work), along_rows_(has_axis(work.reduced_axes, each.thread_axis)) {
    for (int axis = 0; axis < max_rank; ++axis) {
      places[axis] = divide_up(extents[axis], index_t{each.tile.widths[axis]} * each.repeats[axis]);
      (has_axis(work.reduced_axes, axis) ? length : rows) *= places[axis];
    }
    shares_lines_ = along_rows_ && work.run_bytes != 0 && length > places[each.thread_axis] &&
                    work.run_bytes * places[each.thread_axis] < cache_line;
    if (!along_rows_) {
      index_t side_by_side = 1;
      for (int axis = each.thread_axis;
           axis < max_rank && (!has_axis(work.reduced_axes, axis) || places[axis] == 1); ++axis) {
        side_by_side *= places[axis];
      }
      threads.inner = static_cast<int>(
          smaller(power_from(side_by_side), work.scans ? warp_size / 2 : warp_size));
    }
    in_registers = !work.needs_whole_rows || (work.sweeps > 1 && try_to_hold_rows());
    if (!work.needs_whole_rows) {
      hold_stretches();
    } else if (!in_registers) {
      step_along_rows();
    }
    threads.takes_registers = work.streams ? 0 : 1;
    const int group = threads.inner * threads.lanes;
    threads.outer = threads.is_split != 0 ? 1 : static_cast<int>(larger(small_block / group, 1));
  }

  [[nodiscard]] index_t blocks_across() const {
    return divide_up(rows, index_t{threads.inner} * threads.outer);
  }

  // Of the totals that the blocks of a scan hand on, each word with a flag.
  [[nodiscard]] index_t published_bytes() const {
    return work_.scans && splits > 1 ? blocks_across() * totals_published(splits, threads.lanes) *
                                           threads.inner * 2 * work_.state_bytes
                                     : 0;
  }

  // Whether one block should sweep each of its rows several times, which it then finds in the
  // cache.
  [[nodiscard]] bool suits_sweeps() const {
    const index_t bytes = length * threads.inner * work_.loaded_bytes;
    return work_.sweeps == 1 || in_registers ||
           (bytes <= max_swept_bytes && !shares_lines_ &&
            (blocks_across() >= fewest_blocks || bytes <= max_swept_bytes / 4));
  }

  index_t places[max_rank]{};
  index_t rows = 1;
  index_t length = 1;
  index_t splits = 1;
  reduction_threads threads;
  bool in_registers = false; // whether rows stay there from sweep to sweep

private:
  // Work is spread over at least this many threads, to fill the device, and over more as long as
  // each has enough to pay for its merging.
  static constexpr index_t fewest_threads = index_t{usual_multiprocessors} * 2048;
  static constexpr index_t most_threads = index_t{1} << 22;
  static constexpr index_t fewest_blocks = 128;

  // The trips of its loop that are enough, from memory and from the cache.
  static constexpr index_t streaming_trips = 8;
  static constexpr index_t cached_trips = 128;

  // A row of fewer trips is done before the blocks that shared it would have merged their results.
  static constexpr index_t min_split_trips = 3;
  static constexpr index_t max_partials_per_lane = 4;

  // What a thread loads at once keeps memory busy, and what it holds leaves room for enough warps.
  static constexpr index_t bytes_in_flight = 64;
  static constexpr index_t max_held_bytes = 128;

  // More would be slow to compile.
  static constexpr index_t max_unrolled_instructions = 768;

  // This many hide the cost of a loop over operands in the cache. One along a row of many places
  // gains a tenth from several times as many, and a shorter one loses more.
  static constexpr index_t unrolled_instructions = 128;
  static constexpr index_t max_cached_places = 8;
  static constexpr index_t long_cached_row = 512;

  // One such row for each multiprocessor stays in the cache.
  static constexpr index_t max_swept_bytes = 256 << 10;

  static index_t power_from(index_t count) { return index_t{1} << bits_for(count); }
  static index_t power_within(index_t count) { return power_from(larger(count, 1) + 1) / 2; }

  // The fewest threads that take whole sectors.
  [[nodiscard]] index_t fewest_neighbours() const {
    return work_.run_bytes == 0 ? 1 : power_from(divide_up(sector_bytes, work_.run_bytes));
  }

  [[nodiscard]] index_t most_lanes(index_t block) const {
    while (block > warp_size &&
           work_.state_bytes * (larger(block, small_block) / warp_size + 2) * threads.inner >
               max_merged_bytes) {
      block /= 2;
    }
    return larger(block / threads.inner, 1);
  }

  // Only a few counts make kernels of their own: 1, 2, 3, 4, 6, 8, 12 and so on.
  void unroll_whole_rows() {
    const index_t needed = divide_up(length, threads.lanes);
    const index_t step = larger(power_from(needed) / 4, 1);
    threads.unrolled = static_cast<int>(divide_up(needed, step) * step);
    threads.certain = threads.unrolled - static_cast<int>(step);
  }

  bool try_to_hold_rows() {
    const index_t each = larger(work_.kept_bytes, 4);
    const index_t most =
        smaller(max_held_bytes / each, 2 * max_unrolled_instructions / work_.instructions);
    const index_t usual = larger(smaller(max_held_bytes / 2 / each, most), 1);
    const int widest = threads.inner;
    index_t lanes = power_from(divide_up(length, usual));
    lanes = along_rows_ ? larger(lanes, smaller(fewest_neighbours(), power_from(length))) : lanes;
    while (rows * lanes < fewest_threads / 4 && lanes < length &&
           lanes < most_lanes(block_threads)) {
      lanes *= 2;
    }
    const index_t block = max_block_threads / 2;
    const bool in_cache = rows * length * work_.loaded_bytes < (4 << 20);
    while (lanes > most_lanes(block) && threads.inner > (in_cache ? 1 : fewest_neighbours())) {
      threads.inner /= 2;
    }
    lanes = smaller(lanes, most_lanes(block));
    if (lanes * most < length) {
      lanes = most_lanes(max_block_threads);
    }
    if (lanes * larger(most, 1) < length) {
      threads.inner = widest;
      return false;
    }
    if (const index_t halved = divide_up(2 * length, lanes);
        lanes > warp_size && halved % 2 != 0 && halved <= smaller(most, 3)) {
      lanes /= 2; // or a quarter of them would be idle
    }
    threads.lanes = static_cast<int>(lanes);
    unroll_whole_rows();
    return true;
  }

  // A scan reads each stretch of a row once, however long the row is.
  void hold_stretches() {
    const index_t each = larger(work_.kept_bytes, 4);
    const index_t most = power_within(
        smaller(max_held_bytes / each, 2 * max_unrolled_instructions / work_.instructions));
    const index_t usual = along_rows_ ? larger(most / 2, 1) : most;
    index_t lanes = power_from(divide_up(length, usual));
    lanes = along_rows_ ? larger(lanes, smaller(fewest_neighbours(), power_from(length))) : lanes;
    threads.lanes = static_cast<int>(smaller(lanes, larger(most_lanes(block_threads), 2)));
    if (length <= threads.lanes * most) {
      unroll_whole_rows();
      return;
    }
    if (work_.selects) { // which is bound by blocks that wait for each other, and not by memory
      threads.lanes = static_cast<int>(most_lanes(max_block_threads / 2));
    }
    threads.unrolled = static_cast<int>(most);
    splits = divide_up(length, threads.lanes * most);
    threads.is_split = 1;
  }

  void step_along_rows() {
    const index_t unrolled = power_within(
        work_.streams
            ? smaller(smaller(bytes_in_flight / larger(work_.fetched_bytes, 1),
                              max_held_bytes / larger(work_.loaded_bytes, 4)),
                      max_unrolled_instructions / work_.instructions)
            : smaller(max_cached_places, (length < long_cached_row ? 1 : max_cached_places) *
                                             unrolled_instructions / work_.instructions));
    const index_t trips = work_.streams ? streaming_trips : cached_trips;
    const index_t wanted =
        smaller(larger(rows * length / (unrolled * trips), fewest_threads), most_threads);
    index_t lanes = 1;
    if (along_rows_) {
      lanes = smaller(power_from(divide_up(length, unrolled)), work_.streams ? warp_size : 1);
      lanes = larger(lanes, smaller(fewest_neighbours(), power_from(length)));
    }
    const index_t block = work_.sweeps > 1 ? max_block_threads
                          : work_.streams  ? 2 * block_threads
                                           : block_threads;
    while ((work_.sweeps > 1 || 3 * rows * lanes < 2 * wanted) && lanes < most_lanes(block) &&
           lanes * (rows * lanes < fewest_threads / 4 ? 1 : unrolled) < length) {
      lanes *= 2;
    }
    threads.lanes = static_cast<int>(lanes);
    if (length <= lanes * unrolled) {
      unroll_whole_rows();
      return;
    }
    threads.unrolled = static_cast<int>(unrolled);
    if (work_.sweeps == 1 && length > min_split_trips * lanes * unrolled) {
      split_rows(wanted);
    }
    threads.loops = length > splits * lanes * unrolled * max_plain_trips ? 2 : 1;
  }

  // The last block of a row to finish merges the results of all, so those must be few.
  void split_rows(index_t wanted) {
    const index_t blocks = divide_up(rows, threads.inner);
    const index_t room = (reduction_workspace_bytes - index_t{max_tickets} * 4) /
                         (blocks * threads.inner * work_.state_bytes);
    splits = (wanted + blocks * threads.block() / 4) / (blocks * threads.block());
    splits = smaller(splits, divide_up(length, index_t{threads.lanes} * threads.unrolled));
    splits = smaller(splits, smaller(room, larger(max_partials_per_lane * threads.lanes,
                                                  fewest_threads / (blocks * threads.block()))));
    splits = blocks > max_tickets ? 1 : larger(splits, 1);
    threads.is_split = splits > 1 ? 1 : 0;
  }

  reduction_work work_;
  bool along_rows_;
  bool shares_lines_; // whether a row comes in short parts, with those of other rows between
};

} // namespace lazuli::detail
