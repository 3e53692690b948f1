// Every launch, library call and copy is a step, which a planner hands to `take_step`. That runs
// it, or adds it to a plan. So `explain` shows the very decisions of a run, and a run allocates no
// list.
#pragma once

#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/plan.hpp>

#include <utility>

namespace lazuli::detail {

[[gnu::cold]] inline index_t bytes_moved(const loop_nest& nest) {
  index_t bytes = 0;
  for (operand& each : nest.operands) {
    bool counted = each.is_accessed();
    for (const operand& earlier : operand_range{nest.operands.first, &each}) {
      bool same =
          (each.is_windowed() ? earlier.lowest == each.lowest : earlier.data == each.data) &&
          earlier.size == each.size && earlier.use == each.use;
      for (int axis = 0; axis < nest.rank; ++axis) {
        same = same && earlier.strides[axis] == each.strides[axis];
      }
      // An array that is yet to be allocated has no address to tell it by.
      counted = counted && (!same || each.data == nullptr);
    }
    const index_t own = each.is_windowed() ? smaller(nest.size() * each.size, each.span)
                                           : nest.size(each) * each.size;
    bytes += counted ? own : 0;
  }
  return bytes;
}

[[gnu::cold]] inline plan::step kernel_step(const char* method, const char* reason,
                                            const loop_nest& nest) {
  plan::step step{plan::action::kernel, method, reason, bytes_moved(nest), 0, {}};
  for (int axis = nest.rank - 1; axis >= 0; --axis) {
    step.loops[step.rank++] = nest.extents[axis];
  }
  return step;
}

inline plan::step library_step(const char* method, const char* reason, index_t bytes_moved) {
  return {plan::action::kernel, method, reason, bytes_moved, 0, {}};
}

inline plan::step copy_step(const char* method, const char* reason, index_t bytes_copied) {
  return {plan::action::copy, method, reason, 2 * bytes_copied, 0, {}};
}

inline plan::step temporary_step(const char* reason, index_t bytes) {
  return {plan::action::temporary, "temporary", reason, bytes, 0, {}};
}

[[gnu::cold, gnu::noinline]] inline void add_step(plan& to, plan::step step) {
  to.kernels += step.action == plan::action::kernel ? 1 : 0;
  to.copies += step.action == plan::action::copy ? 1 : 0;
  to.temporaries += step.action == plan::action::temporary ? 1 : 0;
  to.bytes += step.action == plan::action::temporary ? 0 : step.bytes;
  to.steps.push_back(std::move(step));
}

template <class Describe, class Run>
void take_step(plan* report, const Describe& describe, const Run& run) {
  if (report == nullptr) {
    run();
  } else {
    add_step(*report, describe());
  }
}

template <class Run>
void take_kernel_step(plan* report, const char* method, const char* reason, const loop_nest& nest,
                      const Run& run) {
  detail::take_step(report, [&] { return kernel_step(method, reason, nest); }, run);
}

} // namespace lazuli::detail
