// Which elements of a buffer were written when. It is kept only for LAZULI_LOG=stale.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/shape.hpp>
#include <lazuli/runtime/shared.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace lazuli::detail {

// Strided elements that are not empty, in bytes. Unused axes have a stride of 0.
struct footprint {
  index_t address;
  index_t size;
  index_t extents[max_rank];
  index_t strides[max_rank];
};

// Counts the logged writes, from 1.
LAZULI_ONE_PER_PROCESS inline std::atomic<std::uint64_t> write_clock{1};

class journal final : public counted {
public:
  [[gnu::cold, gnu::noinline]] static void add(shared<journal>& to, const footprint& where) {
    const locked lock(mutex);
    if (!to) {
      to = shared(new journal);
    }
    to->entries_.push_back({where, ++write_clock});
    if (to->entries_.size() >= to->compact_at_) {
      to->drop_duplicates();
    }
  }

  // Whether `test` holds for anything that was written after that time.
  template <class Test>
  static bool any_since(const shared<journal>& of, std::uint64_t time, const Test& test) {
    const locked lock(mutex);
    for (std::size_t i = of ? of->entries_.size() : 0; i > 0 && of->entries_[i - 1].time > time;
         --i) {
      if (test(of->entries_[i - 1].where)) {
        return true;
      }
    }
    return false;
  }

private:
  struct entry {
    footprint where;
    std::uint64_t time;
  };

  static int by_time(const void* a, const void* b) {
    return static_cast<const entry*>(a)->time < static_cast<const entry*>(b)->time ? -1 : 1;
  }

  static int by_place(const void* a, const void* b) { return std::memcmp(a, b, sizeof(footprint)); }

  // Only the last write to a footprint matters, so a time loop takes bounded memory. <algorithm>
  // would add to every file's compile time.
  void drop_duplicates() {
    std::qsort(entries_.data(), entries_.size(), sizeof(entry), by_place);
    std::size_t last = 0;
    for (const entry& each : entries_) {
      if (by_place(&each, &entries_[last]) != 0) {
        entries_[++last] = each;
      } else if (each.time > entries_[last].time) {
        entries_[last].time = each.time;
      }
    }
    entries_.resize(last + 1);
    std::qsort(entries_.data(), entries_.size(), sizeof(entry), by_time);
    compact_at_ = 2 * entries_.size() + first_compaction;
  }

  static constexpr std::size_t first_compaction = 16;

  LAZULI_ONE_PER_PROCESS static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

  std::vector<entry> entries_; // oldest first
  std::size_t compact_at_ = first_compaction;
};

} // namespace lazuli::detail
