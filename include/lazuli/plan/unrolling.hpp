// Whether the reductions of a statement are short enough to unroll, which makes it element-wise.
#pragma once

#include <lazuli/plan/reduction.hpp>
#include <lazuli/plan/steps.hpp>

#include <cstring>
#include <vector>

namespace lazuli::detail {

// The most elements that a position takes for one reduction, with those that it lies within.
inline constexpr index_t max_unrolled = 64;

// The same before equal values are merged, which bounds the time that lowering takes.
inline constexpr index_t max_lowered = 8 * max_unrolled;

// A thread reads at most this many neighbouring bytes. Longer rows are better shared by threads.
inline constexpr index_t max_unrolled_run = 64;

// The bytes of an operand that go into one result and lie closer together than those of the next.
// Of windows that overlap, only what the next one leaves out counts.
inline index_t run_for_one_result(const reduction& each, const operand& source) {
  index_t across = INT64_MAX;
  for (int axis = 0; axis < each.nest.rank; ++axis) {
    if (!has_axis(each.reduced_axes, axis) && source.strides[axis] != 0) {
      across = smaller(across, magnitude(source.strides[axis]));
    }
  }
  index_t run = 1;
  for (int axis = 0; axis < each.nest.rank && across != INT64_MAX; ++axis) {
    const index_t stride = magnitude(source.strides[axis]);
    run *= has_axis(each.reduced_axes, axis) && stride != 0 && stride < across
               ? each.nest.extents[axis]
               : 1;
  }
  return smaller(run, across) * source.size;
}

// Whether the reduction around this one takes several of its results for one of its own.
inline bool varies_within_parent(const reduction& each) {
  bool varies = false;
  for (int axis = 0; axis < each.parent->nest.rank; ++axis) {
    varies =
        varies || (has_axis(each.parent->reduced_axes, axis) && each.result().strides[axis] != 0);
  }
  return varies;
}

// A result that several positions use is computed by each, unless they are in one tile.
inline bool is_short(const reduction& each, index_t positions) {
  index_t lowered = smaller(each.length(), max_lowered + 1);
  index_t length = lowered;
  for (const reduction* inner = &each; inner->parent != nullptr && lowered <= max_lowered;
       inner = inner->parent) {
    const index_t outer = smaller(inner->parent->length(), max_lowered + 1);
    lowered *= outer;
    length *= varies_within_parent(*inner) ? outer : 1;
  }
  if (lowered > max_lowered || length > max_unrolled || each.nest.size() == 0) {
    return false;
  }
  bool fits = positions * length / each.nest.size() * each.length() <= max_unrolled;
  for (const operand& source : each.sources()) {
    fits = fits && run_for_one_result(each, source) <= max_unrolled_run;
  }
  return fits;
}

// Unrolling is for sharing loads between results. Where there is none to share, a row takes a loop
// once its length is no literal in the source.
inline constexpr index_t min_looped_length = 17;

// A row that costs more leaves no room for a tile of several, which would share what is the same
// for all rows.
inline constexpr index_t max_unrolled_cost = 768;

// Whether it reads an array with at least as many elements as it takes.
inline bool streams(const reduction& each) {
  bool found = false;
  for (const operand& source : each.sources()) {
    index_t span = 1;
    for (int axis = 0; axis < each.nest.rank; ++axis) {
      span += magnitude(source.strides[axis]) * (each.nest.extents[axis] - 1);
    }
    found = found || (source.in_memory() && span >= each.nest.size() &&
                      each.nest.size(source) == each.nest.size());
  }
  return found;
}

// The outputs must have one shape, and need no temporary.
LAZULI_OUT_OF_LINE bool can_unroll(const reducing& work) {
  const loop_nest& frame = work.outputs.first->nest;
  const reduction& first = *work.reductions.first;
  const bool suits_loop = work.reductions.size() == 1 && first.length() >= min_looped_length &&
                          (streams(first) || first.length() * first.cost > max_unrolled_cost);
  bool can = frame.size() > 0 && !suits_loop;
  for (const reduction& each : work.reductions) {
    can = can && is_short(each, frame.size());
  }
  for (const output& writer : work.outputs) {
    can = can && std::memcmp(writer.nest.extents, frame.extents, sizeof(frame.extents)) == 0;
    const auto check_sources = [&](const loop_nest& part, operand_range sources,
                                   bool may_be_in_step) {
      for (const operand* each = sources.first; can && each < sources.last;
           each += 1 + each->nested) {
        can = (may_be_in_step && in_step(writer.nest.destination(), *each)) ||
              !overlaps(writer.nest, part, *each);
      }
    };
    for (const output& reader : work.outputs) {
      check_sources(reader.nest, reader.nest.sources(), true);
    }
    for (const reduction& reader : work.reductions) {
      check_sources(reader.nest, reader.sources(), false);
    }
  }
  return can;
}

// What such a statement reads and writes, with each distinct array once.
[[gnu::cold]] inline index_t bytes_moved_unrolled(const reducing& work) {
  std::vector<operand> counted;
  index_t total = 0;
  const auto add = [&](const loop_nest& part, operand_range entries) {
    for (operand* each = entries.first; each < entries.last; each += 1 + each->nested) {
      loop_nest alone = part;
      alone.operands = {each, each + 1};
      operand seen = *each;
      seen.span = each->nested == 0 ? bytes_moved(alone) : 0;
      for (const operand& earlier : counted) {
        const bool same = seen.data != nullptr && earlier.data == seen.data &&
                          earlier.use == seen.use && earlier.span == seen.span;
        seen.span = same ? 0 : seen.span;
      }
      counted.push_back(seen);
      total += seen.span;
    }
  };
  for (const output& each : work.outputs) {
    add(each.nest, each.nest.operands);
  }
  for (const reduction& each : work.reductions) {
    add(each.nest, each.sources());
  }
  return total;
}

} // namespace lazuli::detail
