// Runs an element-wise statement on the host, on OpenMP's threads if it is large.
#pragma once

#include <lazuli/backend/backends.hpp>
#include <lazuli/backend/host/interior.hpp>
#include <lazuli/backend/host/row.hpp>
#include <lazuli/backend/host/threads.hpp>
#include <lazuli/backend/host/tiles.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/plan/common_subtrees.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/plan/statement.hpp>

namespace lazuli::detail {

inline const char* host_method(int threads) {
  return threads > 1 ? "host loop on threads" : "host loop";
}

[[LAZULI_ONE_COPY]] inline void run_on_host(loop_nest& nest, row_loop loop, const void* evaluator,
                                            int threads, plan* report) {
  const host_tiles tiles(nest);
  detail::take_kernel_step(report, host_method(threads), tiles.reason(), nest, [&] {
    run_on_threads(tiles.count(), threads,
                   [&](index_t first, index_t last) { tiles.run(first, last, loop, evaluator); });
  });
}

// To a plan, the boxes are one step.
[[LAZULI_ONE_COPY]] inline void run_in_boxes(loop_nest& nest, row_loop anywhere, row_loop inside,
                                             const void* evaluator, plan* report) {
  const interior_split split(nest);
  if (!split.is_worthwhile()) {
    run_on_host(nest, anywhere, evaluator, threads_for(nest.size()), report);
    return;
  }
  detail::take_kernel_step(report, host_method(threads_for(nest.size())),
                           "shifts and padding are plain slices in the interior", nest, [&] {
                             split.for_each_box([&](loop_nest& box, bool is_interior) {
                               run_on_host(box, is_interior ? inside : anywhere, evaluator,
                                           threads_for(box.size()), nullptr);
                             });
                           });
}

template <>
struct backend<host> {
  template <class T, int Rank, int Operands, class Evaluator>
  static void run(loop_nest& nest, const void* evaluator, plan* report) {
    detail::mark_common_subtrees(*static_cast<const Evaluator*>(evaluator), nest.sources().first);
    if constexpr (Evaluator::facts.piecewise > 0) {
      run_in_boxes(nest, evaluate_row<T, Evaluator>, evaluate_row<T, Evaluator, true>, evaluator,
                   report);
    } else {
      run_on_host(nest, evaluate_row<T, Evaluator>, evaluator, threads_for(nest.size()), report);
    }
  }

  // On one thread, which then needs no atomic operations.
  template <int Rank, int Operands, class Evaluator>
  static void scatter(loop_nest& nest, const void* evaluator, plan* report) {
    detail::mark_common_subtrees(*static_cast<const Evaluator*>(evaluator), nest.sources().first);
    run_on_host(nest, evaluate_row<void, Evaluator>, evaluator, 1, report);
  }
};

} // namespace lazuli::detail
