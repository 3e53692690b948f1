// A block tile is a box of positions that one block of threads takes. The block first copies what
// the block tile needs of each source to shared memory, in whole packets and in the source's own
// order, and can then read the elements in any order. All block tiles have one shape: the last on
// an axis moves back to fit, and leaves out the positions that the one before it has.
#pragma once

#include <lazuli/plan/axis_order.hpp>
#include <lazuli/plan/gaps.hpp>
#include <lazuli/plan/hardware.hpp>
#include <lazuli/plan/loop_nest.hpp>

namespace lazuli::detail {

inline written_runs runs_of(const loop_nest& nest) {
  const operand& target = nest.destination();
  return runs_of(address_of(target), target.size, nest.rank, nest.extents, target.strides,
                 target.size);
}

struct block_tile {
  index_t extents[max_rank] = {1, 1, 1, 1, 1, 1, 1, 1};
  // A thread walks along this axis, on which 2^walk_bits threads interleave.
  int walk_axis = 0;
  int walk_bits = 0;
  // How many blocks apart the neighbours on each axis are. With 0, one block takes them all in
  // turn.
  index_t spacings[max_rank] = {};
  // Whether the destination goes through shared memory too. Block tiles then leave nothing out.
  bool stages_results = false;
  index_t blocks = 0; // none if the statement is not to run this way

  [[nodiscard]] bool stages(const operand& of) const {
    return of.in_memory() && (of.use == role::read || (of.use == role::written && stages_results));
  }

  // How many threads lie along an axis.
  [[nodiscard]] index_t cells_on(int axis) const {
    return axis == walk_axis ? index_t{1} << walk_bits : extents[axis];
  }

  [[nodiscard]] index_t cells() const {
    index_t count = 1;
    for (int axis = 0; axis < max_rank; ++axis) {
      count *= cells_on(axis);
    }
    return count;
  }
};

// An operand's copy in shared memory, in bytes. It is made of runs, in which a source keeps its
// small gaps. Every stride there equals the operand's own but for whole packets, so a packet of one
// is a packet of the other however the operand is aligned.
struct staged_layout {
  index_t steps[max_rank]{};
  unsigned outer_axes = 0; // those that lead from run to run
  index_t run;
  index_t packets_in_run = 0; // at most
  index_t bytes = 0;

  staged_layout(const loop_nest& nest, const operand& of, const axis_order& order,
                const block_tile& shape)
      : run(of.size) {
    index_t starts = address_of(of) | packet_bytes; // has the low bits of every run's address
    for (const int axis : order) {
      const index_t stride = magnitude(of.strides[axis]) * of.size;
      const index_t extent = shape.extents[axis];
      // Threads that read such a round stride apart would meet in a few banks.
      const bool round = stride > sector_bytes && stride % sector_bytes == 0;
      if (extent > 1 &&
          (outer_axes != 0 || round || stride >= run + (of.use == role::read ? sector_bytes : 1))) {
        outer_axes |= 1U << axis;
        starts |= stride;
      } else {
        steps[axis] = of.strides[axis] * of.size;
        run += (extent - 1) * stride;
        starts |= extent < nest.extents[axis] ? extent * stride | nest.extents[axis] * stride : 0;
        starts |= of.strides[axis] < 0 ? (extent - 1) * stride : 0;
      }
    }
    index_t span = run + packet_bytes - (starts & -starts);
    packets_in_run = divide_up(span, packet_bytes);
    for (const int axis : order) {
      if (has_axis(outer_axes, axis)) {
        index_t pitch =
            span + ((magnitude(of.strides[axis]) * of.size - span) & (packet_bytes - 1));
        pitch += pitch % (2 * packet_bytes) == 0 ? packet_bytes : 0; // spreads over more banks
        steps[axis] = of.strides[axis] < 0 ? -pitch : pitch;
        span += (shape.extents[axis] - 1) * pitch;
      }
    }
    bytes = (divide_up(span, packet_bytes) + 1) * packet_bytes;
  }
};

} // namespace lazuli::detail
