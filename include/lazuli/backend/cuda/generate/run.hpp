// Runs an element-wise statement as a generated kernel, or writes it down in a plan.
#pragma once

#include <lazuli/backend/cuda/generate/generator.hpp>
#include <lazuli/plan/loop_nest.hpp>
#include <lazuli/plan/steps.hpp>
#include <lazuli/runtime/kernels.hpp>

#include <cstring>

namespace lazuli::detail {

// What generated kernels need to know of a statement's type.
struct portable_tree {
  tree_facts facts;
  tape_recorder record;
  bool has_prebuilt;

  [[nodiscard]] bool needs_generated() const {
    return !has_prebuilt || is_being_recorded() || chosen_kernels() == kernel_choice::generated;
  }
};

inline loops loops_of(const loop_nest& nest, unsigned reduced_axes = 0, index_t operand = 0) {
  loops made{nest.rank, {}, reduced_axes, static_cast<int>(operand)};
  std::memcpy(made.extents, nest.extents, sizeof(made.extents));
  return made;
}

[[gnu::cold]] inline plan::step generated_step(const tape& statement, const loop_nest& nest,
                                               const char* reason) {
  plan::step step = kernel_step(generated_method, reason, nest);
  step.source = generated_source(statement);
  return step;
}

// Returns false if no kernel can be generated, or throws if one is `needed`.
LAZULI_OUT_OF_LINE bool try_generated(const loop_nest& nest, tape_recorder record_tree,
                                      const void* evaluator, bool needed, plan* report) {
  if (!can_generate(needed)) {
    return false;
  }
  tape statement{nullptr, nest.operands.first, loops_of(nest), {}, {}};
  record_tree(statement, evaluator);
  const char* reason =
      "it is written for how these operands lie, and shares their loads and subexpressions";
  detail::take_step(
      report, [&] { return generated_step(statement, nest, reason); },
      [&] { launch_generated(statement); });
  return true;
}

} // namespace lazuli::detail
