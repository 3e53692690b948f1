// How the positions of a loop nest are dealt to CUDA threads.
#pragma once

#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/overlap.hpp>

#include <cstdint>

namespace lazuli::detail {

// A thread's tile is `runs` runs of `lanes` neighbours along axis 0. Kernels are compiled for
// it.
struct tile_shape {
  int lanes;
  int runs;

  friend constexpr bool operator==(tile_shape, tile_shape) = default;
};

struct tiling {
  tile_shape tile;
  // The runs of a tile lie along this axis, 2^spacing_bits runs apart; other threads fill the gaps.
  int run_axis = 0;
  int spacing_bits = 0;
  // Consecutive threads fill a supertile of 2^supertile_bits tiles on axes 0 and 1 before they move
  // on.
  int supertile_bits[2] = {0, 0};
  // Rows start this many positions early, which puts the destination's stores on a boundary.
  int lead = 0;
  const char* method = "";
  const char* reason = "";
};

// How many threads, or supertilees of threads, cover an axis.
LAZULI_OUT_OF_LINE index_t cells_along(const loop_nest& nest, const tiling& how, int axis) {
  index_t cells =
      axis == 0 ? divide_up(nest.extents[0] + how.lead, how.tile.lanes) : nest.extents[axis];
  if (axis == how.run_axis) {
    const index_t spacing = index_t{1} << how.spacing_bits;
    const index_t group = spacing * how.tile.runs;
    cells = cells / group * spacing + smaller(cells % group, spacing);
  }
  return axis < 2 ? ((cells - 1) >> how.supertile_bits[axis]) + 1 : cells;
}

LAZULI_OUT_OF_LINE index_t thread_count(const loop_nest& nest, const tiling& how) {
  index_t threads = index_t{1} << (how.supertile_bits[0] + how.supertile_bits[1]);
  for (int axis = 0; axis < nest.rank; ++axis) {
    threads *= cells_along(nest, how, axis);
  }
  return threads;
}

// Whether an operand can move along an axis in packets of `lanes` elements, a power of two, if its
// rows start `lead` elements early.
LAZULI_OUT_OF_LINE bool packs_along(const operand& of, int axis, int lanes, int lead = 0) {
  const index_t bytes = lanes * of.size;
  // The axis's own stride gives the 1. A sum, unlike a test of each other stride, vectorises.
  index_t remainders = 0;
  for (const index_t stride : of.strides) {
    remainders += stride & (lanes - 1);
  }
  return of.strides[axis] == 1 && remainders == 1 && of.in_memory() && (bytes & (bytes - 1)) == 0 &&
         ((address_of(of) - lead * of.size) & (bytes - 1)) == 0;
}

// How a thread reads or writes one run of an operand.
enum class access : std::int32_t { each, packet, one }; // NOLINT(performance-enum-size): a register

inline access access_to(const operand& of, int lanes, int lead) {
  return of.strides[0] == 0 ? access::one
                            : (packs_along(of, 0, lanes, lead) ? access::packet : access::each);
}

} // namespace lazuli::detail
