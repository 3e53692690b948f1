// Where an array's memory may come from besides the default, and how much there is.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/base/space.hpp>
#include <lazuli/runtime/between_captures.hpp>
#include <lazuli/runtime/buffer.hpp>
#include <lazuli/runtime/device_buffer.hpp>
#include <lazuli/runtime/pool.hpp>
#include <lazuli/runtime/synchronize.hpp>

#include <cstddef>
#include <cstdint>

namespace lazuli {
namespace detail {

class pinned_buffer final : public context_buffer<buffer> {
public:
  explicit pinned_buffer(std::size_t bytes)
      : context_buffer(allocate(bytes), no_device, cudaFreeHost) {}

private:
  static void* allocate(std::size_t bytes) {
    const relaxed_capture_mode relaxed;
    void* memory = nullptr;
    if (!found_room(cudaHostAlloc(&memory, bytes, cudaHostAllocPortable), "cudaHostAlloc")) {
      fail<out_of_memory>({"cannot allocate ", bytes, " bytes of pinned host memory"});
    }
    return memory;
  }
};

// Another process can open only a block from cudaMalloc, not one from a pool.
class shareable_buffer final : public malloc_buffer {
public:
  shareable_buffer(std::size_t bytes, const device_scope& on_device)
      : malloc_buffer(bytes == 0 ? page : ((bytes - 1) / page + 1) * page, on_device) {}

private:
  // Smaller blocks share a page, and the other process would see all of it.
  static constexpr std::size_t page = std::size_t{2} << 20;
};

} // namespace detail

/// The memory of one device, in bytes.
struct memory_usage {
  std::size_t free;     ///< what the driver can still give, to any process
  std::size_t total;    ///< what the device has
  std::size_t reserved; ///< what Lazuli's pool has taken from the driver
  std::size_t used;     ///< the part of that which is allocated
};

[[nodiscard]] inline memory_usage memory_info(int device_id = current_device()) {
  const device_scope scope(device_id);
  const detail::relaxed_capture_mode relaxed;
  memory_usage usage{0, 0, detail::pool_attribute(device_id, cudaMemPoolAttrReservedMemCurrent),
                     detail::pool_attribute(device_id, cudaMemPoolAttrUsedMemCurrent)};
  detail::check_cuda(cudaMemGetInfo(&usage.free, &usage.total), "cudaMemGetInfo");
  return usage;
}

/// Waits for a device, and gives the driver what the pool holds unused, for other libraries.
inline void trim_pool(int device_id = current_device()) {
  const device_scope scope(device_id);
  synchronize();
  const detail::between_captures alone;
  detail::check_cuda(cudaDeviceSynchronize(), "waiting for the device");
  detail::trim_current_pool();
}

} // namespace lazuli
