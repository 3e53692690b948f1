// Device memory, from a stream-ordered pool of the library's own.
#pragma once

#include <lazuli/base/error.hpp>
#include <lazuli/runtime/device.hpp>
#include <lazuli/runtime/owners.hpp>
#include <lazuli/runtime/synchronize.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace lazuli::detail {

[[gnu::cold]] inline cudaMemPool_t make_pool(int device_id) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device_id;
  cudaMemPool_t pool = nullptr;
  check_cuda(cudaMemPoolCreate(&pool, &properties), "cudaMemPoolCreate");
  // By default a pool hands its memory back to the driver at every synchronisation.
  std::uint64_t keep = UINT64_MAX;
  check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep),
             "cudaMemPoolSetAttribute");
  return pool;
}

// The pools are never destroyed, so that arrays at namespace scope can outlive everything else.
LAZULI_OUT_OF_LINE cudaMemPool_t pool_of(int device_id) {
  static auto* const pools =
      new std::atomic<cudaMemPool_t>[static_cast<unsigned>(device_count())]();
  cudaMemPool_t pool = pools[device_id].load();
  if (pool == nullptr) {
    cudaMemPool_t made = make_pool(device_id);
    if (pools[device_id].compare_exchange_strong(pool, made)) {
      return made;
    }
    succeeded(cudaMemPoolDestroy(made));
  }
  return pool;
}

// Tries again once the pool has given back what it holds unused.
[[gnu::cold]] inline void* allocate_after_trim(cudaMemPool_t pool, std::size_t bytes,
                                               int device_id) {
  synchronize();
  check_cuda(cudaMemPoolTrimTo(pool, 0), "cudaMemPoolTrimTo");
  void* memory = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool, current_stream());
  if (!succeeded(status) && status == cudaErrorMemoryAllocation) {
    std::size_t free = 0;
    std::size_t total = 0;
    check_cuda(cudaMemPoolTrimTo(pool, 0), "cudaMemPoolTrimTo");
    check_cuda(cudaMemGetInfo(&free, &total), "cudaMemGetInfo");
    fail<out_of_memory>({"cannot allocate ", bytes, " bytes on device ", device_id, ": ", free,
                         " of ", total, " bytes are free"});
  }
  check_cuda(status, "cudaMallocFromPoolAsync");
  return memory;
}

LAZULI_OUT_OF_LINE void* pool_allocate(std::size_t bytes, int device_id) {
  const device_scope scope(device_id);
  release_owners();
  void* memory = nullptr;
  if (bytes > 0 &&
      !succeeded(cudaMallocFromPoolAsync(&memory, bytes, pool_of(device_id), current_stream()))) {
    return allocate_after_trim(pool_of(device_id), bytes, device_id);
  }
  return memory;
}

inline void pool_free(void* memory, int device_id) noexcept {
  if (memory != nullptr) {
    clean_up_on(device_id, [&] { succeeded(cudaFreeAsync(memory, current_stream())); });
  }
}

} // namespace lazuli::detail
