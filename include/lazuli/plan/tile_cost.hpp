// Estimates what a tile costs, in cycles of one multiprocessor for a warp's positions.
#pragma once

#include <lazuli/plan/hardware.hpp>
#include <lazuli/plan/thread_order.hpp>
#include <lazuli/plan/tile_box.hpp>

#include <algorithm>

namespace lazuli::detail {

class tile_cost {
public:
  tile_cost(const kernel_class& kernel, const tile_box& tile)
      : kernel_(kernel), tile_(tile), digits_(thread_order::choose(kernel, tile)),
        instructions_(thread_instructions * (2 + kernel.rank)) {
    for (int number = 0; number < kernel.interior.count(); ++number) {
      const instruction& each = kernel.interior[number];
      if (!each.is_access()) {
        add_operation(each);
      } else if (each.group == number) {
        add_group(each, group_accesses(kernel.interior, number, tile));
      }
    }
  }

  // Whether its values fit in registers, and its source compiles quickly.
  [[nodiscard]] bool is_possible() const {
    return held_bytes_ <= max_held_bytes && instructions_ <= max_instructions;
  }

  // Memory, the cache and arithmetic overlap, but never perfectly, so each has some say.
  [[nodiscard]] double per_position() const {
    const double memory = (read_bytes_ + written_bytes_) * warp_size / memory_bytes_per_cycle;
    const double registers = thread_registers + held_bytes_ / 4;
    const double in_flight = (read_bytes_ > 0 ? read_bytes_ : written_bytes_) *
                             std::min(1.0, full_occupancy_registers / registers);
    const double stalls = memory * stall_share * std::max(0.0, packet_bytes / in_flight - 1);
    return (memory + stalls + (cache_cycles_ + instructions_ / instructions_per_cycle) / 2) /
           tile_.size();
  }

private:
  // These describe an H100.
  static constexpr double memory_bytes_per_cycle = 13;
  static constexpr double instructions_per_cycle = 4;
  static constexpr double full_occupancy_registers = 32;
  // With half of a packet in flight for each thread, memory is idle for about this part of the
  // time.
  static constexpr double stall_share = 0.15;

  static constexpr double thread_instructions = 8; // to find a tile, for each loop
  static constexpr double thread_registers = 16;
  static constexpr double draw_instructions = 60;
  static constexpr double max_held_bytes = 512;
  static constexpr double max_instructions = 2048;

  void add_operation(const instruction& each) {
    const double count = tile_.size(each.axes);
    if (each.op == operation::draw) {
      const bool in_runs = has_axis(tile_.whole_axes, 0) || tile_.widths[0] >= each.alignment;
      instructions_ += draw_instructions * count /
                       static_cast<double>(in_runs ? smaller(each.alignment, tile_.widths[0]) : 1);
    } else if (each.op != operation::constant) {
      instructions_ += count * (each.op == operation::call ? each.type->cost : 1);
    }
  }

  void add_group(const instruction& leader, const group_accesses& accesses) {
    const bool writes = leader.op == operation::store;
    const auto lines = static_cast<double>(blocks_touched(leader, cache_line));
    const auto sectors = static_cast<double>(blocks_touched(leader, sector_bytes));
    for (const vector_access& each : accesses.vectors) {
      // The cache serves a line a cycle, and passes on what is written a sector at a time.
      const double lanes =
          std::min<double>(warp_size, sectors * sector_bytes / static_cast<double>(each.bytes));
      cache_cycles_ +=
          writes ? sectors : std::max(lines, lanes * static_cast<double>(each.bytes) / cache_line);
      held_bytes_ += static_cast<double>(larger(each.bytes, 4));
    }
    instructions_ += accesses.vectors.count() + 2 * accesses.lines;
    if (is_streamed(kernel_, leader)) {
      (writes ? written_bytes_ : read_bytes_) +=
          streamed_bytes(leader, accesses.uses.count() / tile_.size());
    }
  }

  // The taps of a stencil read the same elements, but those of a short reduction fill a stride.
  [[nodiscard]] double streamed_bytes(const instruction& leader, int taps) const {
    index_t own = taps * index_t{leader.type->size};
    double share = tile_.size();
    for (int axis = 0; axis < kernel_.rank; ++axis) {
      const kernel_number& stride = leader.strides[axis];
      own = stride.is_literal() && !stride.is_zero() ? smaller(own, magnitude(stride.known)) : own;
      share /= has_axis(leader.axes, axis) ? 1 : kernel_.axes[axis].extent;
    }
    return static_cast<double>(own) * share;
  }

  // How many aligned blocks of this size one access of a warp falls in.
  [[nodiscard]] index_t blocks_touched(const instruction& access, index_t block) const {
    constexpr index_t far = index_t{1} << 12; // stands for a stride that is a parameter
    index_t blocks[warp_size];
    index_t count = 0;
    for (int lane = 0; lane < warp_size; ++lane) {
      index_t address =
          far / 2 +
          (access.alignment < packet_bytes || access.residue != 0 ? access.type->size : 0);
      int steps[max_rank];
      std::copy(tile_.widths, tile_.widths + max_rank, steps);
      int rest = lane;
      for (const thread_digit& digit : digits_) {
        const axis_class& along = kernel_.axes[digit.axis];
        const int radix = digit.radix != 0 ? digit.radix : tiles_along(along, steps[digit.axis]);
        const kernel_number& stride = access.strides[digit.axis];
        address += index_t{rest % radix} * steps[digit.axis] *
                   (stride.is_literal() ? stride.known : far << (6 * digit.axis));
        steps[digit.axis] *= radix;
        rest /= radix;
      }
      blocks[count] = divide_down(address, block);
      count += std::find(blocks, blocks + count, blocks[count]) == blocks + count ? 1 : 0;
    }
    return count;
  }

  const kernel_class& kernel_;
  const tile_box& tile_;
  list_of<thread_digit> digits_;
  double instructions_;
  double cache_cycles_ = 0;
  double held_bytes_ = 0;
  double read_bytes_ = 0;
  double written_bytes_ = 0;
};

} // namespace lazuli::detail
