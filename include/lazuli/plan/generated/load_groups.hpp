// Finds the loads of a program that are the taps of one stencil: those that move alike through one
// array, each within a few steps of another. Their distances become part of the kernel's class.
// Stores form a group only if they are side by side, and so can be one vector.
#pragma once

#include <lazuli/program/program.hpp>
#include <lazuli/program/split_rows.hpp>

#include <algorithm>

namespace lazuli::detail {

inline bool is_literal_stride(index_t stride, index_t unit) {
  return magnitude(stride) <= max_literal * unit;
}

struct tap {
  int anchor = no_value; // the load of its group that has the lowest address
  int shifts[max_rank]{};
  index_t displacement = 0;
};

// Takes the distance from one load to the next apart into steps, the longest strides first.
inline bool try_to_follow(const value& from, const value& to, tap& place) {
  const index_t size = from.type->size;
  index_t rest = to.map.offset - from.map.offset;
  for (index_t limit = INT64_MAX;;) {
    int longest = no_value;
    index_t stride = max_literal * size;
    for (int axis = 0; axis < max_rank; ++axis) {
      if (const index_t own = magnitude(from.map.strides[axis]); own > stride && own < limit) {
        longest = axis;
        stride = own;
      }
    }
    if (longest == no_value) {
      break;
    }
    const index_t steps = divide_down(rest + stride / 2, stride);
    if (magnitude(steps) > max_tap_gap) {
      return false;
    }
    place.shifts[longest] += static_cast<int>(from.map.strides[longest] < 0 ? -steps : steps);
    rest -= steps * stride;
    limit = stride;
  }
  place.displacement += rest;
  return rest % size == 0 && magnitude(rest) <= max_tap_gap * size;
}

// A tap for each value.
inline list_of<tap> group_loads(const program& in) {
  list_of<tap> taps(in.values.size());
  list_of<int> accesses;
  for (int number = 0; number < in.values.count(); ++number) {
    taps[number].anchor = number;
    if (in.values[number].is_access()) {
      auto at = accesses.end();
      while (at != accesses.begin() &&
             in.values[at[-1]].map.offset > in.values[number].map.offset) {
        --at;
      }
      accesses.insert(at, number);
    }
  }
  for (int next = 1; next < accesses.count(); ++next) {
    const value& own = in.values[accesses[next]];
    for (int earlier = next - 1; earlier >= 0; --earlier) {
      const value& other = in.values[accesses[earlier]];
      if (tap place = taps[accesses[earlier]];
          other.op == own.op && move_alike(other, own) && try_to_follow(other, own, place) &&
          (own.op == operation::load || own.map.offset - other.map.offset == own.type->size)) {
        taps[accesses[next]] = place;
        break;
      }
    }
  }
  return taps;
}

// Whether a load finds in the cache what another has fetched, though they are no group.
inline bool loads_nearby(const program& in, const value& other, const value& load) {
  constexpr index_t cached_distance = index_t{8} << 20;
  const index_t apart = magnitude(load.map.offset - other.map.offset);
  const reach range = load.map.range(in.extents);
  bool near = other.op == operation::load && load.op == operation::load &&
              other.data == load.data && apart <= cached_distance &&
              2 * apart <= range.high - range.low;
  for (int axis = 0; axis < in.rank; ++axis) {
    const index_t own = other.map.strides[axis];
    near = near && (own == load.map.strides[axis] ||
                    ((own == 0 || load.map.strides[axis] == 0) && in.extents[axis] <= max_literal));
  }
  return near;
}

} // namespace lazuli::detail
