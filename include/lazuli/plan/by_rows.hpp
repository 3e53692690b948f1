// Runs a whole statement a row at a time, if all its reductions take the same rows: softmax, a
// normalisation, a function of several statistics.
#pragma once

#include <lazuli/plan/compound.hpp>
#include <lazuli/plan/fold_nest.hpp>
#include <lazuli/plan/reduction.hpp>

namespace lazuli::detail {

// An output must have an element for each position of the frame, or one for each row.
inline bool take_in_outputs(const reducing& work, const loop_nest& frame, unsigned row_axes,
                            bool& any_full) {
  for (const output& each : work.outputs) {
    axis_map full;
    axis_map by_row;
    if (pair_axes(frame, every_axis, each.nest, every_axis, full)) {
      take_in(work, each.nest.operands, full);
      any_full = true;
    } else if (pair_axes(frame, ~row_axes, each.nest, every_axis, by_row)) {
      take_in(work, each.nest.operands, by_row);
    } else {
      return false;
    }
  }
  return true;
}

// Each reduction must have one result for each row.
inline bool take_in_reductions(const reducing& work, const loop_nest& frame, unsigned row_axes) {
  for (const reduction& each : work.reductions) {
    operand& result = work.in_launch(each.result());
    axis_map map;
    if (!each.has_loops_of(*work.reductions.first) || !follow_results(each, result, frame, map)) {
      return false;
    }
    // It has as many results as the frame has rows, so it is enough that none moves along one.
    for (int axis = 0; axis < frame.rank; ++axis) {
      if (has_axis(row_axes, axis) && result.strides[axis] != 0) {
        return false;
      }
    }
    pair_axes(frame, row_axes, each.nest, each.reduced_axes, map);
    result.use = role::shared;
    take_in(work, each.sources(), map);
  }
  return true;
}

inline bool try_by_rows(const reducing& work) {
  const reduction& leader = *work.reductions.first;
  if (work.run_by_rows == nullptr || leader.nest.size() == 0) {
    return false;
  }
  const loop_nest frame = start_frame(work, leader.nest);
  bool any_full = false;
  if (!take_in_outputs(work, frame, leader.reduced_axes, any_full) ||
      !take_in_reductions(work, frame, leader.reduced_axes)) {
    return false;
  }
  for (const output& each : work.outputs) {
    // One thread writes a row's element, while others may yet read it for a full output.
    const bool allow_in_step = !any_full || each.nest.size() == frame.size();
    bool hazard = clobbers_outputs(work, each, allow_in_step);
    for (const reduction& reader : work.reductions) {
      hazard = hazard || clobbers(work, each, reader.nest, reader.sources(), allow_in_step);
    }
    if (hazard) {
      return false;
    }
  }
  fold_nest nest = arrange(frame, leader.reduced_axes);
  return work.run_by_rows(work, nest);
}

} // namespace lazuli::detail
