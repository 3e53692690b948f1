// Counts the values of an expression of bin numbers on the host. A negative one is in no bin.
#pragma once

#include <lazuli/backend/host/blocks.hpp>
#include <lazuli/backend/host/threads.hpp>

#include <cstddef>
#include <vector>

namespace lazuli::detail {

[[LAZULI_ONE_COPY]] inline void count_bins_on_host(const host_blocks& numbers, index_t* counts,
                                                   index_t bins) {
  // A thread has bins of its own, which must stay small beside its share of the elements.
  constexpr index_t elements_per_bin = 256;
  const auto threads = static_cast<int>(
      larger(smaller(threads_for(numbers.size()), numbers.size() / bins / elements_per_bin), 1));
  run_on_threads(numbers.count(), threads, [&](index_t first, index_t last) {
    std::vector<index_t> own(static_cast<std::size_t>(threads > 1 ? bins : 0));
    index_t* const tally = threads > 1 ? own.data() : counts;
    for (host_blocks::reader reader(numbers); first < last; ++first) {
      for (const int bin : reader.read<int>(first)) {
        if (bin >= 0) {
          ++tally[bin];
        }
      }
    }
    for (std::size_t bin = 0; bin < own.size(); ++bin) {
      __atomic_fetch_add(counts + bin, own[bin], __ATOMIC_RELAXED);
    }
  });
}

} // namespace lazuli::detail
