// Decides which reductions get generated kernels, and runs those. Each function returns false, and
// runs nothing, if the work is to be done another way.
#pragma once

#include <lazuli/backend/cuda/generate/reduction_generator.hpp>
#include <lazuli/backend/cuda/generate/run.hpp>
#include <lazuli/plan/kernel_choice.hpp>
#include <lazuli/plan/per_thread.hpp>
#include <lazuli/plan/unrolling.hpp>

namespace lazuli::detail {

// A statement whose reductions are all short is element-wise.
LAZULI_OUT_OF_LINE bool try_unrolled(const reducing& work, const portable_tree& tree) {
  const bool needed = tree.needs_generated();
  const loop_nest& frame = work.outputs.first->nest;
  index_t positions = frame.size();
  for (const reduction& each : work.reductions) {
    positions = larger(positions, each.nest.size());
  }
  if (!(needed || is_worth_compiling(positions, tree.facts)) || !can_unroll(work) ||
      !can_generate(needed)) {
    return false;
  }
  tape statement{nullptr, work.table.first, loops_of(frame), {}, {}};
  for (const reduction& each : work.reductions) {
    statement.reductions.push_back(
        loops_of(each.nest, each.reduced_axes, &each.result() - work.table.first));
  }
  tree.record(statement, work.evaluate.evaluator);
  const auto describe = [&] {
    plan::step step = generated_step(statement, frame,
                                     "the reductions are short, so each thread unrolls its own");
    step.bytes = bytes_moved_unrolled(work);
    return step;
  };
  detail::take_step(work.where.report, describe, [&] { launch_generated(statement); });
  return true;
}

// The reductions over the reduced axes of a nest, and what the table marks as written.
LAZULI_OUT_OF_LINE bool try_generated(const reducing& work, const row_nest& nest,
                                      const portable_tree& tree) {
  if (!can_generate(tree.needs_generated())) {
    return false;
  }
  tape statement{nullptr, nest.operands.first, loops_of(nest, (1U << nest.reduced) - 1), {}, {}};
  tree.record(statement, work.evaluate.evaluator);
  return run_generated_reductions(statement, work.where);
}

// One sweep, which computes the reductions that the table marks as written.
LAZULI_OUT_OF_LINE bool try_generated_sweep(const reducing& work, const row_nest& nest,
                                            const portable_tree& tree) {
  for (const reduction& each : work.reductions) {
    if (work.in_launch(each.result()).use == role::per_thread && !unrolls_in_launch(work, each)) {
      return false;
    }
  }
  return (tree.needs_generated() || gains_from_generating(nest, tree.facts)) &&
         try_generated(work, nest, tree);
}

} // namespace lazuli::detail
