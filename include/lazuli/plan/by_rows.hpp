// Runs what is left of a statement a row at a time, if its reductions take the same rows: softmax,
// a normalisation, a function of several statistics. In a generated kernel, short reductions over
// other axes may be among them.
#pragma once

#include <lazuli/plan/compound.hpp>
#include <lazuli/plan/per_thread.hpp>
#include <lazuli/plan/reduction.hpp>
#include <lazuli/plan/row_nest.hpp>

#include <algorithm>

namespace lazuli::detail {

class by_rows {
public:
  // With the rows of `leader`. It returns false, and runs nothing, if the statement does not fit.
  static bool try_to_run(const reducing& work, const reduction& leader, bool may_unroll) {
    if (work.run_by_rows == nullptr || leader.nest.size() == 0) {
      return false;
    }
    const by_rows rows(work, leader, may_unroll);
    if (!rows.take_in_outputs() || rows.has_hazard()) {
      return false;
    }
    row_nest nest = (work.has_scans ? arrange_in_order : arrange)(rows.frame_, leader.reduced_axes);
    return work.run_by_rows(work, nest);
  }

private:
  by_rows(const reducing& work, const reduction& leader, bool may_unroll)
      : work_(work), leader_(leader), frame_(start_frame(work, leader.nest)),
        may_unroll_(may_unroll) {}

  // An output must have an element for each position of the frame, or one for each row.
  [[nodiscard]] bool take_in_outputs() const {
    return std::all_of(work_.outputs.first, work_.outputs.last, [this](const output& each) {
      axis_map full;
      axis_map by_row;
      const bool is_full = pair_axes(frame_, every_axis, each.nest, every_axis, full);
      return each.progress == output::state::pending &&
             (is_full || pair_axes(frame_, ~leader_.reduced_axes, each.nest, every_axis, by_row)) &&
             take_in_part(each.nest, each.nest.operands, nullptr, is_full ? full : by_row);
    });
  }

  // Takes in the operands of an output or of the reduction `parent`, and the reductions among them.
  // NOLINTNEXTLINE(misc-no-recursion): as deep as reductions are nested
  [[nodiscard]] bool take_in_part(const loop_nest& part, operand_range entries,
                                  const reduction* parent, const axis_map& map) const {
    take_in(work_, entries, map);
    for (const reduction& each : work_.reductions) {
      if (each.parent != parent || &each.result() < entries.first ||
          &each.result() >= entries.last || each.is_stored()) {
        continue;
      }
      axis_map own;
      if (takes_rows(each, own)) {
        work_.in_launch(each.result()).use = role::shared;
      } else if (may_unroll_ && runs_in_thread(work_, each, part) &&
                 unrolls_in_launch(work_, each)) {
        own = make_per_thread(work_, each, part, map);
      } else {
        return false;
      }
      if (!take_in_part(each.nest, each.sources(), &each, own)) {
        return false;
      }
    }
    return true;
  }

  // Whether a reduction has one result for each row of the frame.
  bool takes_rows(const reduction& each, axis_map& map) const {
    const operand& result = work_.in_launch(each.result());
    if (!each.has_loops_of(leader_) || !follow_results(each, result, frame_, map)) {
      return false;
    }
    // It has as many results as the frame has rows, so it is enough that none moves along one, or
    // in the loop of a per-thread reduction.
    for (int axis = 0; axis < max_rank; ++axis) {
      if ((axis >= frame_.rank || has_axis(leader_.reduced_axes, axis)) &&
          result.strides[axis] != 0) {
        return false;
      }
    }
    pair_axes(frame_, leader_.reduced_axes, each.nest, each.reduced_axes, map);
    return true;
  }

  [[nodiscard]] bool has_hazard() const {
    const auto is_full = [this](const output& each) { return each.nest.size() == frame_.size(); };
    const bool any_full = std::any_of(work_.outputs.first, work_.outputs.last, is_full);
    bool hazard = false;
    for (const output& each : work_.outputs) {
      // One thread writes a row's element, while others may yet read it for a full output.
      const bool allow_in_step = !any_full || is_full(each);
      hazard = hazard || clobbers_outputs(work_, each, allow_in_step);
      for (const reduction& reader : work_.reductions) {
        hazard = hazard || (reader.is_needed() &&
                            clobbers(work_, each, reader.nest, reader.sources(), allow_in_step));
      }
    }
    return hazard;
  }

  const reducing& work_;
  const reduction& leader_;
  loop_nest frame_;
  bool may_unroll_;
};

} // namespace lazuli::detail
