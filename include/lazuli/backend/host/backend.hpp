// Runs an element-wise statement on the host, on OpenMP's threads if it is large.
#pragma once

#include <lazuli/backend/host/row.hpp>
#include <lazuli/backend/host/tiles.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/plan/plan.hpp>
#include <lazuli/plan/repeats.hpp>
#include <lazuli/plan/statement.hpp>

#include <atomic>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace lazuli::detail {

// Waking a thread takes some microseconds, as does the cheapest statement on this many elements.
inline constexpr index_t elements_per_thread = 32768;

inline int threads_for([[maybe_unused]] index_t elements) {
#ifdef _OPENMP
  if (elements >= 2 * elements_per_thread && omp_in_parallel() == 0) {
    return static_cast<int>(smaller(elements / elements_per_thread, omp_get_max_threads()));
  }
#endif
  return 1;
}

// Calls `body(first, last)` on each thread for its share of `count` things. An exception may not
// leave a parallel region, so a user function's is carried out of it.
template <class Body>
// NOLINTNEXTLINE(misc-no-recursion): a reduction within another comes here again
void run_on_threads(index_t count, int threads, const Body& body) {
  if (threads == 1) {
    body(index_t{0}, count);
    return;
  }
  std::exception_ptr failure;
  std::atomic_flag failed;
  const index_t share = divide_up(count, threads);
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads) schedule(static)
#endif
  for (int thread = 0; thread < threads; ++thread) {
    try {
      body(thread * share, smaller((thread + 1) * share, count));
    } catch (...) {
      if (!failed.test_and_set()) {
        failure = std::current_exception();
      }
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

inline const char* host_method(int threads) {
  return threads > 1 ? "host loop on threads" : "host loop";
}

LAZULI_OUT_OF_LINE void run_on_host(loop_nest& nest, row_loop loop, const void* evaluator,
                                    plan* report) {
  const host_tiles tiles(nest);
  const int threads = threads_for(nest.size());
  if (report != nullptr) {
    note_kernel(*report, host_method(threads), tiles.reason(), nest);
  } else {
    run_on_threads(tiles.count(), threads,
                   [&](index_t first, index_t last) { tiles.run(first, last, loop, evaluator); });
  }
}

template <>
struct backend<host> {
  static void submit(statement& work) { run_statement(work); }

  template <class T, int Rank, int Operands, class Evaluator>
  static void run(loop_nest& nest, const void* evaluator, plan* report) {
    detail::mark_repeats(*static_cast<const Evaluator*>(evaluator), nest.sources().first);
    run_on_host(nest, evaluate_row<T, Evaluator>, evaluator, report);
  }
};

} // namespace lazuli::detail
