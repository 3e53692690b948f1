// The stream on which a thread queues its work for each device, and the batches that it has open.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/history.hpp>
#include <lazuli/runtime/shared.hpp>

#include <atomic>
#include <cstdint>
#include <utility>

namespace lazuli::detail {

struct stream_place {
  cudaStream_t handle;
  int device_id;
  std::uint64_t id;  // unlike the handle, never that of another stream
  context made_in{}; // none for a default stream, which outlives a reset

  static stream_place legacy(int device_id) {
    return {cudaStreamLegacy, device_id, ~static_cast<std::uint64_t>(device_id)};
  }
};

// Closing it records an event, after which its stream may be destroyed.
class stream_batch final : public batch {
public:
  explicit stream_batch(const stream_place& place) : batch(place.id), place_(place) {}

  ~stream_batch() override {
    end_made_in_.if_alive([this] { succeeded(cudaEventDestroy(end_)); });
  }

  // For the thread that has it open.
  [[gnu::cold, gnu::noinline]] void close() noexcept {
    const locked lock(mutex_);
    end_on(place_.handle);
  }

  [[nodiscard]] bool is_closed() const override { return closed_; }

  [[nodiscard, gnu::cold]] bool is_done() override {
    const locked lock(mutex_);
    cudaError_t status = cudaSuccess;
    if (closed_) {
      status = end_made_in_.status_of([this] { return cudaEventQuery(end_); });
    } else if (!place_.made_in.was_reset()) {
      clean_up_on(place_.device_id,
                  [&, this] { status = cudaStreamQuery(seen_from_any_thread()); });
    }
    return succeeded(status) || status != cudaErrorNotReady;
  }

  [[nodiscard, gnu::cold]] shared<batch> so_far() override {
    const locked lock(mutex_);
    if (closed_) {
      return shared<batch>(this);
    }
    auto* part = new stream_batch(place_);
    part->end_on(seen_from_any_thread());
    return shared<batch>(part);
  }

  [[gnu::cold]] void hold_back(const batch* later) override {
    if (later == nullptr) {
      check_cuda(end_made_in_.status_of([this] { return cudaEventSynchronize(end_); }),
                 "waiting for the device");
    } else if (end_made_in_.is_alive()) {
      const stream_place& waiting = static_cast<const stream_batch*>(later)->place_;
      const device_scope scope(waiting.device_id);
      check_cuda(cudaStreamWaitEvent(waiting.handle, end_), "ordering two streams");
    }
  }

private:
  // One thread cannot name another's default stream, but the legacy stream waits for it.
  [[nodiscard]] cudaStream_t seen_from_any_thread() const {
    return place_.handle == cudaStreamPerThread ? cudaStreamLegacy : place_.handle;
  }

  // If there can be no event it waits, and then needs none.
  [[gnu::cold, gnu::noinline]] void end_on(cudaStream_t stream) noexcept {
    if (!place_.made_in.was_reset()) {
      clean_up_on(place_.device_id, [&, this] {
        const bool made = succeeded(cudaEventCreateWithFlags(&end_, cudaEventDisableTiming));
        end_made_in_ = made ? context::current() : context();
        if (!made || !succeeded(cudaEventRecord(end_, stream))) {
          succeeded(cudaStreamSynchronize(stream));
        }
      });
    }
    closed_ = true;
  }

  stream_place place_;
  pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  cudaEvent_t end_ = nullptr;
  context end_made_in_;
  std::atomic<bool> closed_{false};
};

// One thread's stay on one stream. A thread's queues form a list: those of its stream scopes,
// innermost first, and then one on the legacy stream for each device that it has used.
class queue {
public:
  explicit queue(const stream_place& where) : place(where) {}
  queue(const queue&) = delete;
  queue& operator=(const queue&) = delete;

  [[gnu::cold]] ~queue() {
    close(statements_);
    close(exposures_);
  }

  // Null if the thread has neither a scope for the device nor used it.
  static queue* find(int device_id) noexcept {
    queue* each = innermost;
    while (each != nullptr && each->place.device_id != device_id) {
      each = each->outer_;
    }
    return each;
  }

  static queue& of(int device_id) {
    queue* found = find(device_id);
    return found != nullptr ? *found : add_legacy(device_id);
  }

  static cudaStream_t stream_of(int device_id) noexcept {
    const queue* found = find(device_id);
    return found != nullptr ? found->place.handle : cudaStreamLegacy;
  }

  void enter() noexcept { outer_ = std::exchange(innermost, this); }
  void leave() noexcept { link_to(this) = outer_; }

  // The batch for the library's own work.
  batch* statements() { return opened(statements_); }

  // The batch for pointers handed to the user. Nothing tells when the kernels that use those have
  // been launched, so it stays open as long as the queue.
  batch* exposures() { return opened(exposures_); }

  // Lets other streams wait for the statements so far, without waiting for later ones too.
  void end_batch() noexcept { close(statements_); }

  const stream_place place;

private:
  LAZULI_ONE_PER_PROCESS static inline thread_local queue* innermost = nullptr;
  LAZULI_ONE_PER_PROCESS static inline thread_local bool thread_has_ended = false;

  struct thread_end {
    thread_end() = default;
    thread_end(const thread_end&) = delete;
    thread_end& operator=(const thread_end&) = delete;

    [[gnu::cold]] ~thread_end() {
      thread_has_ended = true;
      for (queue** link = &innermost; *link != nullptr;) {
        if ((*link)->on_heap_) {
          delete std::exchange(*link, (*link)->outer_);
        } else {
          link = &(*link)->outer_;
        }
      }
    }
  };

  static queue*& link_to(const queue* wanted) noexcept {
    queue** link = &innermost;
    while (*link != wanted) {
      link = &(*link)->outer_;
    }
    return *link;
  }

  // One that is added by the destructor of an array at namespace scope is never freed.
  [[gnu::cold, gnu::noinline]] static queue& add_legacy(int device_id) {
    if (!thread_has_ended) {
      static thread_local const thread_end cleans_up;
    }
    auto* added = new queue(stream_place::legacy(device_id));
    added->on_heap_ = true;
    return *(link_to(nullptr) = added);
  }

  [[gnu::noinline]] batch* opened(shared<stream_batch>& work) {
    if (!work) {
      work = shared(new stream_batch(place));
    }
    return work.get();
  }

  // A batch that no memory remembers needs no event.
  [[gnu::cold, gnu::noinline]] static void close(shared<stream_batch>& work) noexcept {
    if (work.is_shared()) {
      work->close();
      work = {};
    }
  }

  shared<stream_batch> statements_;
  shared<stream_batch> exposures_;
  queue* outer_ = nullptr;
  bool on_heap_ = false;
};

} // namespace lazuli::detail

namespace lazuli {

/// The stream on which the calling thread queues work for a device: that of the graph being
/// captured, that of its innermost `stream_scope` for the device, or else `cudaStreamLegacy`.
/// What a `lazy_scope` has recorded is queued on it first.
LAZULI_OUT_OF_LINE cudaStream_t current_stream(int device_id) noexcept {
  detail::flush_recorded_quietly();
  if (detail::capturing != nullptr && detail::capturing->device_id == device_id) {
    return detail::capturing->stream;
  }
  return detail::queue::stream_of(device_id);
}

/// The same for the current device.
inline cudaStream_t current_stream() {
  return device_count() == 0 ? cudaStreamLegacy : current_stream(current_device());
}

} // namespace lazuli
