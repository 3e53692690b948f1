// A pass that decides the bounds of pads, rolls and joins wherever they are the same throughout the
// loops. It may first give up a margin of the loops to make them so, which leaves an interior in
// which a padded or rolled array is read as a slice is.
#pragma once

#include <lazuli/program/program.hpp>
#include <lazuli/program/simplify.hpp>

#include <bit>

namespace lazuli::detail {

// The margin at each end of an axis is at most one part in this many, since it runs more slowly.
inline constexpr index_t parts_per_margin = 16;

// The positions at which a bound holds, if it has no terms and moves along one axis.
struct bounded_places {
  int axis = no_value;
  index_t enters = 0;
  index_t leaves = 0;
};

inline bounded_places places_within(const program& in, const value& bound) {
  const unsigned axes = axes_of(bound.map);
  if (!std::has_single_bit(axes) || !bound.map.terms.empty()) {
    return {};
  }
  const int axis = std::countr_zero(axes);
  const index_t stride = magnitude(bound.map.strides[axis]);
  const index_t start =
      bound.map.strides[axis] > 0 ? bound.map.offset : bound.extent - 1 - bound.map.offset;
  const auto place_of = [&](index_t coordinate) {
    return larger(0, smaller(in.extents[axis], -divide_down(start - coordinate, stride)));
  };
  return {axis, place_of(0), place_of(bound.extent)};
}

// Narrows the loops to where a bound holds, or to where it does not. `whole` has their extents
// before any margin was given up.
inline void give_up_margin(program& in, const value& bound, const index_t* whole) {
  const bounded_places within = places_within(in, bound);
  const int axis = within.axis;
  if (axis == no_value) {
    return;
  }
  const index_t extent = in.extents[axis];
  const auto try_to_keep = [&](index_t first, index_t last) {
    const index_t margin = whole[axis] / parts_per_margin;
    const bool most =
        in.origin[axis] + first <= margin && in.origin[axis] + last >= whole[axis] - margin;
    if (most && last - first < extent) {
      in.narrow(axis, first, last);
    }
    return most;
  };
  if (!try_to_keep(within.enters, within.leaves) && bound.op == operation::inside &&
      !try_to_keep(within.leaves, extent)) {
    try_to_keep(0, within.enters);
  }
}

inline bool is_plain_bound(const value& each) {
  return (each.op == operation::inside || each.op == operation::move) && each.map.terms.empty();
}

inline void resolve_bound(const program& in, value& bound) {
  const reach range = bound.map.range(in.extents);
  if (range.low >= 0 && range.high < bound.extent) {
    bound = bound.op == operation::inside ? truth_value(true) : value{operation::position};
  } else if (bound.op == operation::inside && (range.high < 0 || range.low >= bound.extent)) {
    bound = truth_value(false);
  }
}

// With null for `whole`, the loops stay as they are.
inline void resolve_bounds(program& in, const index_t* whole = nullptr) {
  for (value& each : in.values) {
    simplify(in, each);
    if (is_plain_bound(each)) {
      if (whole != nullptr) {
        give_up_margin(in, each, whole);
      }
      resolve_bound(in, each);
    }
  }
}

} // namespace lazuli::detail
