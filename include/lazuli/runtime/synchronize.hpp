// Waiting for the device.
#pragma once

#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/owners.hpp>

namespace lazuli {

/// Waits for the work queued on the current stream. Without a device it does nothing.
inline void synchronize() {
  if (device_count() > 0) {
    detail::check_cuda(cudaStreamSynchronize(current_stream()), "waiting for the device");
    detail::release_owners();
  }
}

} // namespace lazuli
