// Shares work among OpenMP's threads, if there is enough of it.
#pragma once

#include <lazuli/base/shape.hpp>

#include <atomic>
#include <exception>

#ifdef _OPENMP
#include <omp.h>
#include <unistd.h>
#endif

namespace lazuli::detail {

// Waking a thread takes some microseconds, as does the cheapest statement on this many elements.
inline constexpr index_t elements_per_thread = 32768;

#ifdef _OPENMP
// A child of `fork` has none of OpenMP's threads, and would wait for them for ever.
inline const pid_t first_process = getpid();
#endif

inline int threads_for([[maybe_unused]] index_t elements) {
#ifdef _OPENMP
  if (elements >= 2 * elements_per_thread && omp_in_parallel() == 0 && getpid() == first_process) {
    return static_cast<int>(smaller(elements / elements_per_thread, omp_get_max_threads()));
  }
#endif
  return 1;
}

// Copying two bytes takes about as long as the cheapest statement does for an element.
inline int threads_to_copy(index_t bytes) { return threads_for(bytes / 2); }

// NOLINTBEGIN(misc-no-recursion): a reduction within another comes here again
// It is a function of its own, since clang makes a thread known to OpenMP on entering a function
// with a parallel region. An exception may not leave one, so a user function's is carried out of
// it.
template <class Body>
[[gnu::noinline]] void run_in_parallel(index_t count, int threads, const Body& body) {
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

// Calls `body(first, last)` on each thread for its share of `count` things.
template <class Body>
void run_on_threads(index_t count, int threads, const Body& body) {
  if (threads == 1) {
    body(index_t{0}, count);
  } else {
    detail::run_in_parallel(count, threads, body);
  }
}
// NOLINTEND(misc-no-recursion)

} // namespace lazuli::detail
