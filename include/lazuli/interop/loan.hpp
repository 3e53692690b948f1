// Elements that other code uses for a while, on streams of its own.
#pragma once

#include <lazuli/array/concepts.hpp>
#include <lazuli/array/tree.hpp>
#include <lazuli/interop/array_kind.hpp>
#include <lazuli/runtime/between_captures.hpp>
#include <lazuli/runtime/stream.hpp>

#include <cuda.h>

#include <algorithm>
#include <array>
#include <utility>

namespace lazuli::detail {

template <class Work>
void on_stream(cudaStream_t stream, int device_id, const Work& work) {
  const device_scope on_device(device_id);
  if (stream == current_stream(device_id)) {
    work();
  } else {
    const stream_scope scope(stream);
    work();
  }
}

// Makes the current stream wait for all that is queued on its device. Failing that, the host waits.
inline void wait_for_every_stream() {
  static const driver_function<CUresult(CUcontext, CUevent)> record("cuCtxRecordEvent", 12050);
  const between_captures alone;
  event_handle all;
  all.create(cudaEventDisableTiming);
  CUcontext own = nullptr;
  if (driver().current_context(&own) && record(own, all.handle)) {
    check_cuda(cudaStreamWaitEvent(current_stream(), all.handle), "cudaStreamWaitEvent");
  } else {
    check_cuda(cudaDeviceSynchronize(), "waiting for the device");
  }
}

// A view of any type and rank.
struct any_view {
  template <array_or_view E>
  static any_view of(E& v) {
    static_assert(number<value_t<E>>, "lazuli: only arrays of numbers can be exported");
    const auto& node = detail::as_leaf(detail::node_of(v));
    using space = typename node_t<E>::space;
    any_view all{array_kind::of_view<element_t<E>, rank_of<E>, space>(), node.storage, node.data()};
    std::copy(node.layout.shape.begin(), node.layout.shape.end(), all.extents.begin());
    std::copy(node.layout.strides.begin(), node.layout.strides.end(), all.strides.begin());
    if (all.on_device()) {
      all.device_id = node.storage ? node.device_id() : current_device();
    }
    return all;
  }

  [[nodiscard]] bool on_device() const { return kind.space == kDLCUDA; }

  array_kind kind;
  shared_buffer storage;
  void* first;
  int device_id = 0;
  std::array<index_t, max_rank> extents{};
  std::array<index_t, max_rank> strides{};
};

// No protocol says when a borrower's kernels are done, and its stream may be gone by the time it
// lets go. So the end of a loan counts as a use on the legacy stream, after all that is queued.
class loan {
public:
  explicit loan(any_view lent) : elements(std::move(lent)) {}
  loan(const loan&) = delete;
  loan& operator=(const loan&) = delete;

  ~loan() {
    try {
      if (elements.on_device() && elements.storage && capturing == nullptr) {
        on_stream(cudaStreamLegacy, elements.device_id, [this] {
          if (on_other_streams_) {
            wait_for_every_stream();
          }
          elements.storage->use(allowed());
        });
      }
    } catch (...) { // NOLINT(bugprone-empty-catch): the runtime has ended, and its work with it
    }
  }

  // Makes the borrower's stream wait for the elements, or for host memory the host.
  void hand_to(cudaStream_t stream) {
    const auto expose = [this] {
      if (elements.storage) {
        elements.storage->expose(allowed());
      }
    };
    if (elements.on_device()) {
      on_stream(stream, elements.device_id, expose);
    } else {
      expose();
    }
    on_other_streams_ = on_other_streams_ || stream != cudaStreamLegacy;
  }

  // For a borrower that does not say which stream it works on.
  void expect_any_stream() { on_other_streams_ = true; }

  any_view elements;

private:
  [[nodiscard]] intent allowed() const {
    return elements.kind.writable ? intent::write : intent::read;
  }

  bool on_other_streams_ = false;
};

} // namespace lazuli::detail
