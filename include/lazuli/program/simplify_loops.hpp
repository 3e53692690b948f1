// A pass that makes the loops walk upward through memory, in as few loops as every index map
// allows. At least one remains. They follow the destination, or with reductions the largest array.
// Those of a scan keep their direction and their order.
#pragma once

#include <lazuli/program/program.hpp>

#include <algorithm>
#include <cstdint>
#include <utility>

namespace lazuli::detail {

inline void swap_with_next(program& in, int axis) {
  std::swap(in.extents[axis], in.extents[axis + 1]);
  const bool unlike = has_axis(in.reduced_axes, axis) != has_axis(in.reduced_axes, axis + 1);
  in.reduced_axes ^= unlike ? 3U << axis : 0;
  for (value& each : in.values) {
    std::swap(each.map.strides[axis], each.map.strides[axis + 1]);
  }
}

inline void remove_loop(program& in, int axis) {
  for (--in.rank; axis < in.rank; ++axis) {
    swap_with_next(in, axis);
  }
  in.extents[in.rank] = 1;
  in.reduced_axes &= ~(1U << in.rank);
  for (value& each : in.values) {
    each.map.strides[in.rank] = 0;
  }
}

inline bool continues_into_next(const program& in, int axis) {
  bool continues = has_axis(in.reduced_axes, axis) == has_axis(in.reduced_axes, axis + 1);
  for (const value& each : in.values) {
    continues =
        continues && each.map.strides[axis + 1] == each.map.strides[axis] * in.extents[axis];
  }
  return continues;
}

inline index_t bytes_of(const program& in, const value& each) {
  return each.is_access() ? in.size(axes_of(each.map)) * each.type->size : 0;
}

// The taps of a stencil count as one access.
inline index_t bytes_touched(const program& in) {
  index_t total = 0;
  for (const value& each : in.values) {
    const auto is_twin = [&](const value& other) {
      const reach own = each.map.range(in.extents);
      return other.op == each.op && other.type == each.type &&
             std::equal(each.map.strides, each.map.strides + max_rank, other.map.strides) &&
             2 * magnitude(other.map.offset - each.map.offset) <= own.high - own.low;
    };
    total +=
        each.is_access() && std::none_of(in.values.data(), &each, is_twin) ? bytes_of(in, each) : 0;
  }
  return total;
}

// The position of a random number counts as a byte, since neighbours share a call of its generator.
inline const value& largest_access(const program& in) {
  const auto weight = [&](const value& each) {
    return each.op == operation::draw ? in.size(axes_of(each.map)) : bytes_of(in, each);
  };
  return *std::max_element(in.values.begin(), in.values.end(),
                           [&](const value& a, const value& b) { return weight(a) < weight(b); });
}

inline void simplify_loops(program& in) {
  const bool reduces = in.size(in.reduced_axes) > 1;
  const index_t* largest = (reduces ? largest_access(in) : in.destination()).map.strides;
  const auto spacing = [&](int axis) {
    return largest[axis] == 0 ? INT64_MAX : magnitude(largest[axis]);
  };
  const unsigned in_order = in.has_scans() ? in.reduced_axes : 0;
  for (int axis = in.rank - 1; axis >= 0; --axis) {
    if (in.extents[axis] == 1) {
      remove_loop(in, axis);
    } else if (largest[axis] < 0 && !has_axis(in_order, axis)) {
      for (value& each : in.values) {
        each.map.offset += (in.extents[axis] - 1) * each.map.strides[axis];
        each.map.strides[axis] = -each.map.strides[axis];
      }
    }
  }
  for (int sorted = 1; sorted < in.rank; ++sorted) {
    for (int axis = sorted - 1; axis >= 0 && spacing(axis + 1) < spacing(axis) &&
                                (in_order == 0 || (in.reduced_axes >> axis) % 4 != 3);
         --axis) {
      swap_with_next(in, axis);
    }
  }
  for (int axis = in.rank - 2; axis >= 0; --axis) {
    if (continues_into_next(in, axis)) {
      in.extents[axis] *= in.extents[axis + 1];
      remove_loop(in, axis + 1);
    }
  }
  in.rank = in.rank == 0 ? 1 : in.rank;
}

} // namespace lazuli::detail
