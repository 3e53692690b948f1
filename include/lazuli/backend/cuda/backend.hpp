// Runs an element-wise statement on the device, as a generated or a prebuilt kernel.
#pragma once

#include <lazuli/backend/backends.hpp>
#include <lazuli/backend/cuda/generate/run.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/plan/statement.hpp>

#ifdef __CUDACC__
#include <lazuli/backend/cuda/prebuilt/elementwise.hpp>
#include <lazuli/plan/common_subtrees.hpp>
#include <lazuli/plan/kernel_choice.hpp>
#endif

namespace lazuli::detail {

template <>
struct backend<device> {
#ifdef __CUDACC__
  template <class T, int Rank, int Operands, class Evaluator>
  LAZULI_PER_COMPILER static void run(loop_nest& nest, const void* evaluator, plan* report) {
    using prebuilt = elementwise<T, Rank == 0 ? 1 : Rank, Operands, Evaluator>;
    [[maybe_unused]] const bool needed = chosen_kernels() == kernel_choice::generated;
    bool done = false;
    if constexpr (Evaluator::facts.unportable > 0) {
      detail::mark_common_subtrees(*static_cast<const Evaluator*>(evaluator), nest.sources().first);
      done = prebuilt::try_with_block_tiles(nest, evaluator, report);
    } else if (const bool wanted = needed || is_being_recorded();
               wanted || is_worth_compiling(nest.size(), Evaluator::facts)) {
      const bool skips_block_tiles = needed || (suits_generated_tiles(nest) && can_generate(false));
      done =
          (!skips_block_tiles && prebuilt::try_with_block_tiles(nest, evaluator, report)) ||
          ((wanted || is_heavy(nest.size(), Evaluator::facts) || !is_plain(nest, prebuilt::menu)) &&
           try_generated(nest, record_statement<T, Evaluator>, evaluator, needed, report));
    }
    if (!done) {
      prebuilt::run(nest, evaluator, report);
    }
  }
#else
  template <class T, int Rank, int Operands, class Evaluator>
  static void run(loop_nest& nest, const void* evaluator, plan* report) {
    try_generated(nest, record_statement<T, Evaluator>, evaluator, true, report);
  }
#endif

  template <int Rank, int Operands, class Evaluator>
  static void scatter(loop_nest& nest, const void* evaluator, plan* report) {
    run<void, Rank, Operands, Evaluator>(nest, evaluator, report);
  }
};

} // namespace lazuli::detail
