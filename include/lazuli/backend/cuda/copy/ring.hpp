// Copies between the host and a device through pinned buffers, so that the host's threads work on
// one chunk while the device moves another.
#pragma once

#include <lazuli/backend/cuda/copy/memcpy.hpp>
#include <lazuli/plan/copy/pitched.hpp>
#include <lazuli/runtime/memory.hpp>
#include <lazuli/runtime/queue.hpp>

#include <cstddef>
#include <utility>

namespace lazuli::detail {

// Pinning memory takes longer than copying it, so a ring is kept for the next copy, and never
// freed.
class staging_ring {
public:
  static constexpr int slots = 3;
  static constexpr index_t slot_bytes = index_t{8} << 20;

  // Has a ring to itself for as long as it lives.
  class lease {
  public:
    [[gnu::cold]] lease() {
      const locked lock(idle_mutex);
      ring_ = idle == nullptr ? new staging_ring : std::exchange(idle, idle->next_);
    }

    lease(const lease&) = delete;
    lease& operator=(const lease&) = delete;

    [[gnu::cold]] ~lease() {
      const locked lock(idle_mutex);
      ring_->next_ = std::exchange(idle, ring_);
    }

    staging_ring* operator->() const { return ring_; }

  private:
    staging_ring* ring_;
  };

  // The memory for a chunk, once the device has done with what it last held.
  [[gnu::cold, gnu::noinline]] std::byte* wait_for(index_t number, index_t bytes) {
    slot& mine = slots_[number % slots];
    if (mine.busy) {
      mine.busy->hold_back(nullptr);
      mine.busy = {};
    }
    if (mine.bytes < bytes || (mine.memory && mine.memory->is_lost())) {
      mine.memory = shared_buffer(new pinned_buffer(as_size(larger(bytes, slot_bytes))));
      mine.bytes = larger(bytes, slot_bytes);
    }
    return static_cast<std::byte*>(mine.memory->memory());
  }

  [[gnu::cold, gnu::noinline]] void queue_copy(index_t number, const pitched_copy& copy) {
    queue_memcpy(copy);
    slots_[number % slots].busy = queue::of(current_device()).statements()->so_far();
  }

private:
  struct slot {
    shared_buffer memory;
    index_t bytes = 0;
    shared<batch> busy;
  };

  static inline pthread_mutex_t idle_mutex = PTHREAD_MUTEX_INITIALIZER;
  static inline staging_ring* idle = nullptr;

  slot slots_[slots];
  staging_ring* next_ = nullptr;
};

// The first and the last chunk overlap with nothing, so there should be several.
inline index_t chunk_bytes_for(index_t bytes) {
  constexpr index_t chunks_wanted = 8;
  constexpr index_t least = index_t{1} << 20;
  return smaller(larger(bytes / chunks_wanted, least), staging_ring::slot_bytes);
}

// For each chunk, `on_host(number, slot)` fills or empties its slot, and `memcpy_for(number, slot)`
// gives the memcpy for it. On return the host's side has been read or written.
template <class OnHost, class MemcpyFor>
[[gnu::cold]] void through_ring(index_t count, index_t chunk_bytes, bool upload,
                                const OnHost& on_host, const MemcpyFor& memcpy_for) {
  const staging_ring::lease ring;
  for (index_t number = 0; number < smaller(count, staging_ring::slots); ++number) {
    ring->wait_for(number, chunk_bytes); // pinning can fail, and must before anything is written
  }
  // A download is emptied only when the chunks after it have been queued.
  const index_t lag = upload ? 0 : staging_ring::slots;
  for (index_t number = 0; number < count + lag; ++number) {
    if (number >= lag) {
      on_host(number - lag, ring->wait_for(number - lag, chunk_bytes));
    }
    if (number < count) {
      ring->queue_copy(number, memcpy_for(number, ring->wait_for(number, chunk_bytes)));
    }
  }
}

} // namespace lazuli::detail
