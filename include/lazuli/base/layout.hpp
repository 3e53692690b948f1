// A strided layout maps each position of a shape to an offset in elements.
#pragma once

#include <lazuli/base/shape.hpp>

#include <cstdint>

namespace lazuli {

/// Which axis is contiguous in memory: the last (`c`) or the first (`f`).
enum class order : std::uint8_t { c, f };

namespace detail {

template <int Rank>
struct layout {
  lazuli::shape<Rank> shape;
  lazuli::strides<Rank> strides;
  index_t offset = 0;
};

template <int Rank>
layout<Rank> dense_layout(const shape<Rank>& extents, order ordering = order::c) {
  check_shape(extents);
  layout<Rank> result{extents, {}, 0};
  index_t stride = 1;
  for (int i = 0; i < Rank; ++i) {
    const int axis = ordering == order::c ? Rank - 1 - i : i;
    result.strides[axis] = stride;
    stride *= larger(extents[axis], 1);
  }
  return result;
}

// Whether two layouts place their elements alike, apart from where they start.
template <int Rank>
bool same_steps(const layout<Rank>& a, const layout<Rank>& b) {
  for (int axis = 0; axis < Rank; ++axis) {
    if (a.shape[axis] != b.shape[axis] ||
        (a.shape[axis] > 1 && a.strides[axis] != b.strides[axis])) {
      return false;
    }
  }
  return true;
}

template <int Rank>
bool is_contiguous(const layout<Rank>& of, order ordering = order::c) {
  return size_of(of.shape) == 0 || same_steps(of, dense_layout(of.shape, ordering));
}

// A layout that fills one block, with its axes in the order and the directions of another's. Where
// that is broadcast, this has extent 1.
template <int Rank>
layout<Rank> packed_like(const layout<Rank>& of) {
  layout<Rank> result{of.shape, {}, 0};
  for (int axis = 0; axis < Rank; ++axis) {
    result.shape[axis] = of.strides[axis] == 0 ? smaller(of.shape[axis], 1) : of.shape[axis];
  }
  for (int axis = 0; axis < Rank; ++axis) {
    index_t stride = 1;
    for (int other = 0; other < Rank; ++other) {
      const index_t gap = magnitude(of.strides[axis]) - magnitude(of.strides[other]);
      stride *= gap > 0 || (gap == 0 && other > axis) ? larger(result.shape[other], 1) : 1;
    }
    result.strides[axis] = of.strides[axis] < 0 ? -stride : stride;
    result.offset += of.strides[axis] < 0 ? stride * larger(result.shape[axis] - 1, 0) : 0;
  }
  return result;
}

// The lowest and highest offsets of a layout, counted from its first element.
struct reach {
  index_t low = 0;
  index_t high = 0;

  void add_axis(index_t extent, index_t stride) {
    (stride < 0 ? low : high) += larger(extent - 1, 0) * stride;
  }
};

template <int Rank>
reach reach_of(const layout<Rank>& of) {
  reach result;
  for (int axis = 0; axis < Rank; ++axis) {
    result.add_axis(of.shape[axis], of.strides[axis]);
  }
  return result;
}

// The shapes must have passed check_broadcast.
template <int From, int To>
layout<To> broadcast_layout(const layout<From>& from, const shape<To>& extents) {
  layout<To> result{extents, {}, from.offset};
  for (int back = 1; back <= From; ++back) {
    result.strides[To - back] = from.shape[From - back] == 1 ? 0 : from.strides[From - back];
  }
  return result;
}

} // namespace detail
} // namespace lazuli
