// A pass that decides the bounds of pads, rolls and joins wherever they are the same throughout the
// loops. It may first give up a margin of the loops to make them so, which leaves an interior in
// which a padded or rolled array is read as a slice is.
#pragma once

#include <lazuli/program/program.hpp>
#include <lazuli/program/simplify.hpp>

namespace lazuli::detail {

// The margin at each end of an axis is at most one part in this many, since it runs more slowly.
inline constexpr index_t parts_per_margin = 16;

// Narrows the loops to where a bound holds, or to where it does not. `whole` has their extents
// before any margin was given up.
inline void give_up_margin(program& in, const value& bound, const index_t* whole) {
  int axis = no_value;
  for (int each = 0; each < in.rank; ++each) {
    if (bound.map.strides[each] != 0 && std::exchange(axis, each) != no_value) {
      return;
    }
  }
  if (axis == no_value) {
    return;
  }
  const index_t stride = magnitude(bound.map.strides[axis]);
  const index_t start =
      bound.map.strides[axis] > 0 ? bound.map.offset : bound.extent - 1 - bound.map.offset;
  const index_t extent = in.extents[axis];
  const auto place_of = [&](index_t coordinate) {
    return larger(0, smaller(extent, -divide_down(start - coordinate, stride)));
  };
  const auto try_to_keep = [&](index_t first, index_t last) {
    const index_t margin = whole[axis] / parts_per_margin;
    const bool most =
        in.origin[axis] + first <= margin && in.origin[axis] + last >= whole[axis] - margin;
    if (most && last - first < extent) {
      in.narrow(axis, first, last);
    }
    return most;
  };
  const index_t enters = place_of(0);
  const index_t leaves = place_of(bound.extent);
  if (!try_to_keep(enters, leaves) && bound.op == operation::inside &&
      !try_to_keep(leaves, extent)) {
    try_to_keep(0, enters);
  }
}

// With null for `whole`, the loops stay as they are.
inline void resolve_bounds(program& in, const index_t* whole = nullptr) {
  for (value& each : in.values) {
    simplify(in, each);
    if ((each.op != operation::inside && each.op != operation::move) || !each.map.terms.empty()) {
      continue;
    }
    if (whole != nullptr) {
      give_up_margin(in, each, whole);
    }
    const reach range = each.map.range(in.extents);
    if (range.low >= 0 && range.high < each.extent) {
      each = each.op == operation::inside ? truth_value(true) : value{operation::position};
    } else if (each.op == operation::inside && (range.high < 0 || range.low >= each.extent)) {
      each = truth_value(false);
    }
  }
}

} // namespace lazuli::detail
