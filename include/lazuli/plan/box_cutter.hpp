// Cuts a nest into boxes that each fit a buffer or a cache.
#pragma once

#include <lazuli/plan/loop_nest.hpp>

namespace lazuli::detail {

// Of axes [first, last), a box has the inner ones whole, a part of one, and one index on each
// beyond. So every box but the last along that axis has more than half of the positions allowed.
class box_cutter {
public:
  box_cutter(const loop_nest& whole, int first, int last, index_t most)
      : first_(first), last_(last) {
    for (int axis = first; axis < last; ++axis) {
      spans_[axis] = larger(smaller(most, whole.extents[axis]), 1);
      most /= spans_[axis];
      count_ *= divide_up(whole.extents[axis], spans_[axis]);
    }
  }

  [[nodiscard]] index_t count() const { return count_; }

  // Takes a copy of the whole, with a table of its own.
  [[gnu::noinline]] void narrow_to(index_t number, loop_nest& nest) const {
    for (int axis = first_; axis < last_; ++axis) {
      const index_t along = divide_up(nest.extents[axis], spans_[axis]);
      const index_t start = number % along * spans_[axis];
      nest.narrow(axis, start, smaller(spans_[axis], nest.extents[axis] - start));
      number /= along;
    }
  }

private:
  int first_;
  int last_;
  index_t spans_[max_rank]{};
  index_t count_ = 1;
};

} // namespace lazuli::detail
