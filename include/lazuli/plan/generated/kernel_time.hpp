// An estimate of the microseconds that the kernel of a program takes, by which fusions are
// compared.
#pragma once

#include <lazuli/plan/generated/classify.hpp>
#include <lazuli/plan/generated/cycles.hpp>
#include <lazuli/plan/generated/reduction_schedule.hpp>
#include <lazuli/plan/generated/tile_schedule.hpp>
#include <lazuli/program/cut_sweeps.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <unordered_map>

namespace lazuli::detail {

class kernel_timer {
public:
  // Large caches have two halves, which may each hold a copy of the data.
  kernel_timer(int multiprocessors, index_t cache_bytes)
      : multiprocessors_(multiprocessors), cached_bytes_(cache_bytes / 25 * 12) {}

  // It is infinite for a kernel that is too large, unless that cannot be helped.
  double operator()(const program& given, bool has_choice) {
    const program whole = optimised(given);
    const classified parts = classify(whole, multiprocessors_);
    const double cycles = whole.reduced_axes == 0 ? of_tiles(whole, parts, has_choice)
                                                  : of_reduction(whole, parts.kernel);
    if (has_choice &&
        (!std::isfinite(cycles) || parts.arguments.bytes.size() > max_argument_bytes)) {
      return INFINITY;
    }
    return launch_microseconds + (std::isfinite(cycles) ? cycles / cycles_per_microsecond : 0);
  }

private:
  // Rough figures for an H100, with which the programs of bench/programs get their fastest plans.
  static constexpr double launch_microseconds = 2;
  static constexpr double cycles_per_microsecond = 1755;
  static constexpr double cache_speed = 1.8;               // over that of memory
  static constexpr double cycles_per_lone_instruction = 6; // of a warp that runs alone
  static constexpr double cycles_per_border_access = 3;
  static constexpr double cycles_per_row_end_access = 20; // each thread has a cache line of its own

  // Every launch copies them, and this much is allowed on every GPU.
  static constexpr std::size_t max_argument_bytes = 4096;

  double of_tiles(const program& whole, const classified& parts, bool has_choice) {
    const kernel_class& kernel = parts.kernel;
    double instructions = 0;
    double accesses = 0;
    for (const instruction& each : kernel.border) {
      instructions += each.is_access() ? 3 : instructions_for(each, {});
      accesses += each.is_access() ? 1 : 0;
    }
    const double warps_per_position = 1.0 / warp_size / multiprocessors_;
    auto border = static_cast<double>(whole.size());
    double row_ends = 0;
    double throughput = 0;
    double longest = 0;
    if (!kernel.interior.empty()) {
      const auto [known, is_new] = tiles_.try_emplace(key_of(kernel));
      const tile_schedule& schedule =
          is_new ? known->second = choose_schedule(kernel) : known->second;
      const tile_cost model(kernel, schedule.tile);
      if (has_choice && !model.is_possible()) {
        return INFINITY;
      }
      double tiles = 1;
      for (int axis = 0; axis < whole.rank; ++axis) {
        const index_t along = parts.interior.extents[axis] / schedule.tile.widths[axis];
        tiles *= static_cast<double>(along);
      }
      const auto row = static_cast<double>(parts.interior.extents[0] -
                                           parts.interior.extents[0] % schedule.tile.widths[0]);
      border -= tiles * schedule.tile.size();
      row_ends = tiles * schedule.tile.size() * (static_cast<double>(whole.extents[0]) / row - 1);
      throughput =
          tiles * warps_per_position *
          model.cycles(schedule.order, bytes_touched(whole) < cached_bytes_ ? cache_speed : 1);
      longest = model.instructions();
    }
    throughput +=
        warps_per_position *
        (border * (instructions * cycles_per_instruction + accesses * cycles_per_border_access) +
         row_ends * accesses * cycles_per_row_end_access);
    return std::hypot(throughput, std::max(longest, border > 0 ? instructions : 0) *
                                      cycles_per_lone_instruction);
  }

  // It is infinite if each sweep needs a kernel. The class has the extents rounded down.
  double of_reduction(const program& whole, const kernel_class& kernel) {
    const auto [known, is_new] = reductions_.try_emplace(key_of(kernel));
    const reduction_schedule& schedule =
        is_new ? known->second = choose_reduction_schedule(kernel) : known->second;
    if (!reduction_layout(schedule.each, schedule.work, whole.extents).suits_sweeps()) {
      return INFINITY;
    }
    double cycles = schedule.cost;
    for (int axis = 0; axis < whole.rank; ++axis) {
      cycles *= static_cast<double>(whole.extents[axis]) / kernel.axes[axis].at_least;
    }
    return cycles;
  }

  int multiprocessors_;
  index_t cached_bytes_;
  std::unordered_map<std::string, tile_schedule> tiles_;
  std::unordered_map<std::string, reduction_schedule> reductions_;
};

} // namespace lazuli::detail
