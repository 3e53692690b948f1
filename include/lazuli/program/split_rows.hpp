// Splits a loop again where loads of one array lie whole rows apart. Slices such as a[1:] and
// a[:-1] of a matrix are dense, so their loops have been merged, and a tile could not share their
// rows.
#pragma once

#include <lazuli/program/program.hpp>

#include <algorithm>
#include <numeric>

namespace lazuli::detail {

// A stride of at most this many elements is a literal in the source, as is such an extent.
inline constexpr index_t max_literal = 16;

// The widest gap between taps. Every distance up to it may make a kernel of its own.
inline constexpr index_t max_tap_gap = 4;

// Whether two loads read one array at a fixed distance from each other.
inline bool move_alike(const value& a, const value& b) {
  return a.type == b.type && a.guard == b.guard && a.data == b.data &&
         std::equal(a.map.strides, a.map.strides + max_rank, b.map.strides) &&
         a.map.terms == b.map.terms;
}

// Shorter rows are shared well enough by neighbouring threads.
inline constexpr index_t min_split_row = 64;

// Two taps gain too little to be worth a kernel for their distance.
inline constexpr int min_split_taps = 3;

inline void split_rows(program& in) {
  list_of<const value*> loads;
  for (const value& each : in.values) {
    if (each.op == operation::load) {
      loads.push_back(&each);
    }
  }
  for (const value* first : loads) {
    for (int axis = 0; axis < in.rank && in.rank < max_rank; ++axis) {
      const index_t stride = magnitude(first->map.strides[axis]);
      const index_t extent = in.extents[axis];
      if (extent < 2 * min_split_row || stride == 0) {
        continue;
      }
      index_t row = extent;
      index_t nearest = extent;
      int taps = 1;
      for (const value* other : loads) {
        const index_t apart = other->map.offset - first->map.offset;
        if (apart >= min_split_row * stride && apart < extent * stride && apart % stride == 0 &&
            move_alike(*first, *other)) {
          row = std::gcd(row, apart / stride);
          nearest = smaller(nearest, apart / stride);
          ++taps;
        }
      }
      if (taps >= min_split_taps && row >= min_split_row && nearest <= max_tap_gap * row) {
        in.split(axis, row);
      }
    }
  }
}

} // namespace lazuli::detail
