// The order in which the threads of a generated kernel take tiles. Neighbouring threads fill a
// patch, shaped so that every large operand has whole cache lines in it and stencils share rows.
#pragma once

#include <lazuli/plan/hardware.hpp>
#include <lazuli/plan/tile_box.hpp>

namespace lazuli::detail {

// A thread's number is a list of digits, the lowest first, each of which counts along an axis.
struct thread_digit {
  int axis;
  int radix; // 0 for the last digit of an axis, which counts all the rest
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

class thread_order {
public:
  static list_of<thread_digit> choose(const kernel_class& kernel, const tile_box& tile) {
    thread_order order(kernel, tile);
    order.grow_runs(cache_line);
    order.grow_for_stencils();
    order.grow_runs(2 * cache_line);
    return order.digits();
  }

private:
  // Threads that overhang an axis are idle, so a patch takes at most this part of it.
  static constexpr int patches_per_axis = 4;

  // The most threads that share the rows of a stencil along one axis.
  static constexpr int max_stencil_rows = 4;

  thread_order(const kernel_class& kernel, const tile_box& tile)
      : kernel_(kernel), tile_(tile), closed_(tile.whole_axes), finished_(tile.whole_axes) {}

  // Doubles the patch along an axis, or takes all of a short one.
  void grow(int axis) {
    const axis_class& along = kernel_.axes[axis];
    const int doubled = 2 * tile_.widths[axis] * radices_[axis];
    if (along.extent == 0 &&
        (doubled * patches_per_axis <= along.at_least || along.multiple % doubled == 0)) {
      (threads_ < warp_size ? in_warp_ : beyond_warp_)[axis] *= 2;
      radices_[axis] *= 2;
      threads_ *= 2;
      return;
    }
    closed_ |= 1U << axis;
    if (along.at_least < 2 * warp_size) {
      (threads_ < warp_size ? in_warp_ : beyond_warp_)[axis] = 0;
      finished_ |= 1U << axis;
      threads_ *= tiles_along(along, tile_.widths[axis] * radices_[axis]);
    }
  }

  // Lengthens the shortest run of neighbouring bytes that any operand has, until none is short.
  void grow_runs(index_t wanted) {
    while (threads_ < block_threads) {
      int neediest = no_value;
      index_t shortest = wanted;
      for (const instruction& each : kernel_.interior) {
        const int axis = is_streamed(kernel_, each) ? tightest_open_axis(each) : no_value;
        if (axis != no_value) {
          const index_t run =
              magnitude(each.strides[axis].known) * tile_.widths[axis] * radices_[axis];
          if (run < shortest ||
              (run == shortest && neediest != no_value && each.op == operation::store)) {
            neediest = axis;
            shortest = run;
          }
        }
      }
      if (neediest == no_value) {
        return;
      }
      grow(neediest);
    }
  }

  [[nodiscard]] int tightest_open_axis(const instruction& access) const {
    int tightest = no_value;
    for (int axis = 0; axis < kernel_.rank; ++axis) {
      const kernel_number& stride = access.strides[axis];
      if (stride.is_literal() && !stride.is_zero() && !has_axis(closed_, axis) &&
          (tightest == no_value ||
           magnitude(stride.known) < magnitude(access.strides[tightest].known))) {
        tightest = axis;
      }
    }
    return tightest;
  }

  void grow_for_stencils() {
    unsigned shifted = 0;
    for (const instruction& each : kernel_.interior) {
      for (int axis = 0; axis < kernel_.rank; ++axis) {
        shifted |= each.shifts[axis] != 0 ? 1U << axis : 0;
      }
    }
    for (int rows = 1; rows < max_stencil_rows; rows *= 2) {
      for (int axis = 0; axis < kernel_.rank && threads_ < block_threads; ++axis) {
        if (has_axis(shifted & ~closed_, axis)) {
          grow(axis);
        }
      }
    }
  }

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
    for (int axis = 0; axis < kernel_.rank; ++axis) {
      add(axis, has_axis(finished_, axis) ? 1 : 0);
    }
    return all;
  }

  const kernel_class& kernel_;
  const tile_box& tile_;
  unsigned closed_;   // the axes along which the patch can grow no more
  unsigned finished_; // those of them that it has whole
  int threads_ = 1;
  int radices_[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
  int in_warp_[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
  int beyond_warp_[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
};

} // namespace lazuli::detail
