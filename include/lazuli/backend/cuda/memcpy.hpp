// Contiguous copies to, from and within a device.
#pragma once

#include <lazuli/plan/plan.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/synchronize.hpp>

#include <cstddef>

namespace lazuli::detail {

// A copy that involves the host is complete on return, whether or not its memory is pinned.
LAZULI_OUT_OF_LINE void copy_bytes(void* to, const void* from, index_t bytes,
                                   cudaMemcpyKind direction, int device_id, plan* report) {
  if (bytes == 0) {
    return;
  }
  if (report != nullptr) {
    const char* method = "memcpy within the device";
    if (direction != cudaMemcpyDeviceToDevice) {
      method = direction == cudaMemcpyHostToDevice ? "memcpy to the device" : "memcpy to the host";
    }
    note(*report, plan::action::copy, method, "both sides are one block, laid out alike",
         2 * bytes);
    return;
  }
  const device_scope scope(device_id);
  check_cuda(
      cudaMemcpyAsync(to, from, static_cast<std::size_t>(bytes), direction, current_stream()),
      "cudaMemcpyAsync");
  if (direction != cudaMemcpyDeviceToDevice) {
    synchronize();
  }
}

} // namespace lazuli::detail
