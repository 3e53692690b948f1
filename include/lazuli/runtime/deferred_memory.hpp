// The storage of an array that is made in a lazy_scope. It takes memory only when something needs
// that, and until then has provisional addresses, which its views keep for good.
#pragma once

#include <lazuli/runtime/pool.hpp>
#include <lazuli/runtime/recording.hpp>

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace lazuli::detail {

// The alignment of what a pool allocates, and so of every address that stands in for that.
inline constexpr unsigned pool_alignment = 256;

// Provisional addresses have this bit, which no process can map, and no higher one.
inline constexpr std::uintptr_t provisional_bit = std::uintptr_t{1} << 57;

inline bool is_provisional(const void* address) {
  return reinterpret_cast<std::uintptr_t>(address) / provisional_bit == 1;
}

class deferred_buffer final : public device_buffer {
public:
  deferred_buffer(std::size_t bytes, int id)
      : device_buffer(next_address(bytes), id), bytes_(bytes) {
    promised += bytes;
  }

  ~deferred_buffer() override { promised -= has_memory() ? 0 : bytes_; }

  [[nodiscard]] bool has_memory() const { return shift() != 0; }

  // From a provisional address to the real one, or 0.
  [[nodiscard]] std::uintptr_t shift() const { return shift_.load(std::memory_order_acquire); }

  [[gnu::cold, gnu::noinline]] void take_memory() {
    shared_buffer made =
        allocate_on_device(bytes_, device_id()); // which may flush, and so come here
    const locked lock(mutex_);
    if (!has_memory()) {
      uses.order(queue::of(device_id()).statements(), intent::write);
      real_ = std::move(made);
      promised -= bytes_;
      shift_.store(reinterpret_cast<std::uintptr_t>(real_->memory()) -
                       reinterpret_cast<std::uintptr_t>(memory()),
                   std::memory_order_release);
    }
  }

  // Whether the device has room for this much more than all that is promised. Asking it is slow, so
  // that is done once for each gibibyte.
  static bool can_promise(std::size_t bytes, int id) {
    const std::size_t before = promised;
    return (before + bytes) >> 30 == before >> 30 || before + bytes <= unused_memory(id);
  }

protected:
  bool finish() override {
    if (has_memory()) {
      order_on_device(*this, device_id(), intent::write);
    }
    return true;
  }

private:
  LAZULI_ONE_PER_PROCESS static inline std::atomic<std::size_t> promised{0};
  LAZULI_ONE_PER_PROCESS static inline std::atomic<std::uintptr_t> addresses_given{0};

  // They are aligned as those of the pool are.
  static void* next_address(std::size_t bytes) {
    constexpr std::uintptr_t first =
        provisional_bit + provisional_bit / 4; // windows overhang their arrays
    const std::uintptr_t offset =
        addresses_given.fetch_add((bytes / pool_alignment + 1) * pool_alignment);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return reinterpret_cast<void*>(first + offset % (provisional_bit / 2));
  }

  std::size_t bytes_;
  std::atomic<std::uintptr_t> shift_{0};
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  shared_buffer real_;
};

// The real address for a provisional one in this storage. That takes memory if it must.
LAZULI_OUT_OF_LINE void* real_address(const void* provisional, buffer* storage, bool must = true) {
  auto& deferred = *static_cast<deferred_buffer*>(storage);
  if (must && !deferred.has_memory()) {
    deferred.take_memory();
  }
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(provisional) + deferred.shift());
}

// What cannot fit is allocated at once, and so fails where it would without the scope.
LAZULI_OUT_OF_LINE shared_buffer allocate_deferred(std::size_t bytes, int device_id) {
  const int id = device_id == no_device ? current_device() : device_id;
  if (bytes > 0 && !deferred_buffer::can_promise(bytes, id)) {
    flush_recorded();
  }
  return bytes > 0 && deferred_buffer::can_promise(bytes, id)
             ? shared_buffer(new deferred_buffer(bytes, id))
             : allocate<device>(bytes, id);
}

} // namespace lazuli::detail
