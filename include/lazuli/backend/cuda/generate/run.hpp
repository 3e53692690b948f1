// Runs an element-wise statement as a generated kernel, or writes it down in a plan.
#pragma once

#include <lazuli/backend/cuda/generate/generator.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/runtime/kernels.hpp>

#include <cstring>

namespace lazuli::detail {

inline loops loops_of(const loop_nest& nest, unsigned reduced_axes = 0, index_t operand = 0) {
  loops made{nest.rank, {}, reduced_axes, static_cast<int>(operand)};
  std::memcpy(made.extents, nest.extents, sizeof(made.extents));
  return made;
}

LAZULI_OUT_OF_LINE void run_tape(const tape& statement, const loop_nest& nest, const char* reason,
                                 plan* report) {
  if (report == nullptr) {
    launch_generated(statement);
  } else {
    note_kernel(*report, "kernel generated at run time", reason, nest);
    report->steps.back().source = generated_source(statement);
  }
}

// Returns false if no kernel can be generated, or throws if one is `needed`.
LAZULI_OUT_OF_LINE bool try_generated(const loop_nest& nest, tape_recorder record_tree,
                                      const void* evaluator, bool needed, plan* report) {
  if (!can_generate(needed)) {
    return false;
  }
  tape statement{nullptr, nest.operands.first, loops_of(nest), {}, {}};
  record_tree(statement, evaluator);
  run_tape(statement, nest,
           "it is written for how these operands lie, and shares their loads and subexpressions",
           report);
  return true;
}

} // namespace lazuli::detail
