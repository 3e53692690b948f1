// A pass that makes the loops walk the destination upward through memory, in as few loops as every
// index map allows. At least one remains.
#pragma once

#include <lazuli/program/program.hpp>

#include <utility>

namespace lazuli::detail {

inline void swap_with_next(program& in, int axis) {
  std::swap(in.extents[axis], in.extents[axis + 1]);
  for (value& each : in.values) {
    std::swap(each.map.strides[axis], each.map.strides[axis + 1]);
  }
}

inline void remove_loop(program& in, int axis) {
  for (--in.rank; axis < in.rank; ++axis) {
    swap_with_next(in, axis);
  }
  in.extents[in.rank] = 1;
  for (value& each : in.values) {
    each.map.strides[in.rank] = 0;
  }
}

inline bool continues_into_next(const program& in, int axis) {
  bool continues = true;
  for (const value& each : in.values) {
    continues =
        continues && each.map.strides[axis + 1] == each.map.strides[axis] * in.extents[axis];
  }
  return continues;
}

inline void simplify_loops(program& in) {
  const index_t* written = in.destination().map.strides;
  for (int axis = in.rank - 1; axis >= 0; --axis) {
    if (in.extents[axis] == 1) {
      remove_loop(in, axis);
    } else if (written[axis] < 0) {
      for (value& each : in.values) {
        each.map.offset += (in.extents[axis] - 1) * each.map.strides[axis];
        each.map.strides[axis] = -each.map.strides[axis];
      }
    }
  }
  for (int sorted = 1; sorted < in.rank; ++sorted) {
    for (int axis = sorted - 1; axis >= 0 && written[axis + 1] < written[axis]; --axis) {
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
