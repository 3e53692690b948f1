// Splits a statement that has shifts or padding into its interior, where those are plain slices,
// and the boxes around that.
#pragma once

#include <lazuli/plan/loop_nest.hpp>

#include <algorithm>
#include <vector>

namespace lazuli::detail {

class interior_split {
public:
  // Takes a simplified nest.
  explicit interior_split(const loop_nest& nest) : nest_(nest) {
    std::copy_n(nest.extents, max_rank, ends_);
    for (const operand& each : nest.operands) {
      if (each.in_interior > 0) {
        keep_inside(each, each.in_interior - 1);
      }
    }
  }

  // Whether the interior saves more than the visits to the other boxes cost.
  [[nodiscard]] bool is_worthwhile() const {
    constexpr index_t least_positions = 256;
    index_t size = 1;
    for (int axis = 0; axis < max_rank; ++axis) {
      size *= larger(ends_[axis] - starts_[axis], 0);
    }
    return size >= least_positions;
  }

  // Calls `run(box, is_interior)` with simplified nests that cover the whole.
  template <class Run>
  void for_each_box(const Run& run) const {
    std::vector<operand> table;
    // A box is inside on the axes beyond this one.
    const auto visit = [&, this](int axis, index_t start, index_t end) {
      table.assign(nest_.operands.first, nest_.operands.last);
      loop_nest box = nest_;
      box.operands = {table.data(), table.data() + table.size()};
      for (int outer = most(axis); outer < box.rank; ++outer) {
        const index_t first = outer == axis ? start : starts_[outer];
        box.narrow(outer, first, (outer == axis ? end : ends_[outer]) - first);
      }
      if (axis < 0) {
        std::for_each(table.begin(), table.end(), see_from_inside);
      }
      if (box.size() > 0) {
        simplify(box);
        run(box, axis < 0);
      }
    };
    visit(-1, 0, 0);
    for (int axis = 0; axis < nest_.rank; ++axis) {
      visit(axis, 0, starts_[axis]);
      visit(axis, ends_[axis], nest_.extents[axis]);
    }
  }

private:
  // There is no interior if a coordinate follows several axes.
  void keep_inside(const operand& coordinate, index_t extent) {
    const index_t* const strides = coordinate.strides;
    const auto moves = [](index_t stride) { return stride != 0; };
    const auto axes_followed = std::count_if(strides, strides + nest_.rank, moves);
    if (axes_followed != 1) {
      ends_[0] =
          axes_followed == 0 && coordinate.first >= 0 && coordinate.first < extent ? ends_[0] : 0;
      return;
    }
    const auto axis = std::find_if(strides, strides + nest_.rank, moves) - strides;
    const index_t first = strides[axis] > 0 ? coordinate.first : extent - 1 - coordinate.first;
    const index_t step = magnitude(strides[axis]);
    starts_[axis] = larger(starts_[axis], divide_up(larger(-first, 0), step));
    ends_[axis] = smaller(ends_[axis], divide_up(larger(extent - first, 0), step));
  }

  static void see_from_inside(operand& each) {
    if (each.in_interior == operand::read_in_place) {
      each.span = 0;
    } else if (each.in_interior != operand::read_at_indices) {
      each.use = role::unused;
      std::fill_n(each.strides, max_rank, 0);
    }
  }

  const loop_nest& nest_;
  index_t starts_[max_rank]{};
  index_t ends_[max_rank];
};

} // namespace lazuli::detail
