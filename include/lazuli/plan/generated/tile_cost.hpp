// An estimate of the cycles that a multiprocessor spends on each position, for a tile and an order.
// Its constants were fitted to the times of 3000 kernels for 220 statements on an H100.
#pragma once

#include <lazuli/plan/generated/access_cost.hpp>
#include <lazuli/plan/generated/cycles.hpp>
#include <lazuli/plan/generated/shifted_values.hpp>
#include <lazuli/plan/generated/thread_order.hpp>
#include <lazuli/plan/generated/tile_box.hpp>
#include <lazuli/plan/hardware.hpp>

#include <algorithm>
#include <cmath>

namespace lazuli::detail {

class tile_cost {
public:
  tile_cost(const kernel_class& kernel, const tile_box& tile)
      : kernel_(kernel), tile_(tile), instructions_(thread_instructions * (2 + kernel.rank) -
                                                    shared_instructions(kernel.interior, tile)) {
    for (int number = 0; number < kernel.interior.count(); ++number) {
      const instruction& each = kernel.interior[number];
      if (!each.is_access()) {
        instructions_ += instructions_for(each, tile);
      } else if (each.group == number && !is_covered(each, tile)) {
        add_group(each, group_accesses(kernel.interior, number, tile));
      }
    }
  }

  // Whether its values fit in registers, and its source compiles quickly.
  [[nodiscard]] bool is_possible() const {
    return kernel_.is_fused
               ? held_bytes_ <= max_fused_bytes && instructions_ <= max_fused_instructions
               : held_bytes_ <= (tile_.size() == 1 ? 2 : 1) * max_held_bytes &&
                     instructions_ <= max_instructions;
  }

  [[nodiscard]] double instructions() const { return instructions_; }

  [[nodiscard]] index_t held_bytes() const { return held_bytes_; }

  [[nodiscard]] double per_position(const thread_order& order) const {
    return cycles(order) / std::pow(tile_.size(), gain_from_size);
  }

  // Each of six resources alone would take some time for a warp's tiles. They overlap, but never
  // perfectly, so the result is a little above the longest.
  [[nodiscard]] double cycles(const thread_order& order, double memory_speed = 1) const {
    const double instructions = instructions_ + digit_instructions * order.digits.count();
    const double registers = std::min(kernel_.is_fused ? max_fused_registers : INFINITY,
                                      1 + registers_per_byte * static_cast<double>(held_bytes_));
    const double warps = std::min(max_warps, registers_of_all_warps / registers);
    double fetching = 0;
    double storing = 0;
    for (const group& each : groups_) {
      const bool stores = each.leader->op == operation::store;
      (stores ? storing : fetching) +=
          stores ? store_cycles(each, order) : fetch_cycles(each, order);
    }
    double cubes = 0;
    for (const double cycles :
         {streamed_bytes_ * warp_size / memory_bytes_per_cycle / memory_speed, fetching, storing,
          loads_ * cycles_per_load, instructions * cycles_per_instruction,
          (round_trips_ * round_trip_cycles / memory_speed + instructions) / warps}) {
      cubes += cycles * cycles * cycles;
    }
    return std::cbrt(cubes);
  }

private:
  struct group {
    const instruction* leader;
    double accesses;
    double bytes;       // of one of them, on average
    double own_bytes;   // the bytes that one position has to itself
    int halo[max_rank]; // how far its taps spread
  };

  static constexpr double cycles_per_load = 3.07;
  static constexpr double cycles_per_fetched_sector = 0.33;
  static constexpr double round_trip_cycles = 2450; // of a warp, to memory under full load

  static constexpr double registers_per_byte = 0.45;

  // Below 1, since large tiles leave more to the border and to the last wave of blocks.
  static constexpr double gain_from_size = 0.895;

  static constexpr double thread_instructions = 8; // to find a tile, for each loop
  static constexpr double digit_instructions = 10.6;
  static constexpr index_t max_held_bytes = 512;
  static constexpr double max_instructions = 2048;

  // A deeper tile saves a whole sweep, which is worth a longer compilation. It uses up its first
  // loads before the last arrive, and so takes fewer registers than their bytes suggest.
  static constexpr index_t max_fused_bytes = 1088;
  static constexpr double max_fused_instructions = 3000;
  static constexpr double max_fused_registers = 200;

  [[nodiscard]] double touched_by_warp(const group& each, const thread_order& order,
                                       index_t unit) const {
    return blocks_touched(*each.leader, tiles_of(warp_size, kernel_, tile_, order), each.bytes,
                          static_cast<double>(unit));
  }

  [[nodiscard]] double store_cycles(const group& each, const thread_order& order) const {
    return each.accesses * touched_by_warp(each, order, cache_line) * cycles_per_stored_line;
  }

  // A block fetches each of its sectors once, in requests for the part of a line that a warp wants.
  [[nodiscard]] double fetch_cycles(const group& each, const thread_order& order) const {
    if (!is_streamed(kernel_, *each.leader)) {
      return 0;
    }
    const position_grid tiles = tiles_of(order.block, kernel_, tile_, order);
    position_grid all;
    double with_halo = 1;
    for (int axis = 0; axis < kernel_.rank; ++axis) {
      all.counts[axis] = tiles.counts[axis] * tile_.widths[axis];
      with_halo += each.halo[axis] / all.counts[axis];
    }
    const double sectors = with_halo *
                           blocks_touched(*each.leader, all, each.own_bytes, sector_bytes) *
                           warp_size / order.block;
    const double lines_per_sector =
        touched_by_warp(each, order, cache_line) / touched_by_warp(each, order, sector_bytes);
    return sectors * (cycles_per_fetched_sector + lines_per_sector * cycles_per_fetched_line);
  }

  void add_group(const instruction& leader, const group_accesses& accesses) {
    group made{&leader,
               1.0 * accesses.vectors.count(),
               0,
               own_bytes(leader, accesses.uses.count() / tile_.size()),
               {}};
    for (const vector_access& each : accesses.vectors) {
      made.bytes += static_cast<double>(each.bytes) / made.accesses;
      held_bytes_ += larger(each.bytes, 4);
    }
    double positions = tile_.size();
    for (int axis = 0; axis < kernel_.rank; ++axis) {
      const auto [least, most] =
          std::minmax_element(accesses.uses.begin(), accesses.uses.end(),
                              [&, this](const element_use& a, const element_use& b) {
                                return kernel_.interior[a.member].shifts[axis] <
                                       kernel_.interior[b.member].shifts[axis];
                              });
      made.halo[axis] = kernel_.interior[most->member].shifts[axis] -
                        kernel_.interior[least->member].shifts[axis];
      positions /= has_axis(leader.axes, axis) ? 1 : std::max(kernel_.axes[axis].extent, 1);
    }
    instructions_ += accesses.vectors.count() + 2 * accesses.lines;
    streamed_bytes_ +=
        is_streamed(kernel_, leader) && !leader.rereads ? made.own_bytes * positions : 0;
    loads_ += leader.op == operation::load ? made.accesses : 0;
    round_trips_ = leader.op == operation::load && !leader.terms.empty() ? 2 : round_trips_;
    groups_.push_back(made);
  }

  const kernel_class& kernel_;
  const tile_box& tile_;
  list_of<group> groups_;
  double instructions_;
  double loads_ = 0;
  double round_trips_ = 1;
  index_t held_bytes_ = 0;
  double streamed_bytes_ = 0;
};

} // namespace lazuli::detail
