// Runs a statement whose reductions are short as one generated kernel.
#pragma once

#include <lazuli/backend/cuda/generate/run.hpp>
#include <lazuli/plan/kernel_choice.hpp>
#include <lazuli/plan/unrolling.hpp>

namespace lazuli::detail {

// Returns false, and runs nothing, if the statement is to run another way.
LAZULI_OUT_OF_LINE bool try_unrolled(const reducing& work, const tree_facts& facts,
                                     tape_recorder record_tree) {
  const bool needed = chosen_kernels() == kernel_choice::generated;
  const loop_nest& frame = work.outputs.first->nest;
  index_t positions = frame.size();
  for (const reduction& each : work.reductions) {
    positions = larger(positions, each.nest.size());
  }
  if (!(needed || is_worth_compiling(positions, facts)) || !can_unroll(work) ||
      !can_generate(needed)) {
    return false;
  }
  tape statement{nullptr, work.table.first, loops_of(frame), {}, {}};
  for (const reduction& each : work.reductions) {
    statement.reductions.push_back(
        loops_of(each.nest, each.reduced_axes, &each.result() - work.table.first));
  }
  record_tree(statement, work.evaluate.evaluator);
  const auto describe = [&] {
    plan::step step = generated_step(statement, frame,
                                     "the reductions are short, so each thread unrolls its own");
    step.bytes = bytes_moved_unrolled(work);
    return step;
  };
  detail::take_step(work.where.report, describe, [&] { launch_generated(statement); });
  return true;
}

} // namespace lazuli::detail
