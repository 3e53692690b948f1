// Runs the reductions of a statement on the device, in generated or in prebuilt kernels.
#pragma once

#include <lazuli/backend/backends.hpp>
#include <lazuli/backend/cuda/generate/reductions.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/plan/reduction.hpp>

#ifdef __CUDACC__
#include <lazuli/backend/cuda/prebuilt/reductions.hpp>
#endif

#include <cstdint>

namespace lazuli::detail {

template <>
struct reduction_backend<device> {
  // Generated kernels are so much faster than a prebuilt loop that they are worth this much memory.
  static constexpr index_t stored_before_looping = index_t{1} << 29;

  template <class Root>
  LAZULI_PER_COMPILER static void add_ways(reducing& work) {
    if constexpr (Root::facts.unportable == 0) {
      work.run_unrolled = run_unrolled<Root>;
      work.stored_before_looping = compiles_kernels ? stored_before_looping : INT64_MAX;
    }
  }

  template <class Root>
  LAZULI_PER_COMPILER static void run_sweep(const reducing& work, row_nest& nest) {
    if constexpr (Root::facts.unportable == 0) {
      if (try_generated_sweep(work, nest, tree_of<Root>())) {
        return;
      }
    }
#ifdef __CUDACC__
    use_unrecorded(nest.operands);
    const recorded_statement at_once(false, no_device);
    prebuilt_reductions<Root>::run_sweep(work, nest);
#endif
  }

  // However small the statement, it gains from one kernel in place of several.
  template <class Root>
  LAZULI_PER_COMPILER static bool run_by_rows(const reducing& work, row_nest& nest) {
#ifdef __CUDACC__
    if constexpr (Root::facts.unportable > 0) {
      return prebuilt_reductions<Root>::run_by_rows(work, nest);
    } else
#endif
    {
      return try_generated(work, nest, tree_of<Root>());
    }
  }

  template <class Root>
  LAZULI_PER_COMPILER static bool run_rows_with_scans(const reducing& work, row_nest& nest) {
    const portable_tree tree = tree_of<Root>();
    return (tree.needs_generated() || is_worth_compiling(nest.size(), tree.facts)) &&
           try_generated(work, nest, tree);
  }

private:
  template <class Root>
  LAZULI_PER_COMPILER static constexpr portable_tree tree_of() {
    return {Root::facts, record_statement<void, Root>, compiles_kernels};
  }

  template <class Root>
  LAZULI_PER_COMPILER static bool run_unrolled(const reducing& work) {
    return try_unrolled(work, tree_of<Root>());
  }
};

} // namespace lazuli::detail
