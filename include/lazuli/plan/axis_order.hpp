// The axes along which an operand moves, the one with the shortest stride first.
#pragma once

#include <lazuli/plan/loop_nest.hpp>

namespace lazuli::detail {

struct axis_order {
  int axes[max_rank]{};
  int count = 0;

  axis_order() = default;

  axis_order(const loop_nest& nest, const operand& of) {
    for (int axis = 0; axis < nest.rank; ++axis) {
      if (of.strides[axis] != 0) {
        int at = count++;
        for (; at > 0 && magnitude(of.strides[axes[at - 1]]) > magnitude(of.strides[axis]); --at) {
          axes[at] = axes[at - 1];
        }
        axes[at] = axis;
      }
    }
  }

  [[nodiscard]] const int* begin() const { return axes; }
  [[nodiscard]] const int* end() const { return axes + count; }
};

} // namespace lazuli::detail
