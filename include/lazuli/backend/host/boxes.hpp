// Boxes cut from a fold nest, each with a table of its own.
#pragma once

#include <lazuli/backend/host/tiles.hpp>
#include <lazuli/plan/fold_nest.hpp>

#include <vector>

namespace lazuli::detail {

class box : public fold_nest {
public:
  explicit box(const fold_nest& whole)
      : fold_nest(whole), table_(whole.operands.first, whole.operands.last) {
    operands = {table_.data(), table_.data() + table_.size()};
  }

  box(const box& other) : box(static_cast<const fold_nest&>(other)) {}
  box& operator=(const box&) = delete;
  ~box() = default;

  void narrow(int axis, index_t first, index_t count) {
    extents[axis] = count;
    for (operand& each : operands) {
      each.advance(first * each.strides[axis]);
    }
  }

  // Leaves everything out of the box but a run of entries.
  void keep_only(index_t first, index_t last) {
    for (index_t i = 1; i < operands.size(); ++i) {
      operands.first[i].use = i >= first && i < last ? operands.first[i].use : role::unused;
    }
  }

  // Runs a loop over the box, on this thread and in the order in which `written` lies in memory.
  void evaluate(operand written, row_loop loop, const void* evaluator) {
    written.use = destination().use;
    destination() = written;
    simplify(*this);
    const host_tiles tiles(*this);
    tiles.run(0, tiles.count(), loop, evaluator);
  }

private:
  std::vector<operand> table_;
};

// Cuts some axes of a nest into boxes of at most `limit` positions, inner axes first.
class boxes {
public:
  boxes(const fold_nest& whole, int first, int last, index_t limit)
      : whole_(whole), first_(first), last_(last) {
    for (int axis = first; axis < last; ++axis) {
      spans_[axis] = larger(smaller(whole.extents[axis], limit), 1);
      limit /= spans_[axis];
      count_ *= divide_up(whole.extents[axis], spans_[axis]);
    }
  }

  [[nodiscard]] index_t count() const { return count_; }

  box operator[](index_t index) const {
    box part(whole_);
    for (int axis = first_; axis < last_; ++axis) {
      const index_t along = divide_up(whole_.extents[axis], spans_[axis]);
      const index_t start = index % along * spans_[axis];
      part.narrow(axis, start, smaller(spans_[axis], whole_.extents[axis] - start));
      index /= along;
    }
    return part;
  }

private:
  const fold_nest& whole_;
  int first_;
  int last_;
  index_t spans_[max_rank]{};
  index_t count_ = 1;
};

} // namespace lazuli::detail
