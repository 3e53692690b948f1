// Finds the destinations that a statement writes only part of some sectors of. The cache has to
// read the rest of such a sector before it can write it back, which stalls it. Kernels therefore
// prefetch those sectors, which saves up to two fifths of their time.
#pragma once

#include <lazuli/plan/hardware.hpp>

namespace lazuli::detail {

// A smaller destination stays in the cache.
inline constexpr index_t min_prefetched_bytes = 16 << 20;

struct written_runs {
  index_t bytes;  // of each
  index_t stride; // from one to the next, or 0 if there is only one
  bool split_sectors;
};

// The strides count in units of `unit` bytes, and the axes are in their order.
inline written_runs runs_of(index_t address, index_t size, int rank, const index_t* extents,
                            const index_t* strides, index_t unit) {
  written_runs runs{size, 0, false};
  index_t bits = address;
  for (int axis = 0; axis < rank; ++axis) {
    const index_t stride = extents[axis] > 1 ? magnitude(strides[axis]) * unit : 0;
    if (runs.stride == 0 && stride == runs.bytes) {
      runs.bytes *= extents[axis];
    } else {
      runs.stride = runs.stride == 0 ? stride : runs.stride;
      bits |= stride;
    }
  }
  runs.split_sectors = runs.stride != 0 && (bits | runs.bytes) % sector_bytes != 0;
  return runs;
}

} // namespace lazuli::detail
