// An estimate of the cycles that a kernel with reductions takes, for one tile.
#pragma once

#include <lazuli/expr/functions/arithmetic.hpp>
#include <lazuli/plan/generated/access_cost.hpp>
#include <lazuli/plan/generated/cycles.hpp>
#include <lazuli/plan/generated/reduction_threads.hpp>
#include <lazuli/plan/generated/shifted_values.hpp>
#include <lazuli/program/sweeps.hpp>

#include <algorithm>
#include <cmath>

namespace lazuli::detail {

inline row_sweeps sweeps_of(const kernel_class& kernel) {
  return {kernel.interior,
          [&](const instruction& each) { return (each.axes & kernel.reduced_axes) != 0; }};
}

// The same tile with one position along each row.
inline tile_box across_rows(tile_box tile, unsigned reduced_axes) {
  for (int axis = 0; axis < max_rank; ++axis) {
    tile.widths[axis] = has_axis(reduced_axes, axis) ? 1 : tile.widths[axis];
  }
  tile.whole_axes &= ~reduced_axes;
  return tile;
}

class reduction_cost {
public:
  reduction_cost(const kernel_class& kernel, const row_sweeps& sweeps, const reduction_tile& each)
      : kernel_(kernel), each_(each), loop_axes_(kernel.reduced_axes & ~each.tile.whole_axes) {
    work.reduced_axes = kernel.reduced_axes;
    work.sweeps = sweeps.count;
    work.needs_whole_rows =
        sweeps.reducing != 1 ||
        std::any_of(kernel.interior.begin(), kernel.interior.end(),
                    [](const instruction& one) { return one.op == operation::reduce; });
    const bool in_double =
        std::any_of(kernel.interior.begin(), kernel.interior.end(), [&](const instruction& one) {
          return one.op == operation::load && one.type == symbol_of<double> &&
                 !is_streamed(kernel, one);
        });
    for (int number = 0; number < kernel.interior.count(); ++number) {
      const instruction& one = kernel.interior[number];
      if (merges(one.op)) {
        add_reduction(one);
      } else if (!one.is_access()) {
        const bool is_slow = in_double && one.op == operation::call && one.type->cost >= costly;
        add_instructions(one, is_slow ? costly_in_double * each.tile.size(one.axes)
                                      : instructions_for(one, each.tile));
      } else if (one.group == number && !is_covered(one, each.tile)) {
        add_group(number);
      }
    }
    repeated_ =
        std::max(repeated_ - shared_instructions(kernel.interior, each.tile), repeated_ / 2);
    work.instructions =
        static_cast<index_t>(repeated_) + place_instructions * std::popcount(loop_axes_) + 1;
    work.kept_bytes = work.selects
                          ? work.state_bytes + work.loaded_bytes
                          : sweeps.most_kept() * widest_ * each.tile.size() * each.copies();
  }

  reduction_work work;

  // It is infinite if the tile is too large.
  [[nodiscard]] double cycles() const {
    index_t extents[max_rank];
    for (int axis = 0; axis < max_rank; ++axis) {
      extents[axis] = larger(kernel_.axes[axis].at_least, 1);
    }
    const reduction_layout layout(each_, work, extents);
    const reduction_threads& threads = layout.threads;
    const index_t at_once =
        layout.in_registers ? larger(work.kept_bytes, work.loaded_bytes) : work.loaded_bytes;
    const index_t held = fixed_bytes_ + work.state_bytes * (threads.loops == 2 ? 3 : 1) +
                         (work.streams ? at_once * threads.unrolled : at_once / 2);
    const double registers = base_registers + static_cast<double>(held) / 4;
    if (each_.tile.size() * each_.copies() > 1 &&
        (registers > std::min(max_registers, 2.0 * registers_of_all_warps * 16 / threads.block()) ||
         work.instructions > max_instructions)) {
      return INFINITY;
    }
    const auto trips = static_cast<double>(
        divide_up(layout.length, layout.splits * threads.lanes * threads.unrolled));
    const double places = trips * threads.unrolled;
    const double sweeps = layout.in_registers ? 1 : work.sweeps;
    const double instructions = thread_instructions + once_ + merging_ * bits_for(threads.lanes) +
                                places * static_cast<double>(work.instructions);
    double cache = 0;
    double bytes = 0;
    for (const group& one : groups_) {
      cache += (in_loop(*one.leader) ? places : 1) * cache_cycles(one, layout);
      bytes += one.streamed_bytes * (one.leader->op == operation::load ? sweeps : 1);
    }
    const double warps = static_cast<double>(layout.blocks_across() * layout.splits) *
                         threads.block() / warp_size / multiprocessors;
    const double resident = std::min(max_warps, registers_of_all_warps / registers);
    const double waits = (work.streams ? round_trip_cycles : cache_trip_cycles) *
                             (trips * sweeps + threads.is_split) +
                         instructions;
    double cubes = 0;
    for (const double part :
         {bytes / multiprocessors / memory_bytes_per_cycle, warps * cache,
          warps * instructions * cycles_per_instruction, waits * std::max(warps / resident, 1.0)}) {
      cubes += part * part * part;
    }
    return std::cbrt(cubes) * std::pow(each_.tile.size() * each_.copies(), cost_of_size) *
           std::pow(rows_of_thread(), work.streams ? cost_of_rows : 0);
  }

private:
  struct group {
    const instruction* leader;
    double accesses; // with all repeats
    double bytes;    // of one of them, on average
    double streamed_bytes;
  };

  // These describe an H100.
  static constexpr double multiprocessors = usual_multiprocessors;
  static constexpr double cycles_per_access = 1.5;
  static constexpr double cycles_per_cached_line = 1;
  static constexpr double round_trip_cycles = 1500;
  static constexpr double cache_trip_cycles = 100;

  static constexpr double base_registers = 20;
  static constexpr double max_registers = 128;
  static constexpr double thread_instructions = 40;
  static constexpr index_t place_instructions = 4; // to find a tile, for each loop
  static constexpr index_t max_instructions = 1024;

  static constexpr double costly_in_double = 64; // the instructions of such a function as `exp`

  // A larger tile must gain enough to be worth its compile time.
  static constexpr double cost_of_size = 0.01;

  // Memory serves a warp that streams along several rows at once less well than one that takes one.
  static constexpr double cost_of_rows = 0.05;

  [[nodiscard]] int rows_of_thread() const {
    return each_.tile.size(~kernel_.reduced_axes & ~((2U << each_.thread_axis) - 1)) *
           each_.copies();
  }

  [[nodiscard]] bool in_loop(const instruction& one) const { return (one.axes & loop_axes_) != 0; }

  void add_instructions(const instruction& one, double count) {
    (in_loop(one) ? repeated_ : once_) += count * each_.copies(one.axes);
  }

  void add_reduction(const instruction& one) {
    const index_t words = divide_up(kernel_.interior[one.arguments[0]].type->size, 4);
    const index_t states =
        index_t{each_.tile.size(one.axes & ~kernel_.reduced_axes)} * each_.copies();
    const index_t merge = words * words;
    work.state_bytes += 4 * words * states;
    repeated_ += static_cast<double>(merge * states * each_.tile.size(kernel_.reduced_axes));
    if (one.op == operation::scan) {
      work.scans = work.streams = true;
      work.selects = one.type == symbol_of<fn::add_flags>;
      repeated_ += static_cast<double>(
          states * (2 * merge * each_.tile.size(kernel_.reduced_axes) +
                    (has_axis(kernel_.reduced_axes, each_.thread_axis) ? 20 * words : 0)));
    }
    merging_ += static_cast<double>(states * (2 * words + merge));
  }

  void add_group(int number) {
    const instruction& leader = kernel_.interior[number];
    const bool varies = (leader.axes & kernel_.reduced_axes) != 0;
    const tile_box tile = varies ? each_.tile : across_rows(each_.tile, kernel_.reduced_axes);
    const group_accesses accesses(kernel_.interior, number, tile);
    const int copies = each_.copies(leader.axes);
    index_t bytes = 0;
    for (const vector_access& vector : accesses.vectors) {
      bytes += vector.bytes;
      if (leader.op == operation::load) {
        (in_loop(leader) ? work.loaded_bytes : fixed_bytes_) += copies * larger(vector.bytes, 4);
        work.fetched_bytes += in_loop(leader) ? copies * vector.bytes : 0;
      }
    }
    group made{&leader, 1.0 * accesses.vectors.count() * copies,
               static_cast<double>(bytes) / accesses.vectors.count(), 0};
    if (is_streamed(kernel_, leader)) {
      made.streamed_bytes =
          leader.rereads ? 0 : own_bytes(leader, accesses.uses.count() / tile.size());
      for (int axis = 0; axis < kernel_.rank; ++axis) {
        made.streamed_bytes *= has_axis(leader.axes, axis) ? kernel_.axes[axis].at_least : 1;
      }
      const kernel_number& stride = leader.strides[each_.thread_axis];
      work.streams = true;
      if (work.run_bytes == 0 && stride.is_literal()) {
        work.run_bytes = magnitude(stride.known) * tile.widths[each_.thread_axis];
      }
    }
    widest_ = varies ? larger(widest_, leader.type->size) : widest_;
    add_instructions(leader, accesses.vectors.count() + 2 * accesses.lines);
    groups_.push_back(made);
  }

  // Spreads this many threads over the axes of one kind, in the order in which the kernel does.
  void spread(double threads, unsigned axes, const reduction_layout& layout,
              position_grid& grid) const {
    for (int turn = -1; turn < kernel_.rank; ++turn) {
      const int axis = turn < 0 ? each_.thread_axis : turn;
      if (has_axis(axes, axis) && turn != each_.thread_axis) {
        grid.counts[axis] = std::min(threads, static_cast<double>(layout.places[axis]));
        grid.steps[axis] = each_.tile.widths[axis];
        threads /= grid.counts[axis];
      }
    }
  }

  [[nodiscard]] double cache_cycles(const group& one, const reduction_layout& layout) const {
    const index_t lanes = smaller(layout.threads.lanes, warp_size / layout.threads.inner);
    position_grid warp;
    spread(static_cast<double>(lanes), kernel_.reduced_axes, layout, warp);
    spread(warp_size / static_cast<double>(lanes), ~kernel_.reduced_axes, layout, warp);
    const double per_line = one.leader->op == operation::store ? cycles_per_stored_line
                            : one.streamed_bytes > 0           ? cycles_per_fetched_line
                                                               : cycles_per_cached_line;
    const bool one_warp =
        one.leader->op == operation::store && (one.leader->axes & kernel_.reduced_axes) == 0;
    const double warps = one_warp ? layout.threads.lanes / static_cast<double>(lanes) : 1;
    return one.accesses *
           (cycles_per_access +
            per_line * blocks_touched(*one.leader, warp, one.bytes, cache_line)) /
           warps;
  }

  const kernel_class& kernel_;
  const reduction_tile& each_;
  unsigned loop_axes_;
  list_of<group> groups_;
  double once_ = 0;     // instructions before and after the loop
  double repeated_ = 0; // at each place along a row
  double merging_ = 0;  // for each halving of the lanes
  index_t fixed_bytes_ = 0;
  index_t widest_ = 4;
};

} // namespace lazuli::detail
