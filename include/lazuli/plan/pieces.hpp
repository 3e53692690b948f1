// Cuts a copy into boxes that each fit a staging buffer.
#pragma once

#include <lazuli/plan/loop_nest.hpp>

namespace lazuli::detail {

// A piece has the inner axes whole, a part of one axis, and one index on each axis beyond. So every
// piece but the last along that axis has more than half of the elements allowed.
class pieces {
public:
  [[gnu::cold]] pieces(const loop_nest& whole, index_t most_elements) : whole_(whole) {
    for (int axis = 0; axis < max_rank; ++axis) {
      spans_[axis] = smaller(larger(most_elements, 1), whole.extents[axis]);
      most_elements /= whole.extents[axis];
      count_ *= divide_up(whole.extents[axis], spans_[axis]);
    }
  }

  [[nodiscard]] index_t count() const { return count_; }

  // The loops of a piece. Moves copies of the whole's two operands to its corner.
  [[nodiscard, gnu::cold, gnu::noinline]] loop_nest at(index_t number, operand& a,
                                                       operand& b) const {
    loop_nest piece = whole_;
    for (int axis = 0; axis < whole_.rank; ++axis) {
      const index_t along = divide_up(whole_.extents[axis], spans_[axis]);
      const index_t corner = number % along * spans_[axis];
      number /= along;
      piece.extents[axis] = smaller(spans_[axis], whole_.extents[axis] - corner);
      a.advance(corner * a.strides[axis]);
      b.advance(corner * b.strides[axis]);
    }
    return piece;
  }

private:
  const loop_nest& whole_;
  index_t spans_[max_rank];
  index_t count_ = 1;
};

} // namespace lazuli::detail
