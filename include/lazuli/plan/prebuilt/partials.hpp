// The states of the parts of each row, between the launch that finds them and the one that merges
// them.
#pragma once

#include <lazuli/plan/reduction.hpp>
#include <lazuli/plan/row_nest.hpp>

#include <cstddef>

namespace lazuli::detail {

class partial_results {
public:
  // Makes the launch of `nest` write states in place of results, if its rows are split.
  partial_results(const reducing& work, const row_nest& nest, index_t splits)
      : work_(work), splits_(splits) {
    if (splits == 1) {
      return;
    }
    constexpr index_t alignment = max_alignment;
    const index_t count = divide_up(nest.rows() * splits, alignment) * alignment;
    index_t bytes = 0;
    for_each_member([&](operand& states) { bytes += count * states.size; });
    memory_ = scratch(work.where, bytes);
    std::byte* next = memory_.data();
    for_each_member([&](operand& states) {
      states.data = next;
      states.use = role::written;
      const bool tight = nest.rows_are_tight();
      const index_t all = fill_strides(states, nest, nest.reduced, nest.rank, tight ? splits : 1);
      states.strides[0] = tight ? 1 : all;
      next = next == nullptr ? nullptr : next + count * states.size;
    });
  }

  // The nest of the launch that merges them.
  [[nodiscard]] row_nest merging(row_nest nest) const {
    for (operand& each : nest.sources()) {
      each.reused_cost = 0;
      each.use = each.use == role::written && each.nested > 0 ? role::written : role::unused;
    }
    for_each_member([](operand& states) { states.use = role::read; });
    while (nest.reduced > 1) {
      nest.remove_axis(--nest.reduced);
    }
    nest.extents[0] = splits_;
    find_largest_operand(nest);
    return nest;
  }

private:
  template <class Visit>
  void for_each_member(const Visit& visit) const {
    for (const reduction& each : work_.reductions) {
      if (work_.in_launch(each.result()).use == role::written) {
        visit(work_.in_launch(each.states()));
      }
    }
  }

  const reducing& work_;
  index_t splits_;
  scratch memory_;
};

} // namespace lazuli::detail
