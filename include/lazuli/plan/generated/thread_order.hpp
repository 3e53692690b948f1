// Which tile each thread takes. Threads follow the destination's rows, unless an operand runs
// another way or a stencil shares its rows. Neighbouring threads then cover a supertile of tiles.
#pragma once

#include <lazuli/plan/generated/tile_box.hpp>
#include <lazuli/plan/hardware.hpp>

#include <bit>

namespace lazuli::detail {

// A thread's number is a list of digits, the lowest first, each of which counts along an axis.
struct thread_digit {
  int axis;
  int radix; // 0 for the last digit of an axis, which counts all the rest
};

struct thread_order {
  list_of<thread_digit> digits;
  // This many neighbours share the digits of a supertile, and count on through the last digits. So
  // a warp that reaches the end of a row goes on in another, and has no idle threads.
  int run = 1;
  int block = block_threads;

  // How many tiles a supertile has along an axis.
  [[nodiscard]] int supertile(int axis) const {
    int tiles = 1;
    for (const thread_digit& digit : digits) {
      tiles *= digit.axis == axis && digit.radix != 0 ? digit.radix : 1;
    }
    return tiles;
  }
};

// Whether an access is to an array of about the statement's size, and so to memory and not to
// cache.
inline bool is_streamed(const kernel_class& kernel, const instruction& access) {
  bool streamed = access.is_access();
  for (int axis = 0; axis < kernel.rank; ++axis) {
    streamed = streamed && (has_axis(access.axes, axis) || kernel.axes[axis].extent != 0);
  }
  return streamed && (access.op == operation::store || access.axes != 0);
}

// How many tiles lie along an axis, or at least may.
inline int tiles_along(const axis_class& axis, int width) {
  return static_cast<int>(larger(axis.at_least / width, 1));
}

// The axis, outside a set, on which an access has its least literal stride.
inline int tightest_axis(const instruction& access, unsigned apart_from) {
  int tightest = no_value;
  for (int axis = 0; axis < max_rank; ++axis) {
    const kernel_number& stride = access.strides[axis];
    if (stride.is_literal() && !stride.is_zero() && !has_axis(apart_from, axis) &&
        (tightest == no_value ||
         magnitude(stride.known) < magnitude(access.strides[tightest].known))) {
      tightest = axis;
    }
  }
  return tightest;
}

// Whether threads that followed the destination's rows would skip through some large operand.
inline bool has_transposed_operand(const kernel_class& kernel, const tile_box& tile) {
  for (const instruction& each : kernel.interior) {
    const int tightest = is_streamed(kernel, each) ? tightest_axis(each, tile.whole_axes) : 0;
    for (int axis = 0; axis < tightest; ++axis) {
      if (!each.strides[axis].is_zero() && !has_axis(tile.whole_axes, axis)) {
        return true;
      }
    }
  }
  return false;
}

class supertile_builder {
public:
  supertile_builder(const kernel_class& kernel, const tile_box& tile, int block)
      : kernel_(kernel), tile_(tile), block_(block), closed_(tile.whole_axes),
        finished_(tile.whole_axes) {}

  // The warps of a block lie side by side on the axes along which a stencil has taps.
  thread_order along_rows() {
    for (int axis = 0, inner = 1; axis < kernel_.rank && inner < 2 * warp_size; ++axis) {
      closed_ |= 1U << axis;
      inner *= kernel_.axes[axis].at_least;
    }
    threads_ = warp_size;
    grow_for_stencils(false);
    if (threads_ == warp_size) {
      return {digits(), 1, small_block};
    }
    return {digits(), block_ / (threads_ / warp_size), block_};
  }

  // A warp first takes this many neighbouring bytes of the destination. The supertile then grows
  // until every large operand has whole cache lines in it.
  thread_order across_rows(index_t bytes_stored) {
    grow_runs(bytes_stored, true);
    grow_runs(cache_line, false);
    grow_for_stencils(true);
    grow_runs(2 * cache_line, false);
    return {digits(), 1, block_};
  }

private:
  // Threads that overhang an axis are idle, so a supertile takes at most this part of it.
  static constexpr int supertilees_per_axis = 4;

  // The most threads that share the rows of a stencil along one axis.
  static constexpr int max_stencil_rows = 4;

  // Doubles the supertile along an axis, or else may take all of a short one.
  void grow(int axis, bool may_finish) {
    const axis_class& along = kernel_.axes[axis];
    const int doubled = 2 * tile_.widths[axis] * radices_[axis];
    if (along.extent == 0 &&
        (doubled * supertilees_per_axis <= along.at_least || along.multiple % doubled == 0)) {
      (threads_ < warp_size ? in_warp_ : beyond_warp_)[axis] *= 2;
      radices_[axis] *= 2;
      threads_ *= 2;
      return;
    }
    closed_ |= 1U << axis;
    if (may_finish && along.at_least < 2 * warp_size) {
      (threads_ < warp_size ? in_warp_ : beyond_warp_)[axis] = 0;
      finished_ |= 1U << axis;
      threads_ *= tiles_along(along, tile_.widths[axis] * radices_[axis]);
    }
  }

  // Lengthens the shortest run of neighbouring bytes that any operand has, until none is short.
  void grow_runs(index_t wanted, bool for_stores_of_warp) {
    while (threads_ < (for_stores_of_warp ? warp_size : block_)) {
      int neediest = no_value;
      index_t shortest = wanted;
      for (const instruction& each : kernel_.interior) {
        const bool stores = each.op == operation::store;
        const int axis = is_streamed(kernel_, each) && (stores || !for_stores_of_warp)
                             ? tightest_axis(each, closed_)
                             : no_value;
        if (axis != no_value) {
          const index_t run =
              magnitude(each.strides[axis].known) * tile_.widths[axis] * radices_[axis];
          if (run < shortest || (run == shortest && neediest != no_value && stores)) {
            neediest = axis;
            shortest = run;
          }
        }
      }
      if (neediest == no_value) {
        return;
      }
      grow(neediest, true);
    }
  }

  void grow_for_stencils(bool may_finish) {
    unsigned shifted = 0;
    for (const instruction& each : kernel_.interior) {
      for (int axis = 0; axis < kernel_.rank; ++axis) {
        shifted |= each.shifts[axis] != 0 ? 1U << axis : 0;
      }
    }
    for (int rows = 1; rows < max_stencil_rows; rows *= 2) {
      for (int axis = 0; axis < kernel_.rank && threads_ < block_; ++axis) {
        if (has_axis(shifted & ~closed_, axis)) {
          grow(axis, may_finish);
        }
      }
    }
  }

  // Supertilees that share cache lines of any operand come soon after each other.
  [[nodiscard]] list_of<thread_digit> digits() const {
    list_of<thread_digit> all;
    const auto add = [&](int axis, int radix) {
      if (!all.empty() && all.back().axis == axis) {
        all.back().radix *= radix;
      } else if (radix != 1) {
        all.push_back({axis, radix});
      }
    };
    for (const int* part : {in_warp_, beyond_warp_}) {
      for (int axis = 0; axis < kernel_.rank; ++axis) {
        add(axis, part[axis]);
      }
    }
    unsigned counted = finished_;
    const auto count_rest = [&, this](int axis) {
      if (axis != no_value && axis < kernel_.rank && !has_axis(counted, axis)) {
        add(axis, 0);
        counted |= 1U << axis;
      }
    };
    count_rest(std::countr_one(finished_));
    for (const instruction& each : kernel_.interior) {
      count_rest(is_streamed(kernel_, each) ? tightest_axis(each, finished_) : no_value);
    }
    for (int axis = 0; axis < kernel_.rank; ++axis) {
      count_rest(axis);
    }
    return all;
  }

  const kernel_class& kernel_;
  const tile_box& tile_;
  int block_;
  unsigned closed_;   // the axes along which the supertile can grow no more
  unsigned finished_; // those of them that it has whole
  int threads_ = 1;
  int radices_[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
  int in_warp_[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
  int beyond_warp_[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
};

// The orders that are worth comparing for a tile whose accesses have this many bytes. Small blocks
// leave the fewest registers unused, and large ones give a transposed operand the longest runs.
inline list_of<thread_order> orders_for(const kernel_class& kernel, const tile_box& tile,
                                        index_t held_bytes) {
  constexpr index_t light = 96;
  constexpr index_t heavy = 288;
  int block = held_bytes > heavy ? small_block : block_threads;
  if (!has_transposed_operand(kernel, tile)) {
    return {supertile_builder(kernel, tile, block).along_rows()};
  }
  block *= held_bytes <= light && kernel.max_tile == max_large_tile ? 2 : 1;
  list_of<thread_order> all;
  for (const index_t bytes : {4 * cache_line, cache_line, 2 * sector_bytes, index_t{0}}) {
    all.push_back(supertile_builder(kernel, tile, block).across_rows(bytes));
  }
  return all;
}

} // namespace lazuli::detail
