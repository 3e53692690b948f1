// Decides which scans and selections get generated kernels, and runs those. Each function returns
// false, and runs nothing, if the work is to be done another way.
#pragma once

#include <lazuli/backend/cuda/generate/reduction_generator.hpp>
#include <lazuli/backend/cuda/generate/run.hpp>
#include <lazuli/plan/kernel_choice.hpp>

namespace lazuli::detail {

inline constexpr const char* scan_range = "lazuli: scan";

// The nest's operands are those that the tape has, and have been checked.
LAZULI_OUT_OF_LINE bool try_in_order(const loop_nest& nest, unsigned scanned,
                                     const portable_tree& tree, const void* evaluator,
                                     const setting& where) {
  const bool needed = tree.needs_generated();
  bool can = nest.size() > 0 && (needed || is_worth_compiling(nest.size(), tree.facts));
  if (can) {
    detail::run_in(where, scan_range, [&] {
      can = can_generate(needed);
      if (can) {
        use_operands(where, nest.operands);
        tape statement{nullptr,
                       nest.operands.first,
                       loops_of(nest, scanned & ((1U << nest.rank) - 1)),
                       {},
                       {}};
        tree.record(statement, evaluator);
        can = run_generated_reductions(statement, where);
      }
    });
  }
  return can;
}

// The nest has a destination and then the operands of the tree.
LAZULI_OUT_OF_LINE bool try_generated_scans(const loop_nest& nest, unsigned scanned,
                                            const portable_tree& tree, const void* evaluator,
                                            const setting& where) {
  if (nest.size() == 0) {
    return false;
  }
  check_destination_of(nest);
  for (const operand& each : nest.sources()) {
    if (is_hazard(nest, each)) {
      return false;
    }
  }
  return try_in_order(nest, scanned, tree, evaluator, where);
}

} // namespace lazuli::detail
