// A statement with several outputs or with reductions. Each of those is a part, with loops of its
// own. A launch takes some parts into one frame of loops, and leaves the rest of the table unused.
#pragma once

#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/overlap.hpp>
#include <lazuli/plan/statement.hpp>

#include <cstdint>

namespace lazuli::detail {

struct output {
  enum class state : std::uint8_t { pending, computed, written };

  loop_nest nest;
  routine copy;
  bool bare;    // it is one reduction and nothing more
  bool reduces; // it has a reduction anywhere
  state progress;
  operand held; // if it has a size: where the values wait until everything has been read
  scratch memory;
};

struct compound {
  // Entry 0 is spare, and each output then has its destination and its sources.
  operand_range table;
  operand* launched; // as long as the table: the operands as the next launch sees them
  range<output> outputs;
  routine evaluate;
  setting where;

  [[nodiscard]] operand& in_launch(const operand& entry) const {
    return launched[&entry - table.first];
  }
};

// For each axis of a frame, the axis of a part that moves with it, or -1.
struct axis_map {
  int from[max_rank] = {-1, -1, -1, -1, -1, -1, -1, -1};
};

inline constexpr unsigned every_axis = ~0U;

// Pairs off two sets of axes in order, leaving out those of extent 1. False if the extents differ.
inline bool pair_axes(const loop_nest& frame, unsigned frame_axes, const loop_nest& part,
                      unsigned part_axes, axis_map& map) {
  const auto next = [](const loop_nest& nest, unsigned set, int axis) {
    do {
      ++axis;
    } while (axis < max_rank && (nest.extents[axis] == 1 || !has_axis(set, axis)));
    return axis;
  };
  int to = next(frame, frame_axes, -1);
  int from = next(part, part_axes, -1);
  while (to < max_rank && from < max_rank && frame.extents[to] == part.extents[from]) {
    map.from[to] = from;
    to = next(frame, frame_axes, to);
    from = next(part, part_axes, from);
  }
  return to == max_rank && from == max_rank;
}

inline void copy_strides(operand& to, const operand& from, const axis_map& map) {
  for (int axis = 0; axis < max_rank; ++axis) {
    to.strides[axis] = map.from[axis] < 0 ? 0 : from.strides[map.from[axis]];
  }
}

inline void leave_out(const compound& work, operand_range entries) {
  for (const operand& entry : entries) {
    operand& seen = work.in_launch(entry) = entry;
    copy_strides(seen, entry, {});
    seen.use = role::unused;
  }
}

// A frame with these loops, in which nothing is used yet.
inline loop_nest start_frame(const compound& work, loop_nest loops) {
  leave_out(work, work.table);
  loops.operands = {work.launched, work.launched + work.table.size()};
  return loops;
}

// Takes operands into the launch, but not those of the reductions among them.
inline void take_in(const compound& work, operand_range entries, const axis_map& map) {
  for (const operand* entry = entries.first; entry < entries.last; entry += 1 + entry->nested) {
    copy_strides(work.in_launch(*entry) = *entry, *entry, map);
  }
}

// Whether a launch that writes an output may change what a part reads then or later.
inline bool clobbers(const compound& work, const output& writer, const loop_nest& part,
                     operand_range sources, bool allow_in_step = true) {
  const operand& target = work.in_launch(writer.nest.destination());
  for (const operand* entry = sources.first; entry < sources.last; entry += 1 + entry->nested) {
    const operand& source = work.in_launch(*entry);
    const bool safe = allow_in_step && target.use == role::written && source.use == role::read &&
                      in_step(target, source);
    if (!safe && part.size() > 0 && overlaps(writer.nest, part, *entry)) {
      return true;
    }
  }
  return false;
}

inline bool clobbers_outputs(const compound& work, const output& writer,
                             bool allow_in_step = true) {
  bool any = false;
  for (const output& reader : work.outputs) {
    any = any || (reader.progress == output::state::pending &&
                  clobbers(work, writer, reader.nest, reader.nest.sources(), allow_in_step));
  }
  return any;
}

[[noreturn]] inline void refuse_shared_destinations(message_part first, message_part second) {
  fail<value_error>({"tie: destinations ", first, " and ", second, " share elements"});
}

// Refuses destinations that overlap themselves or each other, and retires the empty ones.
inline void begin_outputs(const compound& work) {
  for (output& each : work.outputs) {
    if (each.nest.size() == 0) {
      each.progress = output::state::written;
      continue;
    }
    check_destination_of(each.nest);
    for (const output& earlier : range<output>{work.outputs.first, &each}) {
      if (earlier.nest.size() > 0 && overlaps(earlier.nest, each.nest, each.nest.destination())) {
        refuse_shared_destinations(&earlier - work.outputs.first, &each - work.outputs.first);
      }
    }
  }
  for (const output& each : work.outputs) {
    if (each.nest.size() > 0) {
      use_operands(work.where, each.nest.operands);
    }
  }
}

// A frame with every pending output that has the shape of `leader`.
inline loop_nest frame_like(const compound& work, const output& leader) {
  const loop_nest frame = start_frame(work, leader.nest);
  for (const output& each : work.outputs) {
    axis_map map;
    if (each.progress == output::state::pending &&
        pair_axes(frame, every_axis, each.nest, every_axis, map)) {
      take_in(work, each.nest.operands, map);
      if (each.held.in_memory()) {
        copy_strides(work.in_launch(each.nest.destination()) = each.held, each.held, map);
      }
    }
  }
  return frame;
}

// Gives a temporary to each pending output that cannot be written where it belongs.
inline void resolve_overlaps(const compound& work) {
  for (output& each : work.outputs) {
    if (each.progress == output::state::pending) {
      frame_like(work, each);
      if (clobbers_outputs(work, each)) {
        const operand& target = each.nest.destination();
        each.memory = scratch(work.where, scratch::bytes_for(each.nest, target), overlap_reason);
        each.held = each.memory.take(each.nest, target);
      }
    }
  }
}

// Evaluates the pending outputs, with a launch for each shape, and copies those that were held.
inline void finish_outputs(const compound& work) {
  for (const output& leader : work.outputs) {
    if (leader.progress == output::state::pending) {
      loop_nest frame = frame_like(work, leader);
      for (output& each : work.outputs) {
        if (work.in_launch(each.nest.destination()).use == role::written) {
          each.progress = output::state::computed;
        }
      }
      // The spare entry stands for the destination, by which loops and tiles are chosen.
      frame.destination() = work.in_launch(leader.nest.destination());
      frame.destination().use = role::unused;
      simplify(frame);
      work.where(work.evaluate, frame);
    }
  }
  for (const output& each : work.outputs) {
    if (each.progress == output::state::computed && each.held.in_memory()) {
      copy_operand(work.where, each.copy, each.nest, each.nest.destination(), each.held);
    }
  }
}

// Whatever can fail does so before any destination is written.
inline void run_outputs(const compound& work) {
  begin_outputs(work);
  resolve_overlaps(work);
  finish_outputs(work);
}

} // namespace lazuli::detail
