// A reduction inside another can run in a loop of each thread's own, and then needs no temporary.
#pragma once

#include <lazuli/plan/compound.hpp>
#include <lazuli/plan/reduction.hpp>
#include <lazuli/plan/unrolling.hpp>

namespace lazuli::detail {

// Rows this short are cheaper to reduce in place, even this many times over, than to store.
inline constexpr index_t short_row = 16;

// A long per-thread loop leaves the device idle, unless there are many rows to run side by side.
inline constexpr index_t long_per_thread_row = 1024;
inline constexpr index_t enough_per_thread_rows = 4096;

// The innermost of the reduced axes if they make one loop, -1 if there is none, or else max_rank.
inline int single_loop(const reduction& inner) {
  int first = -1;
  index_t length = 1;
  for (int axis = 0; axis < inner.nest.rank; ++axis) {
    if (!has_axis(inner.reduced_axes, axis) || inner.nest.extents[axis] == 1) {
      continue;
    }
    first = first < 0 ? axis : first;
    for (const operand& each : inner.sources()) {
      if (axis != first &&
          (inner.inside > 0 || each.strides[axis] != each.strides[first] * length)) {
        return max_rank;
      }
    }
    length *= inner.nest.extents[axis];
  }
  return first;
}

// Whether it has more results than any operand has rows, as the distances between all pairs do.
inline bool is_all_pairs(const reduction& inner) {
  loop_nest across = inner.nest;
  for (int axis = 0; axis < across.rank; ++axis) {
    across.extents[axis] = has_axis(inner.reduced_axes, axis) ? 1 : across.extents[axis];
  }
  const operand_range sources = inner.sources();
  for (const operand* each = sources.first; each < sources.last; each += 1 + each->nested) {
    if (each->in_memory() && across.size(*each) == inner.rows()) {
      return false;
    }
  }
  return true;
}

// Whether a generated kernel could unroll it, within the per-thread reductions around it.
template <class IsPerThread>
bool unrolls_in_thread(const reduction& inner, const IsPerThread& is_per_thread) {
  index_t lowered = inner.length();
  for (const reduction* outer = inner.parent; outer != nullptr && is_per_thread(*outer);
       outer = outer->parent) {
    lowered *= outer->length();
  }
  return inner.length() <= max_unrolled && lowered <= max_lowered;
}

// The same as the next launch has them.
inline bool unrolls_in_launch(const reducing& work, const reduction& inner) {
  return unrolls_in_thread(inner, [&](const reduction& outer) {
    return work.in_launch(outer.result()).use == role::per_thread;
  });
}

// `around` is the loops of the reduction or the output that uses its results.
inline bool runs_in_thread(const reducing& work, const reduction& inner, const loop_nest& around) {
  // Any reduction may give its loops to the sweep that this one runs in.
  for (const reduction& each : work.reductions) {
    if (each.nest.rank > per_thread_axis(inner.height)) {
      return false;
    }
  }
  axis_map map;
  if (inner.length() == 0 || single_loop(inner) == max_rank ||
      !follow_results(inner, inner.result(), around, map)) {
    return false;
  }
  const index_t uses = around.size() / inner.rows();
  if (inner.length() <= short_row) {
    return uses <= short_row;
  }
  return uses == 1 && is_all_pairs(inner) &&
         (inner.length() <= long_per_thread_row || inner.rows() >= enough_per_thread_rows);
}

// Marks a reduction as per-thread in the launch, and returns the map for its source. `map` is that
// of the loops around it.
inline axis_map make_per_thread(const reducing& work, const reduction& inner,
                                const loop_nest& around, const axis_map& map) {
  axis_map within;
  follow_results(inner, inner.result(), around, within);
  axis_map whole;
  for (int axis = 0; axis < max_rank; ++axis) {
    whole.from[axis] = map.from[axis] < 0 ? -1 : within.from[map.from[axis]];
  }
  whole.from[per_thread_axis(inner.height)] = single_loop(inner);
  operand& result = work.in_launch(inner.result());
  result.use = role::per_thread;
  result.loop_length() = inner.length();
  return whole;
}

// Takes the source of a reduction into a launch, with the per-thread reductions within it.
// NOLINTNEXTLINE(misc-no-recursion): as deep as reductions are nested
inline void take_in_source(const reducing& work, const reduction& outer, const axis_map& map) {
  take_in(work, outer.sources(), map);
  for (const reduction& inner : range<const reduction>{&outer + 1, &outer + 1 + outer.inside}) {
    if (inner.parent == &outer && inner.how == reduction::way::per_thread) {
      take_in_source(work, inner, make_per_thread(work, inner, outer.nest, map));
    }
  }
}

} // namespace lazuli::detail
