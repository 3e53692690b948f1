// Where the n-th element of a strided layout is, counting in C order.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/layout.hpp>

#include <cstdint>

namespace lazuli::detail {

// Axes are merged, so that a contiguous layout is one run of elements and needs no division.
template <int Rank>
class c_order {
public:
  c_order() = default;

  explicit c_order(const layout<Rank>& of) {
    for (int axis = Rank - 1; axis >= 0 && size_of(of.shape) > 1; --axis) {
      if (of.shape[axis] == 1) {
        continue;
      }
      if (extents_[last_] > 1 && of.strides[axis] != extents_[last_] * strides_[last_]) {
        extents_[++last_] = 1;
      }
      strides_[last_] = extents_[last_] == 1 ? of.strides[axis] : strides_[last_];
      extents_[last_] *= of.shape[axis];
    }
    extents_[last_] = INT64_MAX; // so that the position past the end has a place too
  }

  // Elements come in runs of this length, within which they are `step` apart.
  [[nodiscard]] index_t run() const { return extents_[0]; }
  [[nodiscard]] index_t step() const { return strides_[0]; }

  // Counted from the first element.
  LAZULI_FN index_t operator()(index_t position) const {
    index_t offset = 0;
    for (int axis = 0; axis < last_; ++axis) {
      offset += position % extents_[axis] * strides_[axis];
      position /= extents_[axis];
    }
    return offset + position * strides_[last_];
  }

private:
  static constexpr auto room = static_cast<unsigned>(larger(Rank, 1));

  // The innermost is first.
  index_t extents_[room]{1};
  index_t strides_[room]{};
  int last_ = 0;
};

} // namespace lazuli::detail
