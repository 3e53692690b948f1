// Points in a stream's work, to wait for or to time.
#pragma once

#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/queue.hpp>
#include <lazuli/runtime/shared.hpp>
#include <lazuli/runtime/synchronize.hpp>

namespace lazuli {
namespace detail {

struct event_handle final : counted {
  ~event_handle() override {
    made_in.if_alive([this] { succeeded(cudaEventDestroy(handle)); });
  }

  void create(unsigned flags) {
    check_cuda(cudaEventCreateWithFlags(&handle, flags), "cudaEventCreate");
    made_in = context::current();
  }

  cudaEvent_t handle = nullptr; // stays null during a capture
  context made_in;
};

// Whether the stream or event that gave this status has finished.
inline bool has_finished(cudaError_t status) {
  if (!succeeded(status) && status != cudaErrorNotReady) {
    check_cuda(status, "asking whether the device has finished");
  }
  return status == cudaSuccess;
}

inline int device_of_stream(cudaStream_t stream) {
  int id = current_device();
  if (device_count() > 1) {
#if CUDART_VERSION >= 12080
    check_cuda(cudaStreamGetDevice(stream, &id), "cudaStreamGetDevice");
#else
    static const driver_function<CUresult(CUstream, CUcontext*)> context_of("cuStreamGetCtx");
    if (CUcontext owner = nullptr; context_of(stream, &owner) && driver().push_context(owner)) {
      succeeded(cudaGetDevice(&id));
      driver().pop_context(nullptr);
    }
#endif
  }
  return id;
}

} // namespace detail

/// The point that a stream's work had reached when the event was recorded. One that was never
/// recorded has already happened. Copies stand for the same point.
class event {
public:
  event() = default;

  /// Makes this event stand for all the work queued on the stream so far.
  event& record(cudaStream_t stream = current_stream()) {
    detail::flush_recorded();
    const detail::shared fresh(new detail::event_handle);
    if (detail::capturing == nullptr || stream != detail::capturing->stream) {
      const device_scope scope(detail::device_of_stream(stream));
      fresh->create(cudaEventDefault);
      detail::check_cuda(cudaEventRecord(fresh->handle, stream), "cudaEventRecord");
    }
    point_ = fresh;
    return *this;
  }

  /// Waits until it has happened.
  void synchronize() const {
    if (point_) {
      detail::wait_for_device([this] { return status_from(cudaEventSynchronize); });
    }
  }

  /// Whether it has happened.
  [[nodiscard]] bool ready() const {
    return !point_ || detail::has_finished(status_from(cudaEventQuery));
  }

  /// Makes the work queued on the stream from now on wait for it. The host does not wait.
  void hold_back(cudaStream_t stream = current_stream()) const {
    detail::flush_recorded();
    if (point_ && detail::capturing != nullptr && stream == detail::capturing->stream) {
      if (point_->handle != nullptr) { // the steps of a graph are in order as it is
        detail::refuse_in_capture("wait for an event from outside");
      }
    } else if (handle() != nullptr) {
      detail::check_cuda(cudaStreamWaitEvent(stream, handle()), "cudaStreamWaitEvent");
    }
  }

  /// The device's time between two recorded events. It waits for both.
  [[nodiscard]] double seconds_since(const event& start) const {
    if (handle() == nullptr || start.handle() == nullptr) {
      detail::fail<value_error>({"seconds_since: both events must have been recorded"});
    }
    start.synchronize();
    synchronize();
    float milliseconds = 0;
    detail::check_cuda(cudaEventElapsedTime(&milliseconds, start.handle(), handle()),
                       "cudaEventElapsedTime");
    return milliseconds / 1000.0;
  }

  /// Null if the event was never recorded, or its device has been reset since.
  [[nodiscard]] cudaEvent_t handle() const {
    if (point_ && point_->handle == nullptr) {
      detail::fail<value_error>({"an event from the capture of a graph never happens; record "
                                 "another after the graph's launch"});
    }
    return point_ && point_->made_in.is_alive() ? point_->handle : nullptr;
  }

private:
  cudaError_t status_from(cudaError_t (*ask)(cudaEvent_t)) const {
    return point_->made_in.status_of([&, recorded = handle()] { return ask(recorded); });
  }

  detail::shared<detail::event_handle> point_;
};

} // namespace lazuli
