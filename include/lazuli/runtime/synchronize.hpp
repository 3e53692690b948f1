// Waiting for the device.
#pragma once

#include <lazuli/base/config.hpp>
#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/faults.hpp>
#include <lazuli/runtime/queue.hpp>
#include <lazuli/runtime/wrapped.hpp>

namespace lazuli {
namespace detail {

// Every wait that a user asks for goes through here.
template <class Wait>
void wait_for_device(const Wait& wait) {
  if (capturing != nullptr) {
    refuse_in_capture("wait for the device");
  }
  flush_recorded();
  const relaxed_capture_mode relaxed;
  check_cuda(wait(), "waiting for the device");
  retired::release();
  faults::check();
}

} // namespace detail

/// Waits for the work queued on the current stream. Without a device it does nothing.
LAZULI_OUT_OF_LINE void synchronize() {
  if (device_count() > 0) {
    detail::wait_for_device([] { return cudaStreamSynchronize(current_stream()); });
  }
}

} // namespace lazuli
