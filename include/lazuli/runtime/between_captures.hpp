// Keeps calls that wait for a whole device, which no capture survives, apart from the captures of
// other threads.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/runtime/driver.hpp>

#include <pthread.h>

#include <ctime>

namespace lazuli::detail {

// A thread holds it as a reader while it captures.
LAZULI_ONE_PER_PROCESS inline pthread_rwlock_t open_captures = PTHREAD_RWLOCK_INITIALIZER;

// Waits until no `graph::capture` is open, and lets none begin while it lives.
class between_captures {
public:
  [[gnu::cold]] between_captures() noexcept {
    timespec deadline{};
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += patience_seconds;
    locked_ = pthread_rwlock_timedwrlock(&open_captures, &deadline) == 0;
  }

  between_captures(const between_captures&) = delete;
  between_captures& operator=(const between_captures&) = delete;

  ~between_captures() {
    if (locked_) {
      pthread_rwlock_unlock(&open_captures);
    }
  }

private:
  // A capture may be waiting for this very thread. Going ahead at worst makes that capture throw.
  static constexpr int patience_seconds = 2;

  relaxed_capture_mode relaxed_;
  bool locked_;
};

} // namespace lazuli::detail
