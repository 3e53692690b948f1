// The block of memory that an array shares with its views and expressions.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/base/error.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/base/types.hpp>
#include <lazuli/runtime/faults.hpp>
#include <lazuli/runtime/history.hpp>
#include <lazuli/runtime/journal.hpp>
#include <lazuli/runtime/recording.hpp>
#include <lazuli/runtime/shared.hpp>

#include <driver_types.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

namespace lazuli::detail {

class buffer;
using shared_buffer = shared<buffer>;

// Told of all that a thread does with memory while it captures a graph. See capture.hpp.
class recorder {
public:
  virtual void note_device_use(buffer& used, int id, intent to) = 0;
  virtual void check_host_use(const buffer& used, intent to) const = 0;

  virtual void log_write(buffer& written, const footprint& where) = 0;

  // Device memory for the graph to own.
  virtual shared_buffer allocate(std::size_t bytes, int id) = 0;

  // Nothing can be freed until the capture has ended.
  virtual void free_later(buffer& dropped) = 0;

  cudaStream_t stream = nullptr;
  int device_id = no_device;
  shared_buffer workspace; // for the reductions of the graph, once one has needed it

protected:
  ~recorder() = default;
};

LAZULI_ONE_PER_PROCESS inline thread_local recorder* capturing = nullptr;

[[noreturn, gnu::cold]] inline void refuse_in_capture(const char* action) {
  fail<value_error>({"cannot ", action, " while a graph is being captured"});
}

// This class is host memory; device_buffer.hpp has the rest.
class buffer : public counted {
public:
  // `memory` is null if the library does not own it, and may be provisional: see
  // deferred_memory.hpp.
  buffer(void* memory, int device_id) : memory_(memory), device_id_(device_id) {}

  [[nodiscard]] void* memory() const { return memory_; }
  [[nodiscard]] int device_id() const { return device_id_; }

  // Changes whenever a statement writes the memory, if the library owns it.
  [[nodiscard]] std::uint64_t version() const { return version_.load(std::memory_order_relaxed); }

  // Threads may lose each other's counts, which is cheaper and still leaves the version changed.
  void note_write() {
    version_.store(memory_ == nullptr ? 0 : version() + 1, std::memory_order_relaxed);
  }

  // Whether cudaDeviceReset has taken the memory.
  [[nodiscard]] virtual bool is_lost() const { return false; }

  // Comes before a statement in the memory's own space.
  virtual void use(intent to) { use_on_host(to); }

  // Comes before a pointer is handed to the user.
  virtual void expose(intent to) { use_on_host(to); }

  void use_on_host(intent to) {
    if (device_id_ != no_device) {
      queue_recorded_uses(to);
    }
    if (!uses.allows(nullptr, to)) {
      wait_on_host(to);
    }
  }

  // Comes before any use of device memory that is not itself recorded.
  void queue_recorded_uses(intent to) const {
    flush_recorded();
    check_holds(holds.load(std::memory_order_acquire), to);
  }

  // Each record of a lazy_scope that has statements on the memory adds one of these to `holds`. One
  // that could not run them leaves `lost_write` there.
  static constexpr std::int64_t held_to_read = 1;
  static constexpr std::int64_t held_to_write = held_to_read << 20;
  static constexpr std::int64_t lost_write = held_to_write << 20;

  static void check_holds(std::int64_t of_others, intent to) {
    if (of_others >= (to == intent::write ? held_to_read : held_to_write)) {
      refuse_held(of_others);
    }
  }

  // How many arrays, views, expressions and graphs share it.
  [[nodiscard]] long owners() const {
    const std::int64_t all = holds.load(std::memory_order_acquire) % lost_write;
    return holders() - all / held_to_write - all % held_to_write;
  }

  history uses;
  std::atomic<std::int64_t> holds{0};
  shared<journal> writes; // null unless LAZULI_LOG has `stale`

protected:
  // Makes it safe to free the memory. False if the buffer has passed into other hands.
  virtual bool finish() {
    if (!uses.allows(nullptr, intent::write)) {
      uses.order(nullptr, intent::write);
    }
    return true;
  }

  void dispose() noexcept final {
    bool unused = false;
    try {
      if (device_id_ != no_device && memory_ != nullptr && recording != nullptr &&
          recording->has_borrowed_memory) {
        flush_recorded_quietly();
      }
      if (capturing != nullptr) {
        capturing->free_later(*this);
      } else {
        unused = finish();
      }
    } catch (...) { // the runtime has ended or failed, and all its work with it
      unused = true;
    }
    if (unused) {
      delete this;
    }
  }

private:
  [[noreturn, gnu::cold, gnu::noinline]] static void refuse_held(std::int64_t by) {
    if (by >= lost_write) {
      fail<error>({"this array has lost its values, since a lazy_scope failed to run the "
                   "statements that write it"});
    }
    fail<value_error>({"a lazy_scope of another thread has recorded statements on this array; call "
                       "its flush() or end it first"});
  }

  [[gnu::cold, gnu::noinline]] void wait_on_host(intent to) {
    if (capturing != nullptr) {
      capturing->check_host_use(*this, to);
    }
    uses.order(nullptr, to);
    faults::check();
  }

  void* memory_;
  int device_id_;
  std::atomic<std::uint64_t> version_{0};
};

[[gnu::cold]] inline void log_write(buffer& written, const footprint& where) {
  journal::add(written.writes, where);
  if (capturing != nullptr) {
    capturing->log_write(written, where);
  }
}

class host_buffer final : public buffer {
public:
  explicit host_buffer(std::size_t bytes) : buffer(allocate(bytes), no_device) {}
  ~host_buffer() override { ::operator delete(memory(), alignment); }

private:
  static constexpr std::align_val_t alignment{max_alignment};

  static void* allocate(std::size_t bytes) {
    void* memory = ::operator new(bytes, alignment, std::nothrow);
    if (memory == nullptr) {
      fail<out_of_memory>({"cannot allocate ", bytes, " bytes on the host"});
    }
    return memory;
  }
};

} // namespace lazuli::detail
