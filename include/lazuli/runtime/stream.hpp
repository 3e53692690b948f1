// Streams, and the scopes that make one current.
#pragma once

#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/event.hpp>
#include <lazuli/runtime/queue.hpp>
#include <lazuli/runtime/shared.hpp>
#include <lazuli/runtime/synchronize.hpp>

namespace lazuli {
namespace detail {

struct stream_handle final : counted {
  stream_handle() {
    check_cuda(cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking), "cudaStreamCreate");
    made_in = context::current();
  }

  ~stream_handle() override {
    made_in.if_alive([this] { succeeded(cudaStreamDestroy(handle)); });
  }

  const int device_id = current_device();
  cudaStream_t handle = nullptr;
  context made_in;
};

// The null stream means what the flags of a file say; the legacy stream is ordered with either.
inline stream_place place_of(cudaStream_t stream) {
  if (stream == nullptr || stream == cudaStreamLegacy) {
    return stream_place::legacy(current_device());
  }
  cudaStreamCaptureStatus status{};
  check_cuda(cudaStreamIsCapturing(stream, &status), "stream_scope: cudaStreamIsCapturing");
  if (status != cudaStreamCaptureStatusNone) {
    fail<value_error>({"stream_scope: the stream is being captured; use lz::graph::capture"});
  }
  unsigned long long id = 0;
  check_cuda(cudaStreamGetId(stream, &id), "stream_scope: cudaStreamGetId");
  const int device_id = device_of_stream(stream);
  const device_scope scope(device_id);
  return {stream, device_id, id, stream == cudaStreamPerThread ? context() : context::current()};
}

} // namespace detail

/// A CUDA stream on the current device, which does not wait for the legacy stream. Copies name the
/// same stream. Work that is queued when the last of them goes still runs.
class stream {
public:
  stream() = default;
  stream(const stream&) = default;
  stream& operator=(const stream&) = default;
  ~stream() = default;

  [[nodiscard]] cudaStream_t handle() const {
    if (owned_->made_in.was_reset()) {
      detail::fail<value_error>({"this stream was destroyed by cudaDeviceReset; make another"});
    }
    return owned_->handle;
  }
  operator cudaStream_t() const { return handle(); }
  [[nodiscard]] int device() const { return owned_->device_id; }

  /// Waits for the work queued so far.
  void synchronize() const {
    detail::wait_for_device([this] { return status_from(cudaStreamSynchronize); });
  }

  /// Whether that has finished.
  [[nodiscard]] bool ready() const { return detail::has_finished(status_from(cudaStreamQuery)); }

  /// Makes the work queued from now on wait for an event. The host does not wait.
  void wait(const event& earlier) const { earlier.hold_back(handle()); }

private:
  friend class stream_scope;

  cudaError_t status_from(cudaError_t (*ask)(cudaStream_t)) const {
    detail::flush_recorded();
    return owned_->made_in.status_of([&, this] { return ask(owned_->handle); });
  }

  detail::shared<detail::stream_handle> owned_{new detail::stream_handle};
};

/// Makes a stream the calling thread's current one for its device, until the end of the scope.
/// Arrays are ordered between it and other streams as statements use them.
class stream_scope {
public:
  explicit stream_scope(const stream& own) : stream_scope(own.handle()) { kept_ = own.owned_; }

  /// The stream must last until the scope ends, and no longer.
  explicit stream_scope(cudaStream_t handle) : queue_(checked_place(handle)) {
    if (detail::queue* outer = detail::queue::find(queue_.place.device_id)) {
      outer->end_batch();
    }
    queue_.enter();
  }

  stream_scope(const stream_scope&) = delete;
  stream_scope& operator=(const stream_scope&) = delete;

  ~stream_scope() {
    detail::flush_recorded_quietly();
    queue_.leave();
  }

private:
  // A scope over the stream of a capture changes nothing.
  static detail::stream_place checked_place(cudaStream_t handle) {
    detail::flush_recorded();
    if (detail::capturing == nullptr) {
      return detail::place_of(handle);
    }
    if (handle != detail::capturing->stream) {
      detail::refuse_in_capture("change to another stream");
    }
    return detail::queue::of(detail::capturing->device_id).place;
  }

  detail::shared<detail::stream_handle> kept_;
  detail::queue queue_;
};

} // namespace lazuli
