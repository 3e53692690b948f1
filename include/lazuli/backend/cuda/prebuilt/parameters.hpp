// A loop nest and its tiling, in the form that a kernel takes by value.
#pragma once

#include <lazuli/base/divisor.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/tiling.hpp>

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
  int repeats;
};

template <int Rank>
struct thread_grid {
  int extents[Rank];
  divisor cells[Rank];
  int patch_bits[2];
  int repeat_axis;
  int spacing_bits;
  int lead;
};

template <int Rank>
[[gnu::noinline]] void describe(const loop_nest& nest, const tiling& how, thread_grid<Rank>& grid,
                                kernel_operand<Rank>* table) {
  grid = {{},      {}, {how.patch_bits[0], how.patch_bits[1]}, how.repeat_axis, how.spacing_bits,
          how.lead};
  for (int axis = 0; axis < Rank; ++axis) {
    grid.extents[axis] = static_cast<int>(nest.extents[axis]);
    if (axis + 1 < Rank) {
      grid.cells[axis] = make_divisor(cells_along(nest, how, axis));
    }
  }

  const index_t spacing = index_t{how.repeat_axis == 0 ? how.tile.lanes : 1} << how.spacing_bits;
  const bool repeats = spacing < nest.extents[how.repeat_axis] + how.lead;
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
    to.step = repeats ? spacing * from.strides[how.repeat_axis] : 0;
    to.access = access_to(from, how.tile.lanes, how.lead);
    to.use = from.use;
    to.repeats = from.repeats;
  }
}

} // namespace lazuli::detail
