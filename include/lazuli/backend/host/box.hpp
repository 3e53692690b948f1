// A part of a row nest, with a table of its own.
#pragma once

#include <lazuli/backend/host/tiles.hpp>
#include <lazuli/plan/box_cutter.hpp>
#include <lazuli/plan/row_nest.hpp>

#include <vector>

namespace lazuli::detail {

class box : public row_nest {
public:
  explicit box(const row_nest& whole)
      : row_nest(whole), table_(whole.operands.first, whole.operands.last) {
    operands = {table_.data(), table_.data() + table_.size()};
  }

  box(const box& other) : box(static_cast<const row_nest&>(other)) {}
  box(const row_nest& whole, const box_cutter& cut, index_t number) : box(whole) {
    cut.narrow_to(number, *this);
  }

  box& operator=(const box&) = delete;
  ~box() = default;

  // Leaves everything out of the box but a run of entries.
  void keep_only(index_t first, index_t last) {
    for (index_t i = 1; i < operands.size(); ++i) {
      operands.first[i].use = i >= first && i < last ? operands.first[i].use : role::unused;
    }
  }

  // Reorders the axes as `written` lies in memory.
  host_tiles in_tiles(operand written) {
    written.use = destination().use;
    destination() = written;
    simplify(*this);
    return host_tiles(*this);
  }

  // Runs a loop over the box, on this thread and in that order.
  void evaluate(const operand& written, row_loop loop, const void* evaluator) {
    const host_tiles tiles = in_tiles(written);
    tiles.run(0, tiles.count(), loop, evaluator);
  }

private:
  std::vector<operand> table_;
};

} // namespace lazuli::detail
