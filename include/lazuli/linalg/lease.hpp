// The handles of cuBLAS, cuSOLVER and cuSPARSE.
#pragma once

#include <lazuli/runtime/capture.hpp>
#include <lazuli/runtime/queue.hpp>

#include <atomic>
#include <cstdlib>
#include <utility>

namespace lazuli::detail {

// Handles for the current device, which one call has to itself. They are kept for the next call and
// never destroyed, since that waits for the device and so would spoil the captures of other
// threads. `Handles` has the library's `name`, `create()`, which returns a status, and
// `check(status)`.
template <class Handles>
class lease {
public:
  lease() {
    if (has_unloaded) {
      fail<cuda_error>({Handles::name,
                        " has shut down, as it does before the destructors of static "
                        "objects that are older than its first use"});
    }
    if (!take_idle()) {
      create();
    }
  }

  lease(const lease&) = delete;
  lease& operator=(const lease&) = delete;

  ~lease() {
    const locked lock(idle_mutex);
    own_->next = std::exchange(idle, own_);
  }

  const Handles* operator->() const { return &own_->handles; }

private:
  struct entry {
    Handles handles;
    int device_id;
    context made_in;
    entry* next;
  };

  bool take_idle() {
    const int id = current_device();
    const locked lock(idle_mutex);
    for (entry** link = &idle; *link != nullptr; link = &(*link)->next) {
      if ((*link)->device_id == id && (*link)->made_in.is_alive()) {
        own_ = std::exchange(*link, (*link)->next);
        return true;
      }
    }
    return false;
  }

  [[gnu::cold]] void create() {
    Handles made;
    Handles::check(outside_capture([&] { return made.create(); }));
    // It runs before the exit handlers that the library has just registered.
    [[maybe_unused]] static const int registered = std::atexit([] { has_unloaded = true; });
    own_ = new entry{made, current_device(), context::current(), nullptr};
  }

  static inline pthread_mutex_t idle_mutex = PTHREAD_MUTEX_INITIALIZER;
  static inline entry* idle = nullptr;
  static inline std::atomic<bool> has_unloaded{false};

  entry* own_ = nullptr;
};

} // namespace lazuli::detail
