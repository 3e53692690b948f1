// Runs a statement with reductions. Sweeps over the data compute them, innermost first, until the
// rest can go a row at a time or is element-wise. Reductions with the same loops share a sweep, and
// the last sweep also writes the outputs that it can.
#pragma once

#include <lazuli/plan/by_rows.hpp>
#include <lazuli/plan/compound.hpp>
#include <lazuli/plan/per_thread.hpp>
#include <lazuli/plan/reduction.hpp>
#include <lazuli/plan/row_nest.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace lazuli::detail {

class reduction_sweeps {
public:
  explicit reduction_sweeps(const reducing& work) : work_(work) {
    for (reduction& each : work.reductions) {
      choose_way(each);
    }
  }

  void run() const {
    bool last = false;
    while (!last) {
      const reduction* const leader = next_leader();
      last = true;
      for (const reduction& each : work_.reductions) {
        last = last && (each.how != way::pending || joins(each, *leader));
      }
      if (leader == nullptr) {
        resolve_overlaps(work_);
      } else if (try_rest_by_rows(last)) {
        return;
      } else {
        run_sweep(*leader, last);
      }
    }
    finish_outputs(work_);
  }

private:
  using way = reduction::way;
  using progress = output::state;

  [[nodiscard]] output& output_of(const reduction& part) const {
    output* found = work_.outputs.first;
    while (found->nest.operands.last <= &part.result()) {
      ++found;
    }
    return *found;
  }

  void choose_way(reduction& each) const {
    const reduction* parent = each.parent;
    if (parent == nullptr ? output_of(each).progress != progress::pending
                          : parent->how == way::skipped || parent->how == way::duplicate ||
                                parent->nest.size() == 0) {
      return;
    }
    for (reduction& earlier : range<reduction>{work_.reductions.first, &each}) {
      if (earlier.first_equal == each.first_equal && earlier.how == way::pending) {
        each.original = &earlier;
        each.how = way::duplicate;
        return;
      }
    }
    const bool is_per_thread =
        parent != nullptr && runs_in_thread(work_, each, parent->nest) &&
        (unrolls_in_thread(each,
                           [](const reduction& outer) { return outer.how == way::per_thread; }) ||
         each.rows() * each.result().size > work_.stored_before_looping);
    each.how = is_per_thread ? way::per_thread : way::pending;
  }

  static bool is_ready(const reduction& outer) {
    bool ready = outer.how == way::pending;
    for (const reduction& inner : range<const reduction>{&outer + 1, &outer + 1 + outer.inside}) {
      ready = ready && (inner.original == nullptr ? inner : *inner.original).how != way::pending;
    }
    return ready;
  }

  static bool joins(const reduction& each, const reduction& leader) {
    return is_ready(each) && each.has_loops_of(leader);
  }

  // The reductions with the commonest loops come last, so that they may go a row at a time.
  [[nodiscard]] const reduction* next_leader() const {
    const reduction* leader = nullptr;
    index_t fewest = INT64_MAX;
    for (const reduction& each : work_.reductions) {
      if (!is_ready(each)) {
        continue;
      }
      index_t elements = 0;
      for (const reduction& other : work_.reductions) {
        elements += other.how == way::pending && other.has_loops_of(each) ? other.nest.size() : 0;
      }
      if (elements < fewest) {
        fewest = elements;
        leader = &each;
      }
    }
    return leader;
  }

  // Only a generated kernel mixes stored, per-thread and shared reductions. A last sweep that
  // writes every output needs no help.
  [[nodiscard]] bool try_rest_by_rows(bool last) const {
    const auto is_bare = [](const output& each) { return each.bare; };
    if (work_.run_unrolled == nullptr ||
        (last && std::all_of(work_.outputs.first, work_.outputs.last, is_bare))) {
      return false;
    }
    return std::any_of(work_.reductions.first, work_.reductions.last,
                       [this](const reduction& each) {
                         return each.how == way::pending && by_rows::try_to_run(work_, each, true);
                       });
  }

  static axis_map map_into(const reduction& leader, const reduction& member) {
    axis_map map;
    pair_axes(leader.nest, every_axis, member.nest, every_axis, map);
    return map;
  }

  // A frame with the sources of a sweep.
  [[nodiscard]] loop_nest frame_for(const reduction& leader) const {
    const loop_nest frame = start_frame(work_, leader.nest);
    for (const reduction& each : work_.reductions) {
      if (joins(each, leader)) {
        take_in_source(work_, each, map_into(leader, each));
      }
    }
    return frame;
  }

  // Whether writing an output in the last sweep may change what is still to be read.
  [[nodiscard]] bool is_unsafe(const output& writer) const {
    bool unsafe = clobbers_outputs(work_, writer);
    for (const reduction& reader : work_.reductions) {
      if (reader.how == way::pending || reader.how == way::per_thread) {
        unsafe = unsafe || clobbers(work_, writer, reader.nest, reader.sources());
      }
    }
    return unsafe;
  }

  // Sends the results of a reduction straight to its output, if that is all there is to do.
  bool write_directly(reduction& member, operand& results) const {
    output& target = output_of(member);
    axis_map map;
    bool direct = member.parent == nullptr && target.bare && target.nest.size() == member.rows() &&
                  follow_results(member, member.result(), target.nest, map) && !is_unsafe(target);
    for (const reduction& other : work_.reductions) {
      direct = direct && other.original != &member;
    }
    if (direct) {
      results.data = target.nest.destination().data;
      results.storage = target.nest.destination().storage;
      for (int axis = 0; axis < target.nest.rank; ++axis) {
        if (map.from[axis] >= 0) {
          results.strides[map.from[axis]] = target.nest.destination().strides[axis];
        }
      }
      target.progress = progress::written;
    }
    return direct;
  }

  // Gives the results a temporary, at which whatever reads them then points.
  void store(reduction& member, operand& results) const {
    member.memory = scratch(work_.where, member.rows() * results.size,
                            "the results of a reduction are used by a later step");
    results.data = member.memory.data();
    results.storage = member.memory.storage();
    for (reduction& reader : work_.reductions) {
      if (reader.how == way::skipped && reader.first_equal == member.first_equal) {
        reader.original = reader.original == nullptr ? &member : reader.original;
      }
      if (&reader == &member || reader.original == &member) {
        operand& seen = reader.result();
        seen.data = results.data;
        seen.storage = results.storage;
        seen.advance(std::exchange(seen.first, 0));
        if (output& target = output_of(reader);
            reader.parent == nullptr && target.bare && reader.how != way::skipped) {
          target.held = seen;
          target.progress = progress::computed;
        }
      }
    }
  }

  // Adds to the last sweep the outputs that have its shape and need no reduction.
  void take_in_outputs_beside(const loop_nest& frame) const {
    for (const output& each : work_.outputs) {
      axis_map map;
      if (each.progress == progress::pending && !each.reduces &&
          pair_axes(frame, every_axis, each.nest, every_axis, map)) {
        take_in(work_, each.nest.operands, map);
      }
    }
    // One that is left out is read later, which may in turn endanger another.
    for (index_t round = 0; round < work_.outputs.size(); ++round) {
      for (const output& each : work_.outputs) {
        if (work_.in_launch(each.nest.destination()).use == role::written && is_unsafe(each)) {
          leave_out(work_, each.nest.operands);
        }
      }
    }
  }

  void run_sweep(const reduction& leader, bool last) const {
    const loop_nest frame = frame_for(leader);
    if (last) {
      take_in_outputs_beside(frame);
    }
    for (reduction& each : work_.reductions) {
      if (joins(each, leader)) {
        operand results = each.dense_results();
        if (!last || !write_directly(each, results)) {
          store(each, results);
        }
        results.use = role::written;
        copy_strides(work_.in_launch(each.result()) = results, results, map_into(leader, each));
      }
    }
    for (reduction& each : work_.reductions) {
      each.how = work_.in_launch(each.result()).use == role::written ? way::stored : each.how;
    }
    if (last) {
      for (output& each : work_.outputs) {
        if (work_.in_launch(each.nest.destination()).use == role::written) {
          each.progress = progress::written;
        }
      }
      // Temporaries are allocated before any destination is written.
      compound later = work_;
      later.launched = work_.spare;
      resolve_overlaps(later);
    }
    row_nest nest = arrange(frame, leader.reduced_axes);
    work_.run_sweep(work_, nest);
  }

  const reducing& work_;
};

// Whatever can fail does so before any destination is written.
LAZULI_OUT_OF_LINE void run_reductions(const reducing& work) {
  begin_outputs(work);
  for (reduction& each : work.reductions) {
    each.first_equal = work.reductions.first;
    while (each.first_equal != &each && !same_results(*each.first_equal, each)) {
      ++each.first_equal;
    }
  }
  if ((work.run_unrolled == nullptr || !work.run_unrolled(work)) &&
      !by_rows::try_to_run(work, *work.reductions.first, false)) {
    reduction_sweeps(work).run();
  }
}

} // namespace lazuli::detail
