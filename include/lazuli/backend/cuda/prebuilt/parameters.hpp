// A loop nest and its tiling, in the form that a kernel takes by value.
#pragma once

#include <lazuli/base/divisor.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/prebuilt/tiling.hpp>

#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

// Strides are 64 bits wide for the sake of positions. Those of memory fit in 32.
template <int Rank>
struct kernel_operand {
  union {
    std::byte* data;
    index_t first;
  };
  index_t strides[Rank];
  index_t step; // from one run of a tile to the next
  detail::access access;
  role use;
  int reused_cost;
};

template <int Rank>
struct thread_grid {
  int extents[Rank];
  divisor cells[Rank];
  int supertile_bits[2];
  int run_axis;
  int spacing_bits;
  int lead;
};

template <int Rank>
[[gnu::noinline]] void describe(const loop_nest& nest, const tiling& how, thread_grid<Rank>& grid,
                                kernel_operand<Rank>* table) {
  grid = {
      {},      {}, {how.supertile_bits[0], how.supertile_bits[1]}, how.run_axis, how.spacing_bits,
      how.lead};
  for (int axis = 0; axis < Rank; ++axis) {
    grid.extents[axis] = static_cast<int>(nest.extents[axis]);
    if (axis + 1 < Rank) {
      grid.cells[axis] = make_divisor(cells_along(nest, how, axis));
    }
  }

  const index_t spacing = index_t{how.run_axis == 0 ? how.tile.lanes : 1} << how.spacing_bits;
  const bool has_second_run = spacing < nest.extents[how.run_axis] + how.lead;
  for (const operand& from : nest.operands) {
    kernel_operand<Rank>& to = *table++;
    if (from.in_memory()) {
      to.data = from.data;
    } else {
      to.first = from.first;
    }
    for (int axis = 0; axis < Rank; ++axis) {
      to.strides[axis] = from.strides[axis];
    }
    to.step = has_second_run ? spacing * from.strides[how.run_axis] : 0;
    to.access = access_to(from, how.tile.lanes, how.lead);
    to.use = from.use;
    to.reused_cost = from.reused_cost;
  }
}

} // namespace lazuli::detail
