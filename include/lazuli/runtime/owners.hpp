// Keeps the owners of wrapped device memory alive until the work queued on it is done.
#pragma once

#include <lazuli/runtime/device.hpp>

#include <atomic>
#include <utility>

namespace lazuli::detail {

// Made together with the wrap, so that retiring it from a destructor allocates nothing.
struct held_owner {
  held_owner() = default;
  held_owner(const held_owner&) = delete;
  held_owner& operator=(const held_owner&) = delete;
  virtual ~held_owner() = default;

  cudaEvent_t last_use = nullptr;
  held_owner* next = nullptr;
};

// The owner's type is erased here, and not by std::shared_ptr, to keep <memory> out of core.hpp.
template <class Owner>
struct held_as : held_owner {
  explicit held_as(Owner kept) : owner(std::move(kept)) {}

  Owner owner;
};

// A stack that threads push to one at a time and empty as a whole, so it needs no lock and an
// owner's destructor may itself use the library.
inline std::atomic<held_owner*> retired_owners{nullptr};

inline void push_retired(held_owner* held) noexcept {
  held->next = retired_owners.load();
  while (!retired_owners.compare_exchange_weak(held->next, held)) {
  }
}

// Lets go of every retired owner whose work has finished.
LAZULI_OUT_OF_LINE void release_owners() noexcept {
  held_owner* next = retired_owners.load() == nullptr ? nullptr : retired_owners.exchange(nullptr);
  while (next != nullptr) {
    held_owner* held = std::exchange(next, next->next);
    const cudaError_t status = cudaEventQuery(held->last_use);
    if (!succeeded(status) && status == cudaErrorNotReady) {
      push_retired(held);
    } else {
      succeeded(cudaEventDestroy(held->last_use));
      delete held;
    }
  }
}

// Takes over `held`.
inline void retire_owner(held_owner* held, int device_id) noexcept {
  clean_up_on(device_id, [&] {
    if (succeeded(cudaStreamQuery(current_stream()))) {
      return;
    }
    if (succeeded(cudaEventCreateWithFlags(&held->last_use, cudaEventDisableTiming)) &&
        succeeded(cudaEventRecord(held->last_use, current_stream()))) {
      push_retired(std::exchange(held, nullptr));
    } else {
      succeeded(cudaStreamSynchronize(current_stream()));
    }
  });
  delete held;
  release_owners();
}

} // namespace lazuli::detail
